/* A UIO device backed by the simulator, for LD_PRELOAD. It stands in for the kernel and the bus, so the code under
 * test is the code that ships: its mappings have no access rights, and each load or store traps to here. Map 0 is the
 * registers, and map 1 the simulator's memory.
 *
 * Time is the simulator's, at 10 MHz, so no result depends on the machine's load.
 *
 * MOCK_UIO_SIMULATOR names the library, MOCK_UIO_LOG a file for how each poll ended, and MOCK_UIO_QUIRK a trouble. */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <errno.h>
#include <limits.h>
#include <poll.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#include "mock_uio_access.h"
#include "sabrium_simulator.h"

#define REAL(name) ((__typeof__(name) *)dlsym(RTLD_NEXT, #name))

enum { CYCLE_NS = 100, CYCLES_PER_MS = 10000, CYCLES_PER_CLOCK_READING = 16, CYCLES_PER_DISTURBANCE = 100 };
enum { CYCLES_PER_STEP = 512, QUIET_MICROSECONDS = 2000 };

typedef struct mapping {
    char *start;
    size_t size;
} mapping;

/* mock_uio_remote.c has its own. */
typedef uint64_t memory_access(bool is_store, uint32_t offset, uint64_t value);

static sabrium_backend core;
static int device = -1;
static mapping registers, memory;
static memory_access *access_memory;
static bool unmasked, pending, removed;

/* One thread may sleep on the interrupt while another makes accesses. */
static pthread_mutex_t bus = PTHREAD_MUTEX_INITIALIZER;
static _Atomic unsigned accesses;

static void require(bool holds, const char *complaint)
{
    if (!holds) {
        fprintf(stderr, "mock UIO device: %s\n", complaint);
        _exit(70);
    }
}

static bool quirk(const char *name)
{
    const char *chosen = getenv("MOCK_UIO_QUIRK");
    return chosen && strcmp(chosen, name) == 0;
}

static int logged(const char *event, int result, int error)
{
    FILE *log = fopen(getenv("MOCK_UIO_LOG"), "a");
    require(log, "cannot write MOCK_UIO_LOG");
    fprintf(log, "%s\n", event);
    fclose(log);
    errno = error;
    return result;
}

/* Returns the cycles that passed. As in uio_pdrv_genirq, an event masks the interrupt. */
static uint64_t step(uint32_t cycles)
{
    pthread_mutex_lock(&bus);
    const uint64_t began = core.clock(core.context);
    core.wait(core.context, cycles);
    const uint64_t passed = core.clock(core.context) - began;
    const bool irq_is_high = passed < cycles;
    if (irq_is_high && unmasked && !quirk("miswired"))
        pending = true, unmasked = false;
    pthread_mutex_unlock(&bus);
    return passed;
}

/* Runs the core for so many cycles or, if asked, until its irq pin raises an event. A trap is slow beside a real
 * access, so time stands still while another thread makes them. */
static void pass_time(uint64_t cycles, bool until_event)
{
    unsigned seen = accesses;
    for (uint64_t passed = 0; passed < cycles && !(until_event && pending);) {
        passed += step(cycles - passed < CYCLES_PER_STEP ? (uint32_t)(cycles - passed) : CYCLES_PER_STEP);
        while (until_event && seen != accesses) {
            seen = accesses;
            usleep(QUIET_MICROSECONDS);
        }
    }
}

/* A test reloads the bitstream by putting a new file in the device's place. */
static bool is_unlinked(int descriptor)
{
    struct stat file;
    return fstat(descriptor, &file) == 0 && file.st_nlink == 0;
}

static uint64_t access_simulators_memory(bool is_store, uint32_t offset, uint64_t value)
{
    require(offset < core.memory.size, "an access past the simulator's memory");
    uint64_t *word = (uint64_t *)core.memory.bytes + offset / 8;
    return is_store ? *word = value : *word;
}

static void on_memory_access(uint32_t offset, void *machine)
{
    word_access access;
    require(offset % 8 == 0 && take_word_access(machine, &access) && access.bytes == 8,
            "an access to memory that is not one aligned 64-bit word");
    const uint64_t word = access_memory(access.is_store, offset, *access.operand);
    if (!access.is_store)
        *access.operand = word;
}

static void on_register_access(uint32_t address, void *machine)
{
    require(!removed && !is_unlinked(device), "an access after the device was removed, which would hang the processor");
    word_access access;
    require(address % 4 == 0 && take_word_access(machine, &access) && access.bytes == 4,
            "an access that is not one aligned 32-bit word");
    if (access.is_store)
        core.write32(core.context, address, (uint32_t)*access.operand);
    else
        *access.operand = core.read32(core.context, address);
}

