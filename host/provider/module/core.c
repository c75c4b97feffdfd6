/* Running a program on the configured core.
 *
 * The core is opened for each operation and closed after it. So it holds no secret in between, and a board's one core
 * can serve several processes, forked ones too. */
#define _POSIX_C_SOURCE 200809L
#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "provider.h"
#include "sabrium_simulator.h"
#include "sabrium_uio.h"

enum { DEFAULT_WAIT_SECONDS = 10, MAX_WAIT_SECONDS = 86400 };

static bool open_board(const provider *self, sabrium_backend *backend)
{
    long seconds = DEFAULT_WAIT_SECONDS;
    if (self->wait_seconds) {
        char *end;
        seconds = strtol(self->wait_seconds, &end, 10);
        if (end == self->wait_seconds || *end || seconds < 0 || seconds > MAX_WAIT_SECONDS)
            return FAIL(self, BAD_CONFIGURATION, "wait_seconds must be a whole number from 0 to %d, not \"%s\"",
                        MAX_WAIT_SECONDS, self->wait_seconds);
    }
    const char *cause = sabrium_open_uio_within(backend, self->device, (uint32_t)seconds * 1000);
    return !cause || FAIL(self, NO_CORE, "%s", cause);
}

static bool open_backend(const provider *self, sabrium_backend *backend)
{
    if (self->backend && strcmp(self->backend, "uio") == 0)
        return open_board(self, backend);
    /* dlopen would look for any other name in folders that the configuration does not show. */
    if (!self->backend || self->backend[0] != '/')
        return FAIL(self, BAD_CONFIGURATION,
                    "in the provider's section, set backend to uio or to the absolute path of a simulator");
    const char *cause = sabrium_open_simulator(backend, self->backend, 0);
    return !cause || FAIL(self, NO_CORE, "%s", cause);
}

/* One short line in append mode is one write, so processes can share a log. */
static bool log_run(const provider *self, const scheme *of, operation which, const sabrium_report *report)
{
    FILE *log = fopen(self->log, "ae");
    if (log) {
        const int printed = fprintf(log, "%s %s %" PRIu32 " cycles%s\n", of->name, of->programs[which].name,
                                    report->counters.cycles, report->reason ? " refused" : "");
        if (fclose(log) == 0 && printed > 0)
            return true;
    }
    char cause[128] = "";
    strerror_r(errno, cause, sizeof cause);
    return FAIL(self, BAD_CONFIGURATION, "cannot write to the log %s: %s", self->log, cause);
}

static bool judge(const provider *self, const scheme *of, operation which, sabrium_result result,
                  const sabrium_report *report)
{
    if (result != SABRIUM_OK && result != SABRIUM_RUN_REFUSED)
        return FAIL(self, CORE_FAILED, "%s %s: %s", of->name, of->programs[which].name,
                    result == SABRIUM_RUN_FAULT ? sabrium_fault_text(report->fault) : sabrium_result_text(result));
    if (self->log && !log_run(self, of, which, report))
        return false;
    if (result == SABRIUM_RUN_REFUSED && which != VERIFY && which != VERIFY_MU)
        return FAIL(self, BAD_KEY, "%s: %s", of->name, report->reason);
    return result == SABRIUM_OK;
}

static bool run_in_turn(provider *self, const scheme *of, operation which, const sabrium_job *job)
{
    sabrium_backend backend;
    if (!open_backend(self, &backend))
        return false;
    sabrium_result result = sabrium_open(&self->core, &backend);
    if (result != SABRIUM_OK)
        return FAIL(self, NO_CORE, "%s", sabrium_result_text(result));
    result = sabrium_run(&self->core, job);
    const sabrium_report report = *sabrium_last_run(&self->core);
    const sabrium_result closed = sabrium_close(&self->core);
    return judge(self, of, which, closed == SABRIUM_OK ? result : closed, &report);
}

bool run_on_core(provider *self, const scheme *of, operation which, sabrium_job job)
{
    const program *chosen = &of->programs[which];
    sabrium_image image;
    const sabrium_result parsed = sabrium_image_parse(&image, chosen->image, chosen->size);
    if (parsed != SABRIUM_OK)
        return FAIL(self, CORE_FAILED, "%s: %s", of->name, sabrium_result_text(parsed));
    job.image = &image;

    if (!CRYPTO_THREAD_write_lock(self->turn))
        return false;
    const bool passed = run_in_turn(self, of, which, &job);
    CRYPTO_THREAD_unlock(self->turn);
    for (size_t i = 0; !passed && i < job.output_count; i++)
        OPENSSL_cleanse(job.outputs[i].data, job.outputs[i].length);
    return passed;
}
