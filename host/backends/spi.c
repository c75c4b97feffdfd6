/* The driver's accesses as SPI frames. Writes to memory and to the message queue are gathered into bursts.
 *
 * After a frame has failed, none is sent until the driver has asked for the cause. So no command follows a lost
 * write. */
#include "sabrium_spi.h"

#include "sabrium_registers.h"
#include "sabrium_spi_format.h"

/* A frame is a slot for the header, a status, a slot for each word, and a status. A slot is a word and its check. */
enum { WORD = 4, SLOT = WORD + 2, OPENING = SLOT, FIRST_SLOT = OPENING + 1, OVERHEAD = FIRST_SLOT + 1 };

static uint8_t *slot(sabrium_spi *spi, size_t index)
{
    return spi->frame + FIRST_SLOT + SLOT * index;
}

static size_t most_words(const sabrium_spi *spi)
{
    return (spi->bus.longest_transfer - OVERHEAD) / SLOT;
}

/* Between frames it is all zeros, which is also what a read sends. */
static void erase_frame(sabrium_spi *spi, size_t words)
{
    for (size_t i = 0; i < OVERHEAD + SLOT * words; i++)
        spi->frame[i] = 0;
}

static void put_word(uint8_t *bytes, uint32_t word)
{
    for (int i = 0; i < WORD; i++)
        bytes[i] = (uint8_t)(word >> 8 * (WORD - 1 - i));
}

/* Continues the check over a slot's word. The word may be secret, so there is no table and no branch. */
static uint16_t check_with(uint16_t check, const uint8_t *word)
{
    for (int bit = 0; bit < 8 * WORD; bit++) {
        const unsigned differs = (unsigned)(check >> 15 ^ word[bit / 8] >> (7 - bit % 8)) & 1;
        check = (uint16_t)((unsigned)check << 1 ^ (SABRIUM_SPI_CHECK_POLYNOMIAL & -differs));
    }
    return check;
}

static uint16_t seal(uint16_t check, uint8_t *bytes)
{
    check = check_with(check, bytes);
    bytes[WORD] = (uint8_t)(check >> 8);
    bytes[WORD + 1] = (uint8_t)check;
    return check;
}

/* Returns the check so far. */
static uint16_t put_header(sabrium_spi *spi, uint32_t flags, uint32_t address, size_t words)
{
    put_word(spi->frame, SABRIUM_SPI_FORMAT << SABRIUM_SPI_HEADER_FORMAT_SHIFT | flags |
                             (uint32_t)(words - 1) << SABRIUM_SPI_HEADER_FURTHER_SHIFT |
                             (address & SABRIUM_SPI_HEADER_WORD_MASK));
    return seal(SABRIUM_SPI_CHECK_START, spi->frame);
}

/* Whether MISO never moved, as when no core drives it. */
static bool is_stuck(const uint8_t *bytes, size_t count)
{
    unsigned moved = 0;
    for (size_t i = 0; i < count; i++)
        moved |= bytes[i] ^ bytes[0];
    return !moved && (bytes[0] == 0 || bytes[0] == UINT8_MAX);
}

static sabrium_result exchange(sabrium_spi *spi, size_t words)
{
    const size_t count = OVERHEAD + SLOT * words;
    if (!spi->bus.transfer(spi->bus.context, spi->frame, count))
        return SABRIUM_CORE_SILENT;
    if (spi->frame[OPENING] == SABRIUM_SPI_STATUS_TAKEN && spi->frame[count - 1] == SABRIUM_SPI_STATUS_TAKEN)
        return SABRIUM_OK;
    return is_stuck(spi->frame, count) ? SABRIUM_CORE_SILENT : SABRIUM_CORE_GARBLED;
}

static bool stays(uint32_t address)
{
    return address == SABRIUM_REG_MESSAGE_DATA;
}

static void send_writes(sabrium_spi *spi)
{
    if (!spi->words)
        return;
    const uint32_t flags = SABRIUM_SPI_HEADER_WRITES | (stays(spi->address) ? SABRIUM_SPI_HEADER_STAYS : 0);
    uint16_t check = put_header(spi, flags, spi->address, spi->words);
    for (size_t i = 0; i < spi->words; i++)
        check = seal(check, slot(spi, i));
    spi->failure = exchange(spi, spi->words);
    erase_frame(spi, spi->words);
    spi->words = 0;
}

