/* Moves bytes through the window on byte memory.
 *
 * PAGE is zero between transfers, as software that does not know it expects. A transfer within the first page never
 * touches it, and so neither does any on a core that lacks it. */
#include "internal.h"

/* The bus address of a word. It turns to the word's page, if that is another. */
static uint32_t show(const sabrium_core *core, uint32_t *page, uint32_t address)
{
    if (*page != address / SABRIUM_WINDOW_BYTES_SIZE) {
        *page = address / SABRIUM_WINDOW_BYTES_SIZE;
        bus_write(core, SABRIUM_REG_PAGE, *page);
    }
    return SABRIUM_WINDOW_BYTES + address % SABRIUM_WINDOW_BYTES_SIZE;
}

void sabrium_write_bytes_(const sabrium_core *core, uint32_t address, const uint8_t *bytes, size_t count)
{
    uint32_t page = 0;
    /* Buffers are aligned, so the padding of the last word touches no other. */
    for (uint32_t offset = 0; offset < count; offset += 4)
        bus_write(core, show(core, &page, address + offset), little_endian(bytes + offset, count - offset));
    show(core, &page, 0);
}

void sabrium_read_bytes_(const sabrium_core *core, uint32_t address, uint8_t *bytes, size_t count)
{
    uint32_t page = 0, word = 0, offset = 0;
    for (uint32_t length; core->backend.read_bytes && offset < count; offset += length) {
        const uint32_t in_page = SABRIUM_WINDOW_BYTES_SIZE - (address + offset) % SABRIUM_WINDOW_BYTES_SIZE;
        length = count - offset < in_page ? (uint32_t)count - offset : in_page;
        core->backend.read_bytes(core->backend.context, show(core, &page, address + offset), bytes + offset, length);
    }
    for (; offset < count; offset++) {
        word = offset % 4 ? word >> 8 : bus_read(core, show(core, &page, address + offset));
        bytes[offset] = (uint8_t)word;
    }
    show(core, &page, 0);
}
