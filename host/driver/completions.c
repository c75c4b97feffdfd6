/* Answering the job queue: ending the jobs that it has completed, and feeding those that wait for their message. */
#include "queue.h"

sabrium_ticket *sabrium_find_ticket_(const sabrium_core *core, uint16_t number)
{
    sabrium_ticket *ticket = core->queue.tickets;
    while (ticket && ticket->number != number)
        ticket = ticket->next;
    return ticket;
}

static void end(sabrium_core *core, sabrium_ticket *ticket, sabrium_result result)
{
    sabrium_ticket **link = &core->queue.tickets;
    while (*link != ticket)
        link = &(*link)->next;
    *link = ticket->next;
    ticket->result = ticket->message_failed ? SABRIUM_RUN_MESSAGE_FAILED : result;
    if (ticket->result == SABRIUM_OK)
        sabrium_deliver_outputs_(core, ticket);
    sabrium_erase_slot_(core, ticket);
}

void sabrium_end_all_(sabrium_core *core, sabrium_result result)
{
    while (core->queue.tickets)
        end(core, core->queue.tickets, result);
}

/* The flag catches a job that the queue has yet to read, and the register one that it has. */
void sabrium_request_cancel_(const sabrium_core *core, const sabrium_ticket *ticket)
{
    const bool has_its_entry = (uint16_t)(core->queue.submitted - ticket->number - 1) < RING_LENGTH;
    if (has_its_entry)
        sabrium_put_word_(core, descriptor_place(ticket->number) + SABRIUM_DESCRIPTOR_HEADER,
                          ticket->descriptor[SABRIUM_DESCRIPTOR_HEADER] | SABRIUM_DESCRIPTOR_HEADER_CANCELLED);
    sabrium_fence_(core);
    bus_write(core, SABRIUM_REG_QUEUE_CANCEL, ticket->number);
}

static sabrium_result result_of(unsigned code)
{
    switch (code) {
    case SABRIUM_JOB_CODE_PASSED: return SABRIUM_OK;
    case SABRIUM_JOB_CODE_REFUSED: return SABRIUM_RUN_REFUSED;
    case SABRIUM_JOB_CODE_FAULTED: return SABRIUM_RUN_FAULT;
    case SABRIUM_JOB_CODE_TIMED_OUT: return SABRIUM_RUN_TIMEOUT;
    case SABRIUM_JOB_CODE_STARVED: return SABRIUM_RUN_STARVED;
    case SABRIUM_JOB_CODE_CANCELLED: return SABRIUM_RUN_CANCELLED;
    default: return SABRIUM_RUN_TRANSFER_FAILED;
    }
}

static sabrium_counters counters_in(const uint64_t *completion, uint64_t elapsed)
{
    sabrium_counters counters = {
        .cycles = (uint32_t)FIELD(completion[SABRIUM_COMPLETION_EFFORT], COMPLETION_EFFORT_CYCLES),
        .attempts = (uint32_t)FIELD(completion[SABRIUM_COMPLETION_EFFORT], COMPLETION_EFFORT_ATTEMPTS),
        .stream_busy = (uint32_t)FIELD(completion[SABRIUM_COMPLETION_BUSY], COMPLETION_BUSY_STREAM),
        .arithmetic_busy = (uint32_t)FIELD(completion[SABRIUM_COMPLETION_BUSY], COMPLETION_BUSY_ARITHMETIC),
        .stalls = (uint32_t)FIELD(completion[SABRIUM_COMPLETION_WAITS], COMPLETION_WAITS_STALLS),
        .message_wait = (uint32_t)FIELD(completion[SABRIUM_COMPLETION_WAITS], COMPLETION_WAITS_MESSAGE),
    };
    const uint64_t running = (uint64_t)counters.cycles + counters.message_wait;
    counters.bus_cycles = elapsed > running ? elapsed - running : 0;
    return counters;
}