static void write32(void *context, uint32_t address, uint32_t value)
{
    sabrium_spi *spi = context;
    if (address != spi->address + (stays(address) ? 0 : WORD * spi->words))
        send_writes(spi);
    if (spi->failure)
        return;
    if (!spi->words)
        spi->address = address;
    put_word(slot(spi, spi->words++), value);
    if (address == SABRIUM_REG_INTERRUPT_ENABLE)
        spi->interrupts = value;
    if (spi->words == most_words(spi) || (address < SABRIUM_WINDOW_PROGRAM && !stays(address)))
        send_writes(spi);
}

/* Leaves the words in their slots. */
static sabrium_result fetch(sabrium_spi *spi, uint32_t address, size_t words)
{
    uint16_t check = put_header(spi, 0, address, words);
    const sabrium_result result = exchange(spi, words);
    for (size_t i = 0; i < words && result == SABRIUM_OK; i++) {
        const uint8_t *bytes = slot(spi, i);
        check = check_with(check, bytes);
        if (check != ((unsigned)bytes[WORD] << 8 | bytes[WORD + 1]))
            return SABRIUM_CORE_GARBLED;
    }
    return result;
}

static void read_bytes(void *context, uint32_t address, uint8_t *bytes, size_t count)
{
    sabrium_spi *spi = context;
    send_writes(spi);
    for (size_t done = 0; done < count;) {
        const size_t left = (count - done + WORD - 1) / WORD, words = left < most_words(spi) ? left : most_words(spi);
        if (!spi->failure)
            spi->failure = fetch(spi, address + (uint32_t)done, words);
        for (size_t i = 0; i < WORD * words && done < count; i++)
            bytes[done++] = spi->failure ? UINT8_MAX : slot(spi, i / WORD)[WORD - 1 - i % WORD];
        erase_frame(spi, words);
    }
}

static uint32_t read32(void *context, uint32_t address)
{
    uint8_t bytes[WORD];
    read_bytes(context, address, bytes, WORD);
    return (uint32_t)bytes[3] << 24 | (uint32_t)bytes[2] << 16 | (uint32_t)bytes[1] << 8 | bytes[0];
}

static bool interrupt_is_high(sabrium_spi *spi)
{
    const uint32_t status = read32(spi, SABRIUM_REG_STATUS);
    return (status & SABRIUM_STATUS_DONE && spi->interrupts & SABRIUM_INTERRUPT_ENABLE_DONE) ||
           (status & SABRIUM_STATUS_HUNGRY && spi->interrupts & SABRIUM_INTERRUPT_ENABLE_HUNGRY);
}

/* The limit on SCK makes a frame a measure of the least time that has passed. */
static void wait_for_interrupt(void *context, uint32_t cycles)
{
    enum { FRAME_CYCLES = 8 * SABRIUM_SPI_SHORTEST_TRANSFER * SABRIUM_SPI_CLOCK_RATIO };
    sabrium_spi *spi = context;
    send_writes(spi);
    if (spi->bus.wait)
        spi->bus.wait(spi->bus.context, cycles);
    else
        for (uint64_t waited = 0; waited < cycles && !spi->failure && !interrupt_is_high(spi);)
            waited += FRAME_CYCLES;
}

static uint64_t read_clock(void *context)
{
    sabrium_spi *spi = context;
    send_writes(spi);
    return spi->bus.clock ? spi->bus.clock(spi->bus.context) : 0;
}

static sabrium_result recover(void *context)
{
    sabrium_spi *spi = context;
    send_writes(spi);
    const sabrium_result failure = spi->failure;
    spi->failure = SABRIUM_OK;
    return failure;
}

static void detach(void *context)
{
    sabrium_spi *spi = context;
    recover(spi);
    if (spi->bus.close)
        spi->bus.close(spi->bus.context);
}

const char *sabrium_open_spi(sabrium_backend *backend, sabrium_spi *spi, const sabrium_spi_bus *bus)
{
    if (!bus->transfer)
        return "the SPI bus has no transfer callback";
    if (bus->longest_transfer && bus->longest_transfer < SABRIUM_SPI_SHORTEST_TRANSFER)
        return "the SPI bus's longest transfer is too short for a frame of one word";
    *spi = (sabrium_spi){.bus = *bus};
    if (!bus->longest_transfer || bus->longest_transfer > sizeof spi->frame)
        spi->bus.longest_transfer = sizeof spi->frame;
    *backend = (sabrium_backend){.context = spi, .read32 = read32, .write32 = write32, .wait = wait_for_interrupt,
                                 .clock = read_clock, .close = detach, .read_bytes = read_bytes, .recover = recover};
    return NULL;
}
