/* Seeing one job through the core. Behind a job queue, one thread at a time waits on the core for all the others. */
#include "../../driver/queue.h"
#include "provider.h"

enum {
    SIMULATOR_STEP = 256, /* cycles; well short of any program, so that a second job can start beside it */
    BOARD_STEP = 8192,
    LONGEST_SHORT_MESSAGE = 248 /* bytes that a job queue gives a core before its run */
};

static outcome run_directly(sabrium_core *core, const sabrium_job *job)
{
    outcome run = {.result = sabrium_start(core, job)};
    run.had_long_message = !core->feed.ended;
    while (run.result == SABRIUM_PENDING)
        run.result = sabrium_poll(core);
    run.report = *sabrium_last_run(core);
    return run;
}

static void advance(provider *self, uint32_t cycles)
{
    const unsigned before = jobs_under_way(&self->core);
    sabrium_advance(&self->core, cycles);
    if (jobs_under_way(&self->core) != before)
        announce_news(&self->turns);
}

/* A board works by itself, so the sleep on its interrupt takes no turn. A simulator works only within one. */
static void watch_one_step(provider *self)
{
    const bool sleeps = is_board(self);
    end_turn(&self->turns);
    if (sleeps)
        bus_wait(&self->core, BOARD_STEP);
    begin_turn(&self->turns);
    if (sleeps) /* the driver adds up its waits to find a silent queue */
        self->core.queue.cycles_waited += BOARD_STEP;
    advance(self, sleeps ? 0 : SIMULATOR_STEP);
}

static void await(provider *self, const sabrium_ticket *ticket)
{
    while (ticket->result == SABRIUM_PENDING && self->is_watched)
        await_news(&self->turns);
    if (ticket->result != SABRIUM_PENDING)
        return;
    self->is_watched = true;
    while (ticket->result == SABRIUM_PENDING)
        watch_one_step(self);
    self->is_watched = false;
    announce_news(&self->turns);
}

static outcome run_queued(provider *self, const sabrium_job *job)
{
    sabrium_ticket ticket;
    sabrium_submit(&self->core, job, &ticket);
    announce_news(&self->turns); /* that may have ended other jobs, or started the queue */
    await(self, &ticket);
    const uint64_t message_length = FIELD(ticket.descriptor[SABRIUM_DESCRIPTOR_MESSAGE], DESCRIPTOR_MESSAGE_LENGTH);
    return (outcome){.result = ticket.result,
                     .report = ticket.report,
                     .had_long_message = message_length > LONGEST_SHORT_MESSAGE,
                     .was_queued = true,
                     .submitted_at = ticket.submitted_at};
}

outcome run_job(provider *self, const sabrium_job *job)
{
    return self->core.backend.memory.bytes ? run_queued(self, job) : run_directly(&self->core, job);
}
