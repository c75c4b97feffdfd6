/* The driver's accesses to the memory that it shares with the job queue. */
#include "queue.h"

static volatile uint64_t *word_at(const sabrium_core *core, uint32_t place)
{
    return (volatile uint64_t *)core->backend.memory.bytes + place;
}

/* The last word is padded with zeros. */
void sabrium_put_bytes_(const sabrium_core *core, uint32_t place, const uint8_t *bytes, size_t count)
{
    for (size_t done = 0; done < count; done += 8) {
        uint64_t word = 0;
        memcpy(&word, bytes + done, count - done < 8 ? count - done : 8);
        *word_at(core, place++) = word;
    }
}

void sabrium_get_bytes_(const sabrium_core *core, uint32_t place, uint8_t *bytes, size_t count)
{
    for (size_t done = 0; done < count; done += 8) {
        const uint64_t word = *word_at(core, place++);
        memcpy(bytes + done, &word, count - done < 8 ? count - done : 8);
    }
}

void sabrium_put_word_(const sabrium_core *core, uint32_t place, uint64_t value)
{
    uint8_t bytes[8];
    for (unsigned i = 0; i < 8; i++)
        bytes[i] = (uint8_t)(value >> 8 * i);
    sabrium_put_bytes_(core, place, bytes, 8);
}

uint64_t sabrium_get_word_(const sabrium_core *core, uint32_t place)
{
    uint8_t bytes[8];
    sabrium_get_bytes_(core, place, bytes, 8);
    return (uint64_t)little_endian(bytes + 4, 4) << 32 | little_endian(bytes, 4);
}

void sabrium_erase_words_(const sabrium_core *core, uint32_t place, uint32_t count)
{
    while (count--)
        *word_at(core, place++) = 0;
}

void sabrium_fence_(const sabrium_core *core)
{
    if (core->backend.memory.fence)
        core->backend.memory.fence();
}
