/* The configured core, which stays open between operations, and the turns that threads and processes take on it.
 *
 * A board's core is locked only while operations are under way. Otherwise it holds programs, and nothing secret
 * outside a vault. */
#define _POSIX_C_SOURCE 200809L
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#include "../../backends/uio.h"
#include "provider.h"
#include "sabrium_uio.h"

enum {
    DEFAULT_WAIT_SECONDS = 10,
    MAX_WAIT_SECONDS = 86400,
    /* A waiter tries the lock once a millisecond, so a busy process gives way only after some of them. */
    SHARE_NS = 5 * NS_PER_MS
};

bool is_board(const provider *self)
{
    return self->backend && strcmp(self->backend, "uio") == 0;
}

static bool open_board(const provider *self, sabrium_backend *backend)
{
    if (self->device_secret)
        return FAIL(self, BAD_CONFIGURATION, "a board has its own device secret, so the backend uio takes none");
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

static bool open_backend(provider *self, sabrium_backend *backend)
{
    if (is_board(self))
        return open_board(self, backend);
    /* dlopen would look for any other name in folders that the configuration does not show. */
    if (!self->backend || self->backend[0] != '/')
        return FAIL(self, BAD_CONFIGURATION,
                    "in the provider's section, set backend to uio or to the absolute path of a simulator");
    const size_t size = sizeof self->system.device_secret;
    if (self->device_secret && from_hex(self->device_secret, self->system.device_secret, size) != (ptrdiff_t)size)
        return FAIL(self, BAD_CONFIGURATION, "device_secret or SABRIUM_DEVICE_SECRET must be %zu hexadecimal digits",
                    2 * size);
    const char *cause = sabrium_open_simulator_in(backend, self->backend, 0, &self->system);
    return !cause || FAIL(self, NO_CORE, "%s", cause);
}

void let_go_of_core(provider *self)
{
    sabrium_release_(&self->core);
    self->is_awaited = false;
}

void let_go_of_board(provider *self)
{
    if (is_board(self))
        let_go_of_core(self);
}

/* If another process has the board's core now, our programs are lost anyway, and another core may be free. */
static bool is_still_usable(const provider *self)
{
    const sabrium_backend *backend = &self->core.backend;
    return backend->read32 && self->opener == getpid() && (!is_board(self) || sabrium_uio_lock_again_(backend));
}

static void begin_share(provider *self)
{
    self->share_ends = sabrium_uio_nanoseconds_() + SHARE_NS;
}

static void look_for_waiters(provider *self)
{
    const bool has_board = is_board(self) && self->core.backend.read32;
    if (has_board && !self->is_awaited && sabrium_uio_nanoseconds_() >= self->share_ends) {
        self->is_awaited = sabrium_uio_is_awaited_(&self->core.backend);
        begin_share(self);
    }
}

/* There is a limit, since the waiter may be stopped, or may be one of many. */
static void give_way(provider *self)
{
    const uint64_t limit = sabrium_uio_nanoseconds_() + SHARE_NS;
    while (sabrium_uio_is_awaited_(&self->core.backend) && sabrium_uio_nanoseconds_() < limit)
        nanosleep(&(struct timespec){.tv_nsec = NS_PER_MS / 4}, NULL);
    self->is_awaited = false;
    begin_share(self);
}

static bool take_for_process(provider *self)
{
    if (self->is_awaited)
        give_way(self);
    if (!is_still_usable(self)) {
        let_go_of_core(self);
        sabrium_backend backend;
        if (!draw_random(self, (uint8_t *)&self->user, sizeof self->user) || !open_backend(self, &backend))
            return false;
        self->core.backend = backend;
        self->opener = getpid();
        begin_share(self);
    }
    const sabrium_result result = sabrium_take_over_(&self->core, self->user);
    if (result == SABRIUM_OK)
        return true;
    let_go_of_core(self);
    return FAIL(self, NO_CORE, "%s", sabrium_result_text(result));
}

/* A full queue would make sabrium_submit wait, and with it every other thread. */
static bool admits_operation(provider *self)
{
    look_for_waiters(self);
    const bool can_join = !self->is_awaited && !self->has_failed && self->operations < self->core.queue.slot_count;
    return !self->is_forking && (!self->operations || can_join);
}

bool take_core(provider *self)
{
    while (!admits_operation(self))
        await_news(&self->turns);
    if (!self->operations && !take_for_process(self))
        return false;
    self->operations++;
    return true;
}

bool take_core_if_ours(provider *self)
{
    if (self->operations || !is_still_usable(self))
        return false;
    if (sabrium_take_over_(&self->core, self->user) != SABRIUM_OK) {
        let_go_of_core(self);
        return false;
    }
    self->operations++;
    return true;
}

sabrium_result leave_core(provider *self, bool ended_well)
{
    self->has_failed |= !ended_well;
    announce_news(&self->turns);
    if (--self->operations)
        return SABRIUM_OK;
    if (self->has_failed || sabrium_hand_over_(&self->core, self->user) != SABRIUM_OK) {
        self->has_failed = self->is_awaited = false;
        return sabrium_close(&self->core);
    }
    if (is_board(self))
        sabrium_uio_unlock_(&self->core.backend);
    return SABRIUM_OK;
}
