/* The course of one run: load, start, feed and wait, collect, wipe. */
#include "internal.h"

/* The longest wait in one poll, in cycles. Short enough that a simulator soon notices Ctrl-C. */
enum { POLL_STEP = 8192 };

static void enable_interrupts(const sabrium_core *core)
{
    bus_write(core, SABRIUM_REG_INTERRUPT_ENABLE,
              SABRIUM_INTERRUPT_ENABLE_DONE | (core->feed.ended ? 0 : SABRIUM_INTERRUPT_ENABLE_HUNGRY));
}

static sabrium_result prepare(sabrium_core *core)
{
    if (needs_vault(core->job.image)) {
        const sabrium_result enclosed = core->vault->calls->enclose(core);
        if (enclosed != SABRIUM_OK)
            return enclosed;
    } else {
        core->entry = sabrium_load_program_(core, core->job.image);
    }
    sabrium_send_key_(core, sabrium_job_key_(&core->job));
    sabrium_write_inputs_(core);
    sabrium_begin_message_(core);
    if (sabrium_feed_message_(core) < 0)
        return SABRIUM_RUN_MESSAGE_FAILED;
    bus_write(core, SABRIUM_REG_ENTRY, core->entry);
    bus_write(core, SABRIUM_REG_CONFIG, core->job.single_issue ? 0 : SABRIUM_CONFIG_DUAL_ISSUE);
    bus_write(core, SABRIUM_REG_CYCLE_LIMIT, core->job.cycle_limit);
    bus_write(core, SABRIUM_REG_KEEP, 0); /* a fault wipes the key too */
    enable_interrupts(core);

    const sabrium_result result = sabrium_check_accesses_(core);
    if (result != SABRIUM_OK) /* part of the program may be missing */
        memset(&core->residents, 0, sizeof core->residents);
    return result;
}

sabrium_result sabrium_start(sabrium_core *core, const sabrium_job *job)
{
    sabrium_result result = core->queue.calls ? core->queue.calls->leave(core, true) : sabrium_abort(core);
    memset(&core->report, 0, sizeof core->report);
    if (result == SABRIUM_OK)
        result = sabrium_check_job_(core, job, &core->report);
    if (result != SABRIUM_OK)
        return result;

    const uint64_t evicting = bus_clock(core);
    result = sabrium_evict_other_key_(core, sabrium_job_key_(job));
    if (result != SABRIUM_OK)
        return result;
    const uint64_t began = bus_clock(core);
    core->report.counters.wipe_cycles = began - evicting;
    result = sabrium_notice_reset_(core);
    if (result != SABRIUM_OK)
        return result;

    core->job = *job;
    core->needs_wipe = true;
    result = prepare(core);
    if (result != SABRIUM_OK)
        return sabrium_finish_(core, result);
    bus_write(core, SABRIUM_REG_COMMAND, SABRIUM_COMMAND_START);
    core->running = true;
    core->cycles_waited = 0;
    core->report.counters.bus_cycles = bus_clock(core) - began;
    return SABRIUM_PENDING;
}

static void read_counters(const sabrium_core *core, sabrium_counters *counters)
{
    counters->cycles = bus_read(core, SABRIUM_REG_CYCLES);
    counters->attempts = bus_read(core, SABRIUM_REG_ATTEMPTS);
    counters->stream_busy = bus_read(core, SABRIUM_REG_STREAM_BUSY);
    counters->arithmetic_busy = bus_read(core, SABRIUM_REG_ARITHMETIC_BUSY);
    counters->stalls = bus_read(core, SABRIUM_REG_STALLS);
    counters->message_wait = bus_read(core, SABRIUM_REG_MESSAGE_WAIT);
}

static void report_fault(sabrium_core *core, uint32_t fault)
{
    core->report.fault = FIELD(fault, FAULT_CODE);
    core->report.fault_address = (FIELD(fault, FAULT_ADDRESS) - core->entry) % SABRIUM_PROGRAM_LENGTH;
}

