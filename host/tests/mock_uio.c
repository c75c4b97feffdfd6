/* A UIO device backed by the simulator, for LD_PRELOAD. It stands in for the kernel and the bus, so the code under
 * test is the code that ships: its mapping has no access rights, and each load or store traps to here.
 *
 * Time is the simulator's, at 10 MHz, so no result depends on the machine's load.
 *
 * MOCK_UIO_SIMULATOR names the library, MOCK_UIO_LOG a file for how each poll ended, and MOCK_UIO_QUIRK a trouble. */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <errno.h>
#include <limits.h>
#include <poll.h>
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

static sabrium_backend core;
static int device = -1;
static char *window;
static size_t window_size;
static bool unmasked, pending, removed;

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

/* Runs the core for so many cycles or, if asked, until its irq pin raises an event. As in uio_pdrv_genirq, an event
 * masks the interrupt. */
static void pass_time(uint64_t cycles, bool until_event)
{
    const uint64_t end = core.clock(core.context) + cycles;
    for (uint64_t now; (now = core.clock(core.context)) < end && !(until_event && pending);) {
        core.wait(core.context, (uint32_t)(end - now));
        const bool irq_is_high = core.clock(core.context) < end;
        if (irq_is_high && unmasked && !quirk("miswired"))
            pending = true, unmasked = false;
    }
}

/* A test reloads the bitstream by putting a new file in the device's place. */
static bool is_unlinked(int descriptor)
{
    struct stat file;
    return fstat(descriptor, &file) == 0 && file.st_nlink == 0;
}

static void on_access(int number, siginfo_t *fault, void *machine)
{
    (void)number;
    const size_t address = (size_t)((char *)fault->si_addr - window);
    require(address < window_size, "a segmentation fault outside the device");
    require(!removed && !is_unlinked(device), "an access after the device was removed, which would hang the processor");
    word_access access;
    require(address % 4 == 0 && take_word_access(machine, &access), "an access that is not one aligned 32-bit word");
    if (access.is_store)
        core.write32(core.context, (uint32_t)address, (uint32_t)*access.operand);
    else
        *access.operand = core.read32(core.context, (uint32_t)address);
}

static bool is_made_up_device(int descriptor)
{
    char link[64], target[PATH_MAX] = "";
    const char *root = getenv("SABRIUM_UIO_ROOT");
    snprintf(link, sizeof link, "/proc/self/fd/%d", descriptor);
    return root && readlink(link, target, sizeof target - 1) > 0 && strncmp(target, root, strlen(root)) == 0 &&
           strncmp(target + strlen(root), "/dev/uio", strlen("/dev/uio")) == 0;
}

void *mmap(void *address, size_t length, int rights, int flags, int descriptor, off_t offset)
{
    if (descriptor < 0 || !is_made_up_device(descriptor))
        return REAL(mmap)(address, length, rights, flags, descriptor, offset);
    require(offset == 0 && flags == MAP_SHARED && rights == (PROT_READ | PROT_WRITE), "a wrong kind of mapping");
    if (!core.read32) {
        const char *cause = sabrium_open_simulator(&core, getenv("MOCK_UIO_SIMULATOR"), 0);
        require(!cause, cause);
    }
    sigaction(SIGSEGV, &(struct sigaction){.sa_sigaction = on_access, .sa_flags = SA_SIGINFO}, NULL);
    device = descriptor;
    removed = false;
    window_size = length;
    return window = REAL(mmap)(NULL, length, PROT_NONE, flags, descriptor, 0);
}

int munmap(void *address, size_t length)
{
    if (address == window)
        device = -1, window_size = 0;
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
    const uint64_t nanoseconds = core.clock(core.context) * CYCLE_NS;
    *time = (struct timespec){(time_t)(nanoseconds / 1000000000), (long)(nanoseconds % 1000000000)};
    return 0;
}
