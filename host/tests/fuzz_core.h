/* The core of fuzz_image.c. It ends each run at once, and passes or gives any reason.
 *
 * It has no memory. Every input and output is to hold byte_for its address, and each access is checked as it comes. */
#include <stdio.h>
#include <stdlib.h>

#include "sabrium.h"
#include "sabrium_isa.h"
#include "sabrium_registers.h"
#include "sabrium_vault.h"
#include "sabrium_vault_map.h"

#define REQUIRE(condition) ((condition) ? (void)0 : (fprintf(stderr, "violated: %s\n", #condition), abort()))

enum { PAGE_SIZE = SABRIUM_WINDOW_BYTES_SIZE, PAGES = 8 };

typedef struct mock_core {
    uint32_t features, status, page, constants_address;
    const uint8_t *constants; /* those yet to come, which are due before the inputs */
    size_t constants_length, words_due;
    bool admits; /* until the order to enclose, byte memory takes a manifest and code */
} mock_core;

static uint64_t random_state;

static size_t below(size_t limit)
{
    random_state = random_state * 6364136223846793005u + 1442695040888963407u;
    return limit ? (size_t)(random_state >> 33) % limit : 0;
}

static size_t memory_size(uint32_t features)
{
    return features & SABRIUM_FEATURE_INDEXING ? PAGES * PAGE_SIZE : PAGE_SIZE;
}

/* Never zero, and another on each page. */
static uint8_t byte_for(uint32_t address)
{
    return (uint8_t)(1 + address % 251);
}

static uint32_t byte_address(const mock_core *core, uint32_t address)
{
    return core->page * PAGE_SIZE + address - SABRIUM_WINDOW_BYTES;
}

static void check_address(const mock_core *core, uint32_t address)
{
    REQUIRE(address % 4 == 0 && address < SABRIUM_WINDOW_BYTES + PAGE_SIZE);
    REQUIRE(address != SABRIUM_REG_PAGE || core->features & SABRIUM_FEATURE_INDEXING);
}

static uint32_t mock_read(void *context, uint32_t address)
{
    const mock_core *core = context;
    check_address(core, address);
    uint32_t word = 0;
    for (uint32_t i = 0; address >= SABRIUM_WINDOW_BYTES && i < 4; i++)
        word |= (uint32_t)byte_for(byte_address(core, address) + i) << 8 * i;
    switch (address) {
    case SABRIUM_REG_IDENTITY: return SABRIUM_IDENTITY_VALUE;
    case SABRIUM_REG_VERSION: return SABRIUM_REGISTER_MAP_VERSION << 16 | SABRIUM_ISA_VERSION;
    case SABRIUM_REG_FEATURES: return core->features;
    case SABRIUM_REG_STATUS: return core->status;
    case SABRIUM_REG_MESSAGE_ROOM: return 63;
    default: return word;
    }
}

static void take_word(mock_core *core, uint32_t address, uint32_t word)
{
    const bool is_constant = core->constants_length;
    REQUIRE(core->words_due--);
    for (uint32_t i = 0; i < 4; i++, word >>= 8) {
        if (!is_constant) {
            REQUIRE((uint8_t)word == byte_for(address + i) || (i && !word));
        } else if (core->constants_length) {
            REQUIRE(address + i == core->constants_address++ && (uint8_t)word == *core->constants++);
            core->constants_length--;
        }
    }
}

static void mock_write(void *context, uint32_t address, uint32_t value)
{
    mock_core *core = context;
    check_address(core, address);
    if (address == SABRIUM_REG_VAULT_COMMAND) {
        const uint32_t order = value & SABRIUM_VAULT_COMMAND_ORDER_MASK;
        REQUIRE(value >> SABRIUM_VAULT_COMMAND_SLOT_SHIFT < SABRIUM_VAULT_SLOTS);
        core->status = order == SABRIUM_VAULT_ORDER_ADMIT ? SABRIUM_STATUS_DONE : 0;
        core->admits = order != SABRIUM_VAULT_ORDER_ENCLOSE;
    }
    if (address >= SABRIUM_WINDOW_BYTES && !core->admits)
        take_word(core, byte_address(core, address), value);
    if (address == SABRIUM_REG_PAGE)
        REQUIRE((core->page = value) < PAGES);
    if (address != SABRIUM_REG_COMMAND)
        return;
    REQUIRE(value != SABRIUM_COMMAND_START || (core->words_due == 0 && core->page == 0 && !core->admits));
    const uint32_t reason = (uint32_t)below(below(2) ? 4 : 256) << SABRIUM_STATUS_REASON_SHIFT;
    const uint32_t ending = SABRIUM_STATUS_DONE | (below(2) ? SABRIUM_STATUS_PASS : reason);
    core->status = value == SABRIUM_COMMAND_START ? ending : 0;
}

static void mock_wait(void *context, uint32_t cycles)
{
    (void)context, (void)cycles;
}
