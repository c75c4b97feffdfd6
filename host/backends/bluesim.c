/* The BSV under Bluesim, inside a harness of bsv/sim. SABRIUM_NEW_MODEL names the constructor of the build's model, and
 * SABRIUM_HAS_MASTER says whether it needs a memory. */
#define _POSIX_C_SOURCE 200809L

#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <unistd.h>

#include "axi_memory.h"
#include "bluesim_kernel_api.h"
#include "bus_master.h"
#include "simulator.h"
#include "vault_pins.h"

tModel SABRIUM_NEW_MODEL(void);

typedef struct simulation {
    tSimStateHdl kernel;
    bus_master *master;
    axi_memory *memory;
    uint64_t rdata;
    const sabrium_system *system;
    pid_t process; /* the kernel runs in a thread, which a forked child does not have */
} simulation;

/* Bluesim's allocator is shared by all models and has no lock, so they take turns. */
static pthread_mutex_t turn = PTHREAD_MUTEX_INITIALIZER;
static simulation *current;

/* The harness calls this in every cycle after reset. */
unsigned long long sabrium_bus_cycle(unsigned long long outputs)
{
    const uint64_t inputs = bus_master_cycle(current->master, outputs);
    if (!bus_master_busy(current->master))
        bk_stop_now(current->kernel, 0);
    return inputs;
}

/* QueuedHarness.bsv calls these two likewise, with its structs ToMemory and FromMemory. */
unsigned sabrium_memory_cycle(unsigned outputs, unsigned long long araddr, unsigned long long awaddr,
                              unsigned long long wdata)
{
    const axi_to_memory core = {
        .rready = outputs & 1,
        .wvalid = outputs >> 1 & 1,
        .wdata = wdata,
        .aw = {outputs >> 15 & 1, outputs >> 10 & 31, (uint8_t)(outputs >> 2), awaddr},
        .ar = {outputs >> 29 & 1, outputs >> 24 & 31, (uint8_t)(outputs >> 16), araddr},
    };
    const axi_from_memory drive = axi_memory_cycle(current->memory, &core);
    current->rdata = drive.rdata;
    const int readies = drive.arready << 2 | drive.awready << 1 | drive.wready;
    const int read = drive.rvalid << 8 | drive.rlast << 7 | drive.rid << 2 | drive.rresp;
    return (unsigned)(readies << 17 | read << 8 | drive.bvalid << 7 | drive.bid << 2 | drive.bresp);
}

unsigned long long sabrium_memory_rdata(void)
{
    return current->rdata;
}

/* And VaultedHarness.bsv these, with its struct ToVault. */
unsigned long long sabrium_vault_cycle(unsigned char entropy_is_wanted)
{
    const to_vault drive = vault_pins_cycle(current->system, entropy_is_wanted);
    const unsigned flags = (unsigned)(drive.zeroize << 2 | drive.secret_is_valid << 1 | drive.entropy_is_valid);
    return (uint64_t)flags << 32 | drive.entropy;
}

void sabrium_vault_secret(unsigned *words)
{
    for (unsigned i = 0; i < sizeof current->system->device_secret / 4; i++)
        words[i] = vault_secret_word(current->system, i);
}

static void run(void *context, bus_master *master)
{
    simulation *self = context;
    if (self->process != getpid() || bk_finished(self->kernel))
        return;
    pthread_mutex_lock(&turn);
    self->master = master;
    current = self;
    bk_advance(self->kernel, 0);
    pthread_mutex_unlock(&turn);
}

static void destroy(void *context)
{
    simulation *self = context;
    if (self->process == getpid()) {
        pthread_mutex_lock(&turn);
        bk_shutdown(self->kernel);
        pthread_mutex_unlock(&turn);
    }
    free(self->memory);
    free(self);
}

/* bk_init takes over SIGINT and SIGPIPE, which belong to the program that we are part of. Its thread
 * starts with every signal blocked, so that it receives none of that program's. */
static tSimStateHdl start_kernel(void)
{
    struct sigaction on_interrupt, on_broken_pipe;
    sigset_t all, blocked;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &blocked);
    sigaction(SIGINT, NULL, &on_interrupt);
    sigaction(SIGPIPE, NULL, &on_broken_pipe);

    const tSimStateHdl kernel = bk_init(SABRIUM_NEW_MODEL(), 1);

    sigaction(SIGINT, &on_interrupt, NULL);
    sigaction(SIGPIPE, &on_broken_pipe, NULL);
    pthread_sigmask(SIG_SETMASK, &blocked, NULL);
    return kernel;
}

bool sabrium_power_up(sabrium_backend *backend, uint32_t seed, const sabrium_system *system)
{
    (void)seed; /* Bluesim powers up with a fixed pattern */
    simulation *self = calloc(1, sizeof *self);
    if (!self)
        return false;
    self->process = getpid();
    self->system = system;
    self->memory = SABRIUM_HAS_MASTER ? axi_memory_create() : NULL;
    pthread_mutex_lock(&turn);
    self->kernel = SABRIUM_HAS_MASTER && !self->memory ? NULL : start_kernel();
    pthread_mutex_unlock(&turn);
    if (!self->kernel) {
        free(self->memory);
        free(self);
        return false;
    }
    const sabrium_memory window = self->memory ? axi_memory_window(self->memory) : (sabrium_memory){0};
    return bus_master_attach(backend, (bus_simulator){self, run, destroy, window});
}
