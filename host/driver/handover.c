/* Passing a wiped core from one user to the next, so that neither wipes it again and its last user's programs stay.
 *
 * Program memory cannot be read back, so a user that leaves writes a mark: a constant and its own number at the end of
 * byte memory, and a value in KEEP. Whoever opens the core or takes it over removes the mark before it loads anything,
 * and a reset removes it too. So a mark that is still there was left by the last user, and that user finished.
 *
 * An active job queue locks byte memory, so its mark lies in the descriptor that the next job will overwrite. Whoever
 * opens the core stops the queue, as a reset does, and whoever starts it again erases the ring first. */
#include "queue.h"

enum {
    MARK_WORDS = 4,
    MARK_ADDRESS = SABRIUM_WINDOW_BYTES + SABRIUM_WINDOW_BYTES_SIZE - 4 * MARK_WORDS,
    /* Opening sets KEEP to zero. So the inputs of a user that has died cannot pass for a mark, whoever chose them. */
    MARK_KEEP = BUFFER_ALIGNMENT
};

/* The words of a queue's mark. */
enum { QUEUE_MARK_SEAL, QUEUE_MARK_USER, QUEUE_MARK_LAPS };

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

static sabrium_result take_over_registers(sabrium_core *core, uint64_t user)
{
    const bool is_marked = bus_read(core, SABRIUM_REG_STATUS) == 0 && bus_read(core, SABRIUM_REG_KEEP) == MARK_KEEP &&
                           read_pair(core, MARK_ADDRESS) == LEFT_WIPED;
    const bool was_ours = is_marked && read_pair(core, MARK_ADDRESS + 8) == user;
    if (!was_ours) {
        memset(&core->residents, 0, sizeof core->residents);
        const sabrium_result result = sabrium_learn_features_(core);
        if (result != SABRIUM_OK)
            return result;
    }
    /* Another user's keys may be open in a vault. */
    if (was_ours || (is_marked && !(core->features & SABRIUM_FEATURE_VAULT))) {
        write_mark(core, 0, 0, 0);
        if (sabrium_check_accesses_(core) == SABRIUM_OK)
            return SABRIUM_OK;
    }
    return sabrium_stop_and_wipe_(core, SABRIUM_COMMAND_WIPE_ALL);
}

static sabrium_result hand_over_registers(const sabrium_core *core, uint64_t user)
{
    write_mark(core, LEFT_WIPED, user, MARK_KEEP);
    /* The read also sees the writes through the bus, before the next user can make any. */
    return sabrium_check_accesses_(core);
}

/* A mark is good for one job number only. */
static uint64_t seal_for(uint16_t next)
{
    return LEFT_WIPED + ((uint64_t)next << 16);
}

static bool is_idle_at(uint32_t queue_status, uint16_t next)
{
    return queue_status == (SABRIUM_QUEUE_STATUS_ACTIVE | PLACE(next, QUEUE_STATUS_COMPLETED));
}

static bool finds_queue_marked(const sabrium_core *core, uint16_t *next)
{
    const uint32_t status = bus_read(core, SABRIUM_REG_QUEUE_STATUS);
    *next = (uint16_t)FIELD(status, QUEUE_STATUS_COMPLETED);
    if (!is_idle_at(status, *next) || read_pair(core, SABRIUM_REG_QUEUE_BASE_LOW) != core->backend.memory.bus_address)
        return false;
    sabrium_fence_(core);
    return sabrium_get_word_(core, descriptor_place(*next) + QUEUE_MARK_SEAL) == seal_for(*next);
}

static sabrium_result take_over_queue(sabrium_core *core, uint64_t user)
{
    uint16_t next;
    const bool is_marked = finds_queue_marked(core, &next);
    const uint32_t mark = descriptor_place(next);
    if (!is_marked || !core->queue.calls || sabrium_get_word_(core, mark + QUEUE_MARK_USER) != user) {
        memset(&core->queue, 0, sizeof core->queue);
        const sabrium_result result = sabrium_learn_features_(core);
        if (result != SABRIUM_OK)
            return result;
        if (!is_marked)
            return sabrium_stop_and_wipe_(core, SABRIUM_COMMAND_WIPE_ALL);
        sabrium_adopt_queue_(core, next);
        /* The cores still know the tags of earlier users' code, so ours go on from there. */
        core->residents.laps = sabrium_get_word_(core, mark + QUEUE_MARK_LAPS) + 1;
    }
    sabrium_put_word_(core, mark + QUEUE_MARK_SEAL, 0);
    sabrium_fence_(core);
    return SABRIUM_OK;
}

static sabrium_result hand_over_queue(sabrium_core *core, uint64_t user)
{
    if (sabrium_wait(core, NULL) != SABRIUM_OK || !core->queue.calls) /* for the last wipe */
        return SABRIUM_CORE_MISUSED;
    const uint16_t next = core->queue.submitted;
    const uint32_t mark = descriptor_place(next);
    sabrium_put_word_(core, mark + QUEUE_MARK_USER, user);
    sabrium_put_word_(core, mark + QUEUE_MARK_LAPS, core->residents.laps);
    sabrium_put_word_(core, mark + QUEUE_MARK_SEAL, seal_for(next));
    sabrium_fence_(core);
    return is_idle_at(bus_read(core, SABRIUM_REG_QUEUE_STATUS), next) ? SABRIUM_OK : SABRIUM_CORE_MISUSED;
}

sabrium_result sabrium_take_over_(sabrium_core *core, uint64_t user)
{
    return core->backend.memory.bytes ? take_over_queue(core, user) : take_over_registers(core, user);
}

sabrium_result sabrium_hand_over_(sabrium_core *core, uint64_t user)
{
    if (core->needs_wipe || core->key.tag)
        return SABRIUM_CORE_MISUSED;
    return core->backend.memory.bytes ? hand_over_queue(core, user) : hand_over_registers(core, user);
}
