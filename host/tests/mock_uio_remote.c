/* Stands where mock_uio.c expects a simulator, and passes each call to the one that the test serves on MOCK_UIO_SOCKET.
 * So several processes meet in one core, which outlives them as a board's does. A process that the test hangs up on
 * dies on the spot. */
#define _GNU_SOURCE
#include <stdio.h>
#include <stdlib.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

#include "../backends/simulator.h"

enum { READ, WRITE, WAIT, CLOCK, LOAD, STORE, STATUS_HUNG_UP = 71, BATCH_LENGTH = 1024 };

typedef struct request {
    uint32_t kind, address;
    uint64_t value;
} request;

/* Stores to memory are many, so they travel with the next call of another kind. */
static uint64_t call(uint32_t kind, uint32_t address, uint64_t value)
{
    static request batch[BATCH_LENGTH];
    static size_t count;
    batch[count++] = (request){kind, address, value};
    if (kind == STORE && count < BATCH_LENGTH)
        return 0;

    static int connection;
    static pid_t connected;
    if (connected != getpid()) {
        struct sockaddr_un server = {.sun_family = AF_UNIX};
        snprintf(server.sun_path, sizeof server.sun_path, "%s", getenv("MOCK_UIO_SOCKET"));
        connection = socket(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0);
        if (connect(connection, (struct sockaddr *)&server, sizeof server) != 0)
            _exit(STATUS_HUNG_UP);
        connected = getpid();
    }
    const size_t size = count * sizeof *batch;
    count = 0;
    uint64_t answer;
    if (send(connection, batch, size, MSG_NOSIGNAL) < 0 || recv(connection, &answer, sizeof answer, 0) <= 0)
        _exit(STATUS_HUNG_UP);
    return answer;
}

static uint32_t read32(void *context, uint32_t address)
{
    (void)context;
    return (uint32_t)call(READ, address, 0);
}

static void write32(void *context, uint32_t address, uint32_t value)
{
    (void)context;
    call(WRITE, address, value);
}

static void wait_for_interrupt(void *context, uint32_t cycles)
{
    (void)context;
    call(WAIT, 0, cycles);
}

static uint64_t read_clock(void *context)
{
    (void)context;
    return call(CLOCK, 0, 0);
}

uint64_t access_remote_memory(bool is_store, uint32_t offset, uint64_t value)
{
    return call(is_store ? STORE : LOAD, offset, is_store ? value : 0);
}

bool sabrium_power_up(sabrium_backend *backend, uint32_t seed, const sabrium_system *system)
{
    (void)system;
    (void)seed;
    *backend = (sabrium_backend){NULL, read32, write32, wait_for_interrupt, read_clock, NULL};
    return true;
}
