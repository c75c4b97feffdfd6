/* Passing a wiped core from one user to the next, so that neither wipes it again and its last user's programs stay.
 *
 * Program memory cannot be read back, so a user that leaves writes a mark: a constant and its own number at the end of
 * byte memory, and a value in KEEP. Whoever opens the core or takes it over removes the mark before it loads anything,
 * and a reset removes it too. So a mark that is still there was left by the last user, and that user finished. */
#include <string.h>

#include "internal.h"

enum {
    MARK_WORDS = 4,
    MARK_ADDRESS = SABRIUM_WINDOW_BYTES + SABRIUM_WINDOW_BYTES_SIZE - 4 * MARK_WORDS,
    /* Opening sets KEEP to zero. So the inputs of a user that has died cannot pass for a mark, whoever chose them. */
    MARK_KEEP = BUFFER_ALIGNMENT
};

static const uint64_t LEFT_WIPED = 0x64657069775F4253u;

static uint64_t read_pair(const sabrium_core *core, uint32_t address)
{
    const uint64_t low = bus_read(core, address);
    return (uint64_t)bus_read(core, address + 4) << 32 | low;
}

static void write_pair(const sabrium_core *core, uint32_t address, uint64_t value)
{
    bus_write(core, address, (uint32_t)value);
    bus_write(core, address + 4, (uint32_t)(value >> 32));
}

static void write_mark(const sabrium_core *core, uint64_t constant, uint64_t user, uint32_t keep)
{
    write_pair(core, MARK_ADDRESS, constant);
    write_pair(core, MARK_ADDRESS + 8, user);
    bus_write(core, SABRIUM_REG_KEEP, keep);
}

sabrium_result sabrium_take_over_(sabrium_core *core, uint64_t user)
{
    const bool is_marked = bus_read(core, SABRIUM_REG_STATUS) == 0 && bus_read(core, SABRIUM_REG_KEEP) == MARK_KEEP &&
                           read_pair(core, MARK_ADDRESS) == LEFT_WIPED;
    if (!is_marked || read_pair(core, MARK_ADDRESS + 8) != user) {
        memset(&core->residents, 0, sizeof core->residents);
        const sabrium_result result = sabrium_learn_features_(core);
        if (result != SABRIUM_OK)
            return result;
    }
    if (is_marked) {
        write_mark(core, 0, 0, 0);
        if (sabrium_check_accesses_(core) == SABRIUM_OK)
            return SABRIUM_OK;
    }
    return sabrium_stop_and_wipe_(core, SABRIUM_COMMAND_WIPE_ALL);
}

sabrium_result sabrium_hand_over_(sabrium_core *core, uint64_t user)
{
    if (core->needs_wipe || core->key.tag)
        return SABRIUM_CORE_MISUSED;
    write_mark(core, LEFT_WIPED, user, MARK_KEEP);
    /* The read also sees the writes through the bus, before the next user can make any. */
    return sabrium_check_accesses_(core);
}
