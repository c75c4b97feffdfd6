/* Running a program on the configured core, and logging it. */
#define _POSIX_C_SOURCE 200809L
#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "provider.h"

static const char *const NAMES[] = {
    [KEYGEN] = "keygen",           [PUBKEY] = "pubkey",
    [ENCAPS] = "encaps",           [DECAPS] = "decaps",
    [SIGN] = "sign",               [SIGN_MU] = "sign-mu",
    [VERIFY] = "verify",           [VERIFY_MU] = "verify-mu",
    [SEALED_OPEN] = "sealed-open", [SEALED_DECAPS] = "sealed-decaps",
    [SEALED_SIGN] = "sealed-sign", [SEALED_SIGN_MU] = "sealed-sign-mu"};

static void describe_queuing(char *text, size_t size, const outcome *run)
{
    const sabrium_counters *counted = &run->report.counters;
    const uint64_t collected_at = run->submitted_at + counted->cycles + counted->message_wait + counted->bus_cycles;
    snprintf(text, size, " (core %u, clock %" PRIu64 " to %" PRIu64 ")", run->report.core, run->submitted_at,
             collected_at);
}

/* One short line in append mode is one write, so processes can share a log. */
static bool log_run(const provider *self, const scheme *of, operation which, const outcome *run)
{
    const char *caveat = run->had_long_message ? " (varies with the speed of the bus)" : "";
    char queuing[80] = "";
    if (run->was_queued)
        describe_queuing(queuing, sizeof queuing, run);
    FILE *log = fopen(self->log, "ae");
    if (log) {
        const int printed = fprintf(log, "%s %s %" PRIu32 " cycles%s%s%s\n", of->name, NAMES[which],
                                    run->report.counters.cycles, queuing, caveat, run->report.reason ? " refused" : "");
        if (fclose(log) == 0 && printed > 0)
            return true;
    }
    char cause[128] = "";
    strerror_r(errno, cause, sizeof cause);
    return FAIL(self, BAD_CONFIGURATION, "cannot write to the log %s: %s", self->log, cause);
}

static bool judge(const provider *self, const scheme *of, operation which, const outcome *run)
{
    const sabrium_result result = run->result;
    const sabrium_report *report = &run->report;
    if (result == SABRIUM_JOB_MISSING_FEATURE && needs_vault(&of->programs[which]->image))
        return FAIL(self, CORE_FAILED, "a sealed %s key needs a core with a vault, and this one has none", of->name);
    if (result != SABRIUM_OK && result != SABRIUM_RUN_REFUSED)
        return FAIL(self, CORE_FAILED, "%s %s: %s", of->name, NAMES[which],
                    result == SABRIUM_RUN_FAULT ? sabrium_fault_text(report->fault) : sabrium_result_text(result));
    if (self->log && !log_run(self, of, which, run))
        return false;
    if (result == SABRIUM_RUN_REFUSED && which == SEALED_OPEN)
        return FAIL(self, BAD_KEY, "this sealed %s key does not open: %s", of->name, report->reason);
    if (result == SABRIUM_RUN_REFUSED && which != VERIFY && which != VERIFY_MU)
        return FAIL(self, BAD_KEY, "%s: %s", of->name, report->reason);
    return result == SABRIUM_OK;
}

/* A core with a vault has no job queue, so no other thread comes between the opening and the job. */
static outcome run_sealed(provider *self, const scheme *of, sabrium_job *job, const uint8_t *sealed, outcome *opening)
{
    job->slot_tag = slot_tag_of(&of->sealing, sealed);
    const sabrium_result reached = reach_vault(self);
    const outcome run = reached == SABRIUM_OK ? run_job(self, job) : (outcome){.result = reached};
    if (run.result != SABRIUM_JOB_KEY_NOT_OPEN)
        return run;
    const sabrium_input input = {"sealed", sealed, of->sealing.size, 0};
    *opening = run_job(self, &(sabrium_job){.image = &of->sealing.opener->image, .inputs = &input, .input_count = 1,
                                            .slot_tag = job->slot_tag});
    return opening->result == SABRIUM_OK ? run_job(self, job) : *opening;
}

static bool run_in_turn(provider *self, const scheme *of, operation which, sabrium_job *job, const uint8_t *sealed)
{
    if (!take_core(self))
        return false;
    outcome opening = {.result = SABRIUM_RUN_NOT_STARTED};
    outcome run = needs_vault(job->image) ? run_sealed(self, of, job, sealed, &opening) : run_job(self, job);
    const sabrium_result left = leave_core(self, run.result == SABRIUM_OK || run.result == SABRIUM_RUN_REFUSED);
    if (left != SABRIUM_OK)
        run.result = left;
    return (opening.result == SABRIUM_RUN_NOT_STARTED || judge(self, of, SEALED_OPEN, &opening)) &&
           judge(self, of, which, &run);
}

bool run_on_core(provider *self, const scheme *of, operation which, operands given)
{
    if (!of->programs[which])
        return FAIL(self, BAD_CONFIGURATION, "a sealed %s key needs the provider of a build with a vault; "
                    "install it with --build %s", of->name, sabrium_serving_build_(SABRIUM_FEATURE_VAULT));
    call prepared;
    sabrium_report report;
    const sabrium_result result = sabrium_prepare_call_(&prepared, of->programs[which], &given, &report);
    if (result != SABRIUM_OK) /* it refuses only a signature of the wrong length */
        return result != SABRIUM_RUN_REFUSED &&
               FAIL(self, BAD_ARGUMENT, "%s %s: %s", of->name, NAMES[which], sabrium_result_text(result));

    int cancellation; /* a thread that went now would leave its turn unended, and its job's ticket with the driver */
    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &cancellation);
    begin_turn(&self->turns);
    const bool passed = run_in_turn(self, of, which, &prepared.job, given.sk);
    end_turn(&self->turns);
    pthread_setcancelstate(cancellation, &cancellation);
    for (size_t i = 0; !passed && i < prepared.job.output_count; i++)
        OPENSSL_cleanse(prepared.outputs[i].data, prepared.outputs[i].length);
    return passed;
}
