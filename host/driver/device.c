/* Opening, stopping, wiping and closing a core. */
#include "internal.h"

enum {
    SETTLE_STEP = 32,    /* a wipe raises no interrupt, so it is polled this often */
    SETTLE_LIMIT = 65536 /* cycles; a wipe takes 512, or some thousands of a larger memory */
};

sabrium_result sabrium_read_status_(const sabrium_core *core, uint32_t *status)
{
    *status = bus_read(core, SABRIUM_REG_STATUS);
    return *status == UINT32_MAX ? SABRIUM_CORE_SILENT : SABRIUM_OK;
}

sabrium_result sabrium_check_accesses_(const sabrium_core *core)
{
    uint32_t status;
    if (sabrium_read_status_(core, &status) != SABRIUM_OK)
        return SABRIUM_CORE_SILENT;
    if (status & SABRIUM_STATUS_WAS_RESET)
        return SABRIUM_CORE_RESET;
    return status & (SABRIUM_STATUS_MISUSE | SABRIUM_STATUS_WIPING) ? SABRIUM_CORE_MISUSED : SABRIUM_OK;
}

sabrium_result sabrium_settle_(const sabrium_core *core, uint32_t required, uint32_t forbidden)
{
    for (uint32_t waited = 0; waited < SETTLE_LIMIT; waited += SETTLE_STEP) {
        uint32_t status;
        bus_wait(core, SETTLE_STEP);
        if (sabrium_read_status_(core, &status) != SABRIUM_OK)
            break;
        if (status & SABRIUM_STATUS_WAS_RESET) /* it will not show them now */
            required = 0;
        if ((status & (SABRIUM_STATUS_RUNNING | SABRIUM_STATUS_WIPING | required)) == required)
            return status & forbidden ? SABRIUM_CORE_MISUSED : SABRIUM_OK;
    }
    return SABRIUM_CORE_SILENT;
}

static void forget_contents(sabrium_core *core)
{
    memset(&core->residents, 0, sizeof core->residents);
    memset(&core->key, 0, sizeof core->key);
    if (core->vault)
        memset(core->vault->tags, 0, sizeof core->vault->tags);
}

static sabrium_result stop(sabrium_core *core)
{
    uint32_t status;
    if (sabrium_read_status_(core, &status) != SABRIUM_OK)
        return SABRIUM_CORE_SILENT;
    if (status & SABRIUM_STATUS_WAS_RESET) {
        bus_write(core, SABRIUM_REG_STATUS, SABRIUM_STATUS_WAS_RESET);
        forget_contents(core);
    }
    if (status & SABRIUM_STATUS_RUNNING) {
        bus_write(core, SABRIUM_REG_COMMAND, SABRIUM_COMMAND_ABORT);
        return sabrium_settle_(core, SABRIUM_STATUS_DONE, 0);
    }
    return status & SABRIUM_STATUS_WIPING ? sabrium_settle_(core, 0, 0) : SABRIUM_OK;
}

static sabrium_result stop_and_wipe(sabrium_core *core, uint32_t wipe_command)
{
    core->running = false;
    if (core->job.read_message)
        erase(core->feed.chunk, sizeof core->feed.chunk);

    sabrium_result result = stop(core);
    if (result == SABRIUM_OK) {
        const size_t spared = (core->key.length + BUFFER_ALIGNMENT - 1) / BUFFER_ALIGNMENT * BUFFER_ALIGNMENT;
        bus_write(core, SABRIUM_REG_KEEP, (uint32_t)spared);
        bus_write(core, SABRIUM_REG_COMMAND, wipe_command);
        /* A wipe clears DONE. If it stayed, the next run could end at once with this one's PASS. */
        result = sabrium_settle_(core, 0, SABRIUM_STATUS_DONE);
        if (core->features & SABRIUM_FEATURE_INDEXING) /* a user that died in a transfer has left it set */
            bus_write(core, SABRIUM_REG_PAGE, 0);
        /* An abort or a message word can arrive just after the run has ended, and is then ignored. */
        bus_write(core, SABRIUM_REG_STATUS, SABRIUM_STATUS_MISUSE);
    }
    core->needs_wipe = result != SABRIUM_OK;
    /* A core that failed to wipe may have lost what it held. */
    if (wipe_command == SABRIUM_COMMAND_WIPE_ALL || result != SABRIUM_OK)
        forget_contents(core);
    return result;
}