static sabrium_result read_verdict(sabrium_core *core, uint32_t status)
{
    sabrium_report *report = &core->report;
    if (status & SABRIUM_STATUS_FAULT) {
        const uint32_t fault = bus_read(core, SABRIUM_REG_FAULT);
        if (sabrium_check_accesses_(core) == SABRIUM_CORE_RESET) /* which has cleared that register */
            return SABRIUM_CORE_RESET;
        report_fault(core, fault);
        return SABRIUM_RUN_FAULT;
    }
    if (status & SABRIUM_STATUS_PASS)
        return SABRIUM_OK;
    report->reason = sabrium_reason_given_(core->job.image, FIELD(status, STATUS_REASON));
    return SABRIUM_RUN_REFUSED;
}

static sabrium_result collect(sabrium_core *core, uint32_t status)
{
    const uint64_t began = bus_clock(core);
    read_counters(core, &core->report.counters);
    sabrium_result result = read_verdict(core, status);
    const bool passed = result == SABRIUM_OK;
    if (passed) {
        if (needs_vault(core->job.image))
            core->vault->calls->note_new_key(core);
        bus_write(core, SABRIUM_REG_STATUS, SABRIUM_STATUS_MISUSE);
        sabrium_read_outputs_(core);
        result = sabrium_check_accesses_(core);
    }
    core->report.counters.bus_cycles += bus_clock(core) - began;

    result = sabrium_finish_(core, result);
    if (passed && result != SABRIUM_OK)
        for (size_t i = 0; i < core->job.output_count; i++)
            erase(core->job.outputs[i].data, core->job.outputs[i].length);
    return result;
}

/* The abort is a fault, and the wipe after it spares that register. The run may have ended just before, though. */
static sabrium_result time_out(sabrium_core *core)
{
    const sabrium_result result = sabrium_finish_(core, SABRIUM_RUN_TIMEOUT);
    if (result == SABRIUM_RUN_TIMEOUT) {
        const uint32_t fault = bus_read(core, SABRIUM_REG_FAULT);
        if (fault == UINT32_MAX)
            return sabrium_finish_(core, SABRIUM_CORE_SILENT);
        if (FIELD(fault, FAULT_CODE) == SABRIUM_FAULT_CODE_ABORTED)
            report_fault(core, fault);
    }
    return result;
}

sabrium_result sabrium_poll(sabrium_core *core)
{
    if (!core->running)
        return SABRIUM_RUN_NOT_STARTED;

    uint32_t status;
    if (sabrium_read_status_(core, &status) != SABRIUM_OK)
        return sabrium_finish_(core, SABRIUM_CORE_SILENT);
    if (status & SABRIUM_STATUS_WAS_RESET)
        return sabrium_finish_(core, SABRIUM_CORE_RESET);
    if (status & SABRIUM_STATUS_DONE)
        return collect(core, status);
    /* HUNGRY may lag the last write, so it counts only after a wait. */
    if (status & SABRIUM_STATUS_HUNGRY && core->feed.ended && core->cycles_waited)
        return sabrium_finish_(core, SABRIUM_RUN_STARVED);

    const int writes = status & SABRIUM_STATUS_RUNNING ? sabrium_feed_message_(core) : 0;
    if (writes < 0)
        return sabrium_finish_(core, SABRIUM_RUN_MESSAGE_FAILED);
    if (writes > 0) {
        core->cycles_waited = 0;
        if (core->feed.ended)
            enable_interrupts(core);
        return SABRIUM_PENDING;
    }

    if (core->cycles_waited >= job_timeout(&core->job))
        return time_out(core);
    bus_wait(core, POLL_STEP);
    core->cycles_waited += POLL_STEP;
    return SABRIUM_PENDING;
}

sabrium_result sabrium_run(sabrium_core *core, const sabrium_job *job)
{
    sabrium_result result = sabrium_start(core, job);
    while (result == SABRIUM_PENDING)
        result = sabrium_poll(core);
    return result;
}

const sabrium_report *sabrium_last_run(const sabrium_core *core)
{
    return &core->report;
}