static void on_access(int number, siginfo_t *fault, void *machine)
{
    (void)number;
    const size_t address = (size_t)((char *)fault->si_addr - registers.start);
    const size_t offset = (size_t)((char *)fault->si_addr - memory.start);
    require(address < registers.size || offset < memory.size, "a segmentation fault outside the device");
    accesses++;
    pthread_mutex_lock(&bus);
    if (address < registers.size)
        on_register_access((uint32_t)address, machine);
    else
        on_memory_access((uint32_t)offset, machine);
    pthread_mutex_unlock(&bus);
}

static bool is_made_up_device(int descriptor)
{
    char link[64], target[PATH_MAX] = "";
    const char *root = getenv("SABRIUM_UIO_ROOT");
    snprintf(link, sizeof link, "/proc/self/fd/%d", descriptor);
    return root && readlink(link, target, sizeof target - 1) > 0 && strncmp(target, root, strlen(root)) == 0 &&
           strncmp(target + strlen(root), "/dev/uio", strlen("/dev/uio")) == 0;
}

static void power_up(const char *library)
{
    const char *cause = sabrium_open_simulator(&core, library, 0);
    require(!cause, cause);
    memory_access *remote = (memory_access *)dlsym(dlopen(library, RTLD_NOW), "access_remote_memory");
    access_memory = remote ? remote : access_simulators_memory;
}

void *mmap(void *address, size_t length, int rights, int flags, int descriptor, off_t offset)
{
    if (descriptor < 0 || !is_made_up_device(descriptor))
        return REAL(mmap)(address, length, rights, flags, descriptor, offset);
    const bool is_memory = offset == sysconf(_SC_PAGESIZE);
    require((offset == 0 || is_memory) && flags == MAP_SHARED && rights == (PROT_READ | PROT_WRITE),
            "a wrong kind of mapping");
    if (is_memory && quirk("unmappable memory"))
        return errno = EINVAL, MAP_FAILED;
    if (!core.read32)
        power_up(getenv("MOCK_UIO_SIMULATOR"));
    sigaction(SIGSEGV, &(struct sigaction){.sa_sigaction = on_access, .sa_flags = SA_SIGINFO}, NULL);
    device = descriptor;
    removed = false;
    mapping *made = is_memory ? &memory : &registers;
    *made = (mapping){REAL(mmap)(NULL, length, PROT_NONE, flags, descriptor, 0), length};
    return made->start;
}

int munmap(void *address, size_t length)
{
    if (address == registers.start)
        device = -1, registers = (mapping){0};
    if (address == memory.start)
        memory = (mapping){0};
    return REAL(munmap)(address, length);
}

ssize_t write(int descriptor, const void *data, size_t count)
{
    if (descriptor != device || !is_made_up_device(descriptor))
        return REAL(write)(descriptor, data, count);
    require(count == sizeof(uint32_t), "a write that is not of 32 bits");
    removed |= is_unlinked(descriptor);
    if (quirk("no interrupt") || removed)
        return errno = removed ? EINVAL : EIO, -1;
    unmasked = *(const uint32_t *)data != 0;
    return (ssize_t)count;
}

int poll(struct pollfd *watched, nfds_t count, int milliseconds)
{
    if (count != 1 || device < 0 || watched->fd != device)
        return REAL(poll)(watched, count, milliseconds);
    require(milliseconds >= 0, "a sleep without a time limit");
    if (quirk("removed")) {
        removed = true;
        watched->revents = POLLERR;
        return logged("removed", 1, 0);
    }
    const bool disturbed = quirk("signals") || quirk("stale events");
    pass_time(disturbed ? CYCLES_PER_DISTURBANCE : (uint64_t)milliseconds * CYCLES_PER_MS, true);
    const char *event = pending ? "interrupt" : "stale event";
    pending |= quirk("stale events");
    watched->revents = pending ? POLLIN : 0;
    return pending ? logged(event, 1, 0) : disturbed ? logged("signal", -1, EINTR) : logged("timeout", 0, 0);
}

ssize_t read(int descriptor, void *data, size_t count)
{
    static uint32_t events;
    if (descriptor != device)
        return REAL(read)(descriptor, data, count);
    require(count == sizeof events, "a read that is not of 32 bits");
    if (removed || !pending)
        return errno = removed ? EIO : EAGAIN, -1;
    pending = false;
    *(uint32_t *)data = ++events;
    return (ssize_t)count;
}

int clock_gettime(clockid_t clock, struct timespec *time)
{
    if (clock != CLOCK_MONOTONIC_RAW || device < 0)
        return REAL(clock_gettime)(clock, time);
    pass_time(CYCLES_PER_CLOCK_READING, false);
    pthread_mutex_lock(&bus);
    const uint64_t nanoseconds = core.clock(core.context) * CYCLE_NS;
    pthread_mutex_unlock(&bus);
    *time = (struct timespec){(time_t)(nanoseconds / 1000000000), (long)(nanoseconds % 1000000000)};
    return 0;
}
