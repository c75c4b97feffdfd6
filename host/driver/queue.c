/* Starting and stopping the job queue, submitting to it, and waiting on it. */
#include "queue.h"

enum {
    PAGE_SIZE = 4096,
    CACHED_AND_SNOOPED = 0xF, /* AXI's codes */
    UNCACHED = 2,
    NON_SECURE = 2,
    WAIT_STEP = 8192,
    WIPE_STEP = 32,         /* a wipe raises no interrupt, so it is polled this often */
    TRANSFER_LIMIT = 1 << 20 /* cycles that a job's transfers and wipes may take, beside its run */
};

/* The cores may hold anything now, so the next use stops and wipes them first. */
static sabrium_result lose(sabrium_core *core, sabrium_result result)
{
    sabrium_end_all_(core, result);
    memset(&core->queue, 0, sizeof core->queue);
    memset(&core->residents, 0, sizeof core->residents);
    core->needs_wipe = true;
    return result;
}

/* The slots are erased only once the queue can no longer write to them. */
static sabrium_result stop(sabrium_core *core, sabrium_result for_its_jobs)
{
    const sabrium_result result = sabrium_stop_and_wipe_(core, SABRIUM_COMMAND_WIPE_ALL);
    lose(core, result == SABRIUM_OK ? for_its_jobs : result);
    core->needs_wipe = result != SABRIUM_OK;
    return result;
}

static sabrium_result read_status(sabrium_core *core, uint32_t *status)
{
    *status = bus_read(core, SABRIUM_REG_QUEUE_STATUS);
    if (*status == UINT32_MAX)
        return lose(core, SABRIUM_CORE_SILENT);
    if (*status & SABRIUM_QUEUE_STATUS_ACTIVE)
        return SABRIUM_OK;
    return lose(core, sabrium_check_accesses_(core) == SABRIUM_CORE_RESET ? SABRIUM_CORE_RESET : SABRIUM_CORE_MISUSED);
}

/* The queue times each job itself, before its message and after it. Only a silent memory outlasts this. */
static uint64_t patience(const struct sabrium_queue *queue)
{
    uint64_t longest = 0;
    for (const sabrium_ticket *each = queue->tickets; each; each = each->next)
        longest = job_timeout(&each->job) > longest ? job_timeout(&each->job) : longest;
    return 2 * longest + TRANSFER_LIMIT;
}

sabrium_result sabrium_advance(sabrium_core *core, uint32_t cycles)
{
    struct sabrium_queue *queue = &core->queue;
    if (!queue->calls)
        return SABRIUM_OK;
    cycles = queue->tickets || cycles < WIPE_STEP ? cycles : WIPE_STEP;
    if (cycles)
        bus_wait(core, cycles);

    uint32_t status;
    const sabrium_result result = read_status(core, &status);
    if (result != SABRIUM_OK)
        return result;
    const bool was_served = sabrium_serve_(core, status), is_busy = status & SABRIUM_QUEUE_STATUS_BUSY;
    queue->cycles_waited = was_served || !(is_busy || queue->tickets) ? 0 : queue->cycles_waited + cycles;
    if (queue->cycles_waited > patience(queue)) {
        stop(core, SABRIUM_CORE_SILENT);
        return SABRIUM_CORE_SILENT;
    }
    return is_busy || queue->tickets ? SABRIUM_PENDING : SABRIUM_OK;
}

sabrium_result sabrium_wait(sabrium_core *core, sabrium_ticket *ticket)
{
    sabrium_result all = SABRIUM_PENDING;
    while (all == SABRIUM_PENDING && (!ticket || ticket->result == SABRIUM_PENDING))
        all = sabrium_advance(core, WAIT_STEP);
    return ticket ? ticket->result : all;
}

sabrium_result sabrium_cancel(sabrium_core *core, sabrium_ticket *ticket)
{
    if (ticket->result == SABRIUM_PENDING)
        sabrium_request_cancel_(core, ticket);
    return sabrium_wait(core, ticket);
}

static sabrium_result leave(sabrium_core *core, bool waits)
{
    if (waits)
        sabrium_wait(core, NULL);
    return stop(core, SABRIUM_RUN_CANCELLED);
}

static sabrium_result forget_keys(sabrium_core *core)
{
    if (sabrium_wait(core, NULL) != SABRIUM_OK)
        return stop(core, SABRIUM_RUN_CANCELLED);
    bus_write(core, SABRIUM_REG_QUEUE_COMMAND, SABRIUM_QUEUE_ORDER_FORGET_KEYS);
    return sabrium_wait(core, NULL);
}

static const struct sabrium_queue_calls CALLS = {leave, forget_keys};

static unsigned slots_in(const sabrium_memory *memory)
{
    const size_t words = memory->size / 8;
    if ((uintptr_t)memory->bytes % 8 || memory->bus_address % PAGE_SIZE || words < SLOTS)
        return 0;
    return (words - SLOTS) / SLOT_WORDS < SABRIUM_QUEUE_DEPTH ? (unsigned)((words - SLOTS) / SLOT_WORDS)
                                                              : SABRIUM_QUEUE_DEPTH;
}

