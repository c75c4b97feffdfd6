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

/* Those of so many bytes that lie in the page of the first. */
static size_t within_page(uint32_t address, size_t count)
{
    const size_t room = SABRIUM_WINDOW_BYTES_SIZE - address % SABRIUM_WINDOW_BYTES_SIZE;
    return count < room ? count : room;
}

/* Buffers are aligned, so the padding of the last word touches no other. */
static void write_block(const sabrium_core *core, uint32_t address, const uint8_t *bytes, size_t count)
{
    if (core->backend.write_bytes)
        core->backend.write_bytes(core->backend.context, address, bytes, count);
    else
        for (uint32_t offset = 0; offset < count; offset += 4)
            bus_write(core, address + offset, little_endian(bytes + offset, count - offset));
}

static void read_block(const sabrium_core *core, uint32_t address, uint8_t *bytes, size_t count)
{
    if (core->backend.read_bytes)
        core->backend.read_bytes(core->backend.context, address, bytes, count);
    else
        for (uint32_t offset = 0; offset < count; offset += 4)
            store_little_endian(bytes + offset, count - offset, bus_read(core, address + offset));
}

void sabrium_write_bytes_(const sabrium_core *core, uint32_t address, const uint8_t *bytes, size_t count)
{
    uint32_t page = 0;
    for (size_t part; count; address += (uint32_t)part, bytes += part, count -= part) {
        part = within_page(address, count);
        write_block(core, show(core, &page, address), bytes, part);
    }
    show(core, &page, 0);
}

void sabrium_read_bytes_(const sabrium_core *core, uint32_t address, uint8_t *bytes, size_t count)
{
    uint32_t page = 0;
    for (size_t part; count; address += (uint32_t)part, bytes += part, count -= part) {
        part = within_page(address, count);
        read_block(core, show(core, &page, address), bytes, part);
    }
    show(core, &page, 0);
}
