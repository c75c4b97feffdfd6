/* The back end for a core on the processor's own bus. */
#include "internal.h"

static volatile uint32_t *word_at(void *base, uint32_t address)
{
    return (volatile uint32_t *)base + address / 4;
}

static uint32_t read32(void *base, uint32_t address)
{
    return *word_at(base, address);
}

static void write32(void *base, uint32_t address, uint32_t value)
{
    *word_at(base, address) = value;
}

/* A read takes at least one of the core's cycles, so this never gives up too early. */
static void poll_status(void *base, uint32_t cycles)
{
    const uint32_t enabled = read32(base, SABRIUM_REG_INTERRUPT_ENABLE);
    const uint32_t awaited = (enabled & SABRIUM_INTERRUPT_ENABLE_DONE ? SABRIUM_STATUS_DONE : 0) |
                             (enabled & SABRIUM_INTERRUPT_ENABLE_HUNGRY ? SABRIUM_STATUS_HUNGRY : 0);
    while (cycles > 0 && !(read32(base, SABRIUM_REG_STATUS) & awaited))
        cycles--;
}

/* Copies what it can four words at a time, if the caller's bytes lie as the core's words do. Returns how many. */
static size_t copy_words(volatile void *target, const volatile void *source, size_t count)
{
    const uint32_t one = 1;
    if (((uintptr_t)target | (uintptr_t)source) % 4 || !*(const uint8_t *)&one)
        return 0;
    volatile uint32_t *to = target;
    const volatile uint32_t *from = source;
    for (const volatile uint32_t *end = from + count / 16 * 4; from != end; from += 4, to += 4) {
        const uint32_t first = from[0], second = from[1], third = from[2], fourth = from[3];
        to[0] = first;
        to[1] = second;
        to[2] = third;
        to[3] = fourth;
    }
    return count / 16 * 16;
}

static void read_bytes(void *base, uint32_t address, uint8_t *bytes, size_t count)
{
    for (size_t done = copy_words(bytes, word_at(base, address), count); done < count; done += 4)
        store_little_endian(bytes + done, count - done, read32(base, address + (uint32_t)done));
}

static void write_bytes(void *base, uint32_t address, const uint8_t *bytes, size_t count)
{
    for (size_t done = copy_words(word_at(base, address), bytes, count); done < count; done += 4)
        write32(base, address + (uint32_t)done, little_endian(bytes + done, count - done));
}

void sabrium_open_mapped(sabrium_backend *backend, void *base)
{
    *backend = (sabrium_backend){.context = base, .read32 = read32, .write32 = write32, .wait = poll_status,
                                 .read_bytes = read_bytes, .write_bytes = write_bytes};
}