static void collect(sabrium_core *core, uint16_t count, uint64_t now)
{
    uint64_t completion[SABRIUM_COMPLETION_WORDS];
    const uint32_t place = COMPLETIONS + (uint32_t)count % RING_LENGTH * SABRIUM_COMPLETION_WORDS;
    for (uint32_t i = 0; i < SABRIUM_COMPLETION_WORDS; i++)
        completion[i] = sabrium_get_word_(core, place + i);
    const uint64_t outcome = completion[SABRIUM_COMPLETION_OUTCOME];
    sabrium_ticket *ticket = sabrium_find_ticket_(core, (uint16_t)FIELD(outcome, COMPLETION_OUTCOME_JOB));
    if (!ticket)
        return;

    sabrium_report *report = &ticket->report;
    report->counters = counters_in(completion, now - ticket->submitted_at);
    report->job_code = (unsigned)FIELD(outcome, COMPLETION_OUTCOME_CODE);
    report->core = (unsigned)FIELD(outcome, COMPLETION_OUTCOME_CORE);
    const sabrium_result result = result_of(report->job_code);
    if (result == SABRIUM_RUN_REFUSED)
        report->reason = sabrium_reason_given_(ticket->job.image, (unsigned)FIELD(outcome, COMPLETION_OUTCOME_REASON));
    if (result == SABRIUM_RUN_FAULT || result == SABRIUM_RUN_TIMEOUT) {
        const uint64_t entry = FIELD(ticket->descriptor[SABRIUM_DESCRIPTOR_CODE], DESCRIPTOR_CODE_ENTRY);
        report->fault = (unsigned)FIELD(outcome, COMPLETION_OUTCOME_FAULT);
        report->fault_address =
            (unsigned)(FIELD(outcome, COMPLETION_OUTCOME_FAULT_ADDRESS) - entry) % SABRIUM_PROGRAM_LENGTH;
    }
    end(core, ticket, result);
}

static void end_unwritten(sabrium_core *core)
{
    const uint32_t unwritten = bus_read(core, SABRIUM_REG_QUEUE_UNWRITTEN);
    sabrium_ticket *ticket = sabrium_find_ticket_(core, (uint16_t)FIELD(unwritten, QUEUE_UNWRITTEN_JOB));
    if (ticket && unwritten & SABRIUM_QUEUE_UNWRITTEN_VALID) {
        ticket->report.job_code = SABRIUM_JOB_CODE_WRITE_FAILED;
        end(core, ticket, SABRIUM_RUN_TRANSFER_FAILED);
    }
}

static void feed_hungry(sabrium_core *core)
{
    const uint32_t hungry = bus_read(core, SABRIUM_REG_QUEUE_HUNGRY);
    sabrium_ticket *ticket = sabrium_find_ticket_(core, (uint16_t)FIELD(hungry, QUEUE_HUNGRY_JOB));
    if (!ticket || !(hungry & SABRIUM_QUEUE_HUNGRY_VALID))
        return;
    const ptrdiff_t length = ticket->message_failed ? -1 : sabrium_stage_part_(core, ticket);
    ticket->message_failed = length < 0;
    if (ticket->message_failed) {
        sabrium_request_cancel_(core, ticket);
    } else {
        sabrium_fence_(core);
        bus_write(core, SABRIUM_REG_QUEUE_FEED,
                  (uint32_t)(PLACE(ticket->number, QUEUE_FEED_JOB) | PLACE(length, QUEUE_FEED_LENGTH)));
    }
}

bool sabrium_serve_(sabrium_core *core, uint32_t queue_status)
{
    struct sabrium_queue *queue = &core->queue;
    const uint16_t completed = (uint16_t)FIELD(queue_status, QUEUE_STATUS_COMPLETED);
    const bool has_completions = queue->collected != completed;
    if (has_completions) {
        const uint64_t now = bus_clock(core);
        sabrium_fence_(core);
        for (; queue->collected != completed; queue->collected++) {
            if (queue_status & SABRIUM_QUEUE_STATUS_UNWRITTEN && (uint16_t)(queue->collected + 1) == completed)
                end_unwritten(core);
            else
                collect(core, queue->collected, now);
        }
        sabrium_fence_(core);
        bus_write(core, SABRIUM_REG_QUEUE_COLLECTED, completed);
    }
    if (queue_status & SABRIUM_QUEUE_STATUS_HUNGRY)
        feed_hungry(core);
    return has_completions || queue_status & SABRIUM_QUEUE_STATUS_HUNGRY;
}