void sabrium_adopt_queue_(sabrium_core *core, uint16_t next)
{
    const unsigned slots = slots_in(&core->backend.memory);
    memset(&core->residents, 0, sizeof core->residents);
    memset(&core->key, 0, sizeof core->key);
    core->queue = (struct sabrium_queue){.calls = &CALLS, .slot_count = slots, .submitted = next, .collected = next};
}

static sabrium_result start(sabrium_core *core)
{
    const sabrium_memory *memory = &core->backend.memory;
    const unsigned slots = slots_in(memory);
    if (!slots)
        return SABRIUM_CORE_BAD_MEMORY;
    sabrium_result result = sabrium_abort(core);
    if (result == SABRIUM_OK)
        result = sabrium_notice_reset_(core);
    if (result != SABRIUM_OK)
        return result;
    if (FIELD(bus_read(core, SABRIUM_REG_QUEUE_VERSION), QUEUE_VERSION_FORMAT) < SABRIUM_QUEUE_FORMAT) {
        bus_write(core, SABRIUM_REG_STATUS, SABRIUM_STATUS_MISUSE);
        return SABRIUM_CORE_BAD_MEMORY;
    }

    /* The last user may have died with its secrets there, or have left the mark of handover.c. */
    sabrium_erase_words_(core, 0, SLOTS + slots * SLOT_WORDS);
    sabrium_fence_(core);
    bus_write(core, SABRIUM_REG_QUEUE_BASE_LOW, (uint32_t)memory->bus_address);
    bus_write(core, SABRIUM_REG_QUEUE_BASE_HIGH, (uint32_t)(memory->bus_address >> 32));
    bus_write(core, SABRIUM_REG_QUEUE_SIZE, (SLOTS + slots * SLOT_WORDS) * 8);
    bus_write(core, SABRIUM_REG_QUEUE_SETUP,
              (uint32_t)(PLACE(RING_ORDER, QUEUE_SETUP_RING_ORDER) | PLACE(NON_SECURE, QUEUE_SETUP_PROTECTION) |
                         PLACE(memory->is_coherent ? CACHED_AND_SNOOPED : UNCACHED, QUEUE_SETUP_CACHE) |
                         SABRIUM_QUEUE_SETUP_INTERRUPTS));
    const uint16_t first = (uint16_t)bus_read(core, SABRIUM_REG_QUEUE_SUBMITTED);
    bus_write(core, SABRIUM_REG_QUEUE_COMMAND, SABRIUM_QUEUE_ORDER_START_QUEUE);

    sabrium_adopt_queue_(core, first);
    /* If a setting was ignored, the window is someone else's. */
    result = sabrium_check_accesses_(core);
    return result == SABRIUM_OK ? sabrium_wait(core, NULL) : lose(core, result);
}

/* A job that outlasts 65,536 others still has its number. */
static bool has_room(const sabrium_core *core)
{
    return jobs_under_way(core) < core->queue.slot_count && !sabrium_find_ticket_(core, core->queue.submitted);
}

/* A queue that was lost has ended its jobs with the cause, and starts again. */
static sabrium_result make_room(sabrium_core *core)
{
    sabrium_advance(core, 0);
    while (core->queue.calls && !has_room(core))
        sabrium_advance(core, WAIT_STEP);
    return core->queue.calls ? SABRIUM_OK : start(core);
}

static sabrium_result enqueue(sabrium_core *core, sabrium_ticket *ticket)
{
    sabrium_result result = sabrium_check_job_(core, &ticket->job, &ticket->report);
    if (result == SABRIUM_OK)
        result = make_room(core);
    if (result != SABRIUM_OK)
        return result;
    if (!sabrium_stage_(core, ticket))
        return SABRIUM_RUN_MESSAGE_FAILED;

    ticket->number = core->queue.submitted++;
    ticket->next = core->queue.tickets;
    core->queue.tickets = ticket;
    for (uint32_t i = 0; i < SABRIUM_DESCRIPTOR_WORDS; i++)
        sabrium_put_word_(core, descriptor_place(ticket->number) + i, ticket->descriptor[i]);
    sabrium_fence_(core);
    ticket->submitted_at = bus_clock(core);
    bus_write(core, SABRIUM_REG_QUEUE_SUBMITTED, core->queue.submitted);
    return SABRIUM_PENDING;
}

sabrium_result sabrium_submit(sabrium_core *core, const sabrium_job *job, sabrium_ticket *ticket)
{
    *ticket = (sabrium_ticket){.job = *job};
    if (core->backend.memory.bytes)
        return ticket->result = enqueue(core, ticket);
    ticket->result = sabrium_run(core, job);
    ticket->report = core->report;
    return ticket->result;
}