/* Every failure leads here, so this is where a lost access is named. It may have kept the wipe from the core. */
sabrium_result sabrium_stop_and_wipe_(sabrium_core *core, uint32_t wipe_command)
{
    const sabrium_result result = stop_and_wipe(core, wipe_command);
    const sabrium_result lost = core->backend.recover ? core->backend.recover(core->backend.context) : SABRIUM_OK;
    if (lost == SABRIUM_OK)
        return result;
    forget_contents(core);
    stop_and_wipe(core, wipe_command);
    core->needs_wipe |= core->backend.recover(core->backend.context) != SABRIUM_OK;
    return lost;
}

sabrium_result sabrium_finish_(sabrium_core *core, sabrium_result result)
{
    if (result != SABRIUM_OK && result != SABRIUM_RUN_REFUSED)
        memset(&core->key, 0, sizeof core->key);
    const uint64_t began = bus_clock(core);
    const sabrium_result wiped = sabrium_stop_and_wipe_(core, SABRIUM_COMMAND_WIPE_WORK);
    core->report.counters.wipe_cycles += bus_clock(core) - began;
    return wiped == SABRIUM_OK ? result : wiped;
}

sabrium_result sabrium_abort(sabrium_core *core)
{
    if (!core->backend.read32)
        return SABRIUM_CORE_SILENT;
    if (!core->needs_wipe)
        return SABRIUM_OK;
    memset(&core->key, 0, sizeof core->key);
    return sabrium_finish_(core, SABRIUM_OK);
}

sabrium_result sabrium_notice_reset_(sabrium_core *core)
{
    const bool was_reset = sabrium_check_accesses_(core) == SABRIUM_CORE_RESET;
    return was_reset ? sabrium_stop_and_wipe_(core, SABRIUM_COMMAND_WIPE_WORK) : SABRIUM_OK;
}

sabrium_result sabrium_identify_(const sabrium_backend *backend)
{
    const uint32_t identity = backend->read32(backend->context, SABRIUM_REG_IDENTITY);
    if (identity != SABRIUM_IDENTITY_VALUE)
        return identity == UINT32_MAX ? SABRIUM_CORE_SILENT : SABRIUM_CORE_FOREIGN;
    const uint32_t version = backend->read32(backend->context, SABRIUM_REG_VERSION);
    /* Later versions only add. */
    if (FIELD(version, VERSION_ISA) < SABRIUM_ISA_VERSION ||
        FIELD(version, VERSION_REGISTER_MAP) < SABRIUM_REGISTER_MAP_VERSION)
        return SABRIUM_CORE_OTHER_VERSION;
    return SABRIUM_OK;
}

void sabrium_release_(sabrium_core *core)
{
    if (core->backend.close)
        core->backend.close(core->backend.context);
    memset(core, 0, sizeof *core);
}

sabrium_result sabrium_learn_features_(sabrium_core *core)
{
    const sabrium_result result = sabrium_identify_(&core->backend);
    if (result == SABRIUM_OK) {
        /* A core without this register reads zero and sets MISUSE, which a wipe clears. */
        const uint32_t features = bus_read(core, SABRIUM_REG_FEATURES);
        core->features = features ? features : SABRIUM_FEATURE_BASE;
    }
    return result;
}

sabrium_result sabrium_open(sabrium_core *core, const sabrium_backend *backend)
{
    memset(core, 0, sizeof *core);
    core->backend = *backend;

    sabrium_result result = sabrium_learn_features_(core);
    if (result == SABRIUM_OK)
        result = sabrium_stop_and_wipe_(core, SABRIUM_COMMAND_WIPE_ALL);
    if (result != SABRIUM_OK)
        sabrium_release_(core);
    return result;
}

uint32_t sabrium_features(const sabrium_core *core)
{
    return core->features;
}

sabrium_result sabrium_close(sabrium_core *core)
{
    if (!core->backend.read32)
        return SABRIUM_OK;
    memset(&core->key, 0, sizeof core->key);
    const sabrium_result result = core->queue.calls ? core->queue.calls->leave(core, false)
                                                    : sabrium_stop_and_wipe_(core, SABRIUM_COMMAND_WIPE_ALL);
    sabrium_release_(core);
    return result;
}
