/* Stands where the provider expects a simulator, and passes each access to the core that remote_core.py serves on the
 * socket SABRIUM_CORE_SOCKET. So a server's process holds no more of the core than it would of a board's. */
#define _GNU_SOURCE
#include <stdio.h>
#include <stdlib.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

#include "../backends/simulator.h"

enum { READ, WRITE, WAIT, BATCH_LENGTH = 256 };

/* Only a read has an answer, so the others travel with the next. */
typedef struct link_to_core {
    int socket;
    size_t count;
    struct request {
        uint32_t kind, address, value;
    } batch[BATCH_LENGTH];
} link_to_core;

static void add(link_to_core *self, uint32_t kind, uint32_t address, uint32_t value)
{
    self->batch[self->count++] = (struct request){kind, address, value};
    if (kind != READ && self->count < BATCH_LENGTH)
        return;
    if (send(self->socket, self->batch, self->count * sizeof *self->batch, MSG_NOSIGNAL) < 0)
        shutdown(self->socket, SHUT_RDWR); /* so that every read finds the core silent */
    self->count = 0;
}

static uint32_t read32(void *context, uint32_t address)
{
    link_to_core *self = context;
    uint32_t answer;
    add(self, READ, address, 0);
    return recv(self->socket, &answer, sizeof answer, 0) == sizeof answer ? answer : UINT32_MAX;
}

static void write32(void *context, uint32_t address, uint32_t value)
{
    add(context, WRITE, address, value);
}

static void wait_for_interrupt(void *context, uint32_t cycles)
{
    add(context, WAIT, 0, cycles);
}

static void hang_up(void *context)
{
    close(((link_to_core *)context)->socket);
    free(context);
}

bool sabrium_power_up(sabrium_backend *backend, uint32_t seed, const sabrium_system *system)
{
    (void)seed;
    (void)system;
    const char *path = getenv("SABRIUM_CORE_SOCKET");
    link_to_core *self = path ? calloc(1, sizeof *self) : NULL;
    if (!self)
        return false;
    struct sockaddr_un server = {.sun_family = AF_UNIX};
    snprintf(server.sun_path, sizeof server.sun_path, "%s", path);
    self->socket = socket(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0);
    if (connect(self->socket, (struct sockaddr *)&server, sizeof server) != 0) {
        hang_up(self);
        return false;
    }
    *backend = (sabrium_backend){
        .context = self, .read32 = read32, .write32 = write32, .wait = wait_for_interrupt, .close = hang_up};
    return true;
}
