/* An open UIO device as a back end: its mapped registers and memory, its interrupt and real time. */
#define _GNU_SOURCE
#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#include "../driver/internal.h"
#include "causes.h"
#include "sabrium_queue_map.h"
#include "uio.h"

enum {
    /* The driver adds up its waits to find a timeout, so a wait without an interrupt must last at least its cycles.
     * Linux may have given the core a slower clock than it asked for; this holds down to 10 MHz. */
    SLOWEST_CYCLE_NS = 100,
    LONGEST_SPIN_NS = 10000 /* going to sleep would take longer than this */
};

typedef struct uio_device {
    int descriptor;
    struct stat file;
    pid_t opener;
    void *mapping;
    sabrium_memory memory;
    volatile bool gone; /* once its overlay is removed, an access can hang the processor */
} uio_device;

static volatile uint32_t *word_at(const uio_device *device, uint32_t address)
{
    return (volatile uint32_t *)device->mapping + address % UIO_SPAN / sizeof(uint32_t);
}

static uint32_t read32(void *context, uint32_t address)
{
    const uio_device *device = context;
    return device->gone ? UINT32_MAX : *word_at(device, address);
}

static void write32(void *context, uint32_t address, uint32_t value)
{
    const uio_device *device = context;
    if (!device->gone)
        *word_at(device, address) = value;
}

/* The raw clock, like the core's, is never slewed. */
uint64_t sabrium_uio_nanoseconds_(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC_RAW, &now);
    return (uint64_t)now.tv_sec * 1000000000u + (uint64_t)now.tv_nsec;
}

static uint64_t read_clock(void *context)
{
    (void)context;
    return sabrium_uio_nanoseconds_() / (1000 / UIO_CLOCK_MHZ);
}

static bool is_transient(int error)
{
    return error == EINTR || error == EAGAIN;
}

/* The kernel masks the interrupt each time it fires. It is a level, so one that is high already fires again now. */
static bool unmask_interrupt(const uio_device *device)
{
    const uint32_t unmask = 1;
    return write(device->descriptor, &unmask, sizeof unmask) >= 0 || is_transient(errno);
}

/* Returns whether the interrupt has fired, which may have been for an earlier wait. */
static bool sleep_on_interrupt(uio_device *device, uint64_t limit_ns)
{
    if (!unmask_interrupt(device)) {
        device->gone = true;
        return false;
    }
    struct pollfd watched = {.fd = device->descriptor, .events = POLLIN};
    if (poll(&watched, 1, (int)((limit_ns + NS_PER_MS - 1) / NS_PER_MS)) <= 0)
        return false;
    uint32_t count;
    if (read(device->descriptor, &count, sizeof count) >= 0)
        return true;
    device->gone = !is_transient(errno);
    return false;
}

static bool queue_interrupts(uio_device *device, uint32_t status)
{
    return read32(device, SABRIUM_REG_QUEUE_SETUP) & SABRIUM_QUEUE_SETUP_INTERRUPTS &&
           (status & SABRIUM_QUEUE_STATUS_HUNGRY ||
            FIELD(status, QUEUE_STATUS_COMPLETED) != read32(device, SABRIUM_REG_QUEUE_COLLECTED));
}

static bool interrupt_is_high(uio_device *device)
{
    /* On a core without a job queue, the read would be a misuse. */
    const uint32_t queue_status = device->memory.bytes ? read32(device, SABRIUM_REG_QUEUE_STATUS) : 0;
    if (queue_status & SABRIUM_QUEUE_STATUS_ACTIVE)
        return queue_interrupts(device, queue_status);
    const uint32_t status = read32(device, SABRIUM_REG_STATUS), enabled = read32(device, SABRIUM_REG_INTERRUPT_ENABLE);
    return (status & SABRIUM_STATUS_DONE && enabled & SABRIUM_INTERRUPT_ENABLE_DONE) ||
           (status & SABRIUM_STATUS_HUNGRY && enabled & SABRIUM_INTERRUPT_ENABLE_HUNGRY);
}

/* Neither a signal nor a stale interrupt cuts it short. */
static void wait_for_interrupt(void *context, uint32_t cycles)
{
    uio_device *device = context;
    const uint64_t length = (uint64_t)cycles * SLOWEST_CYCLE_NS, began = sabrium_uio_nanoseconds_();
    for (uint64_t passed = 0; passed < length && !device->gone; passed = sabrium_uio_nanoseconds_() - began)
        if (length > LONGEST_SPIN_NS && sleep_on_interrupt(device, length - passed) && interrupt_is_high(device))
            return;
}

/* A daemon may close all descriptors while the back end is idle, and the number may then be another file's. */
static bool has_its_descriptor(const uio_device *device)
{
    struct stat now;
    return fstat(device->descriptor, &now) == 0 && now.st_dev == device->file.st_dev &&
           now.st_ino == device->file.st_ino;
}

void sabrium_uio_unlock_(const sabrium_backend *backend)
{
    const uio_device *device = backend->context;
    flock(device->descriptor, LOCK_UN);
}

/* The kernel refuses a write once the device is removed, which makes it a safe test. */
bool sabrium_uio_lock_again_(const sabrium_backend *backend)
{
    const uio_device *device = backend->context;
    return device->opener == getpid() && has_its_descriptor(device) &&
           flock(device->descriptor, LOCK_EX | LOCK_NB) == 0 && unmask_interrupt(device);
}

/* Waiters share a record lock, which Linux keeps apart from flock's. Without it they only wait longer. */
void sabrium_uio_show_waiting_(int descriptor, bool is_waiting)
{
    fcntl(descriptor, F_OFD_SETLK, &(struct flock){.l_type = is_waiting ? F_RDLCK : F_UNLCK});
}

bool sabrium_uio_is_awaited_(const sabrium_backend *backend)
{
    const uio_device *device = backend->context;
    struct flock wanted = {.l_type = F_WRLCK};
    return has_its_descriptor(device) && fcntl(device->descriptor, F_OFD_GETLK, &wanted) == 0 &&
           wanted.l_type != F_UNLCK;
}

static void detach(void *context)
{
    uio_device *device = context;
    if (device->memory.bytes)
        munmap(device->memory.bytes, device->memory.size);
    if (device->mapping != MAP_FAILED)
        munmap(device->mapping, UIO_SPAN);
    if (has_its_descriptor(device)) {
        /* A forked child shares the lock. It must neither keep it after its parent has closed, nor take it away. */
        if (device->opener == getpid())
            flock(device->descriptor, LOCK_UN);
        close(device->descriptor);
    }
    free(device);
}

static const char *check(const sabrium_backend *backend, const char *path)
{
    const uio_device *device = backend->context;
    if (device->mapping == MAP_FAILED)
        return sabrium_cause_("cannot map the registers of %s: %s", path, strerror(errno));
    const sabrium_result identified = sabrium_identify_(backend);
    if (identified != SABRIUM_OK)
        return sabrium_cause_("%s: %s; load this release's bitstream", path, sabrium_result_text(identified));
    if (!unmask_interrupt(device))
        return sabrium_cause_("%s has no interrupt (%s); its device-tree node needs one", path, strerror(errno));
    return NULL;
}

/* The registers and the memory are reached by different paths, so even uncached accesses can overtake each other.
 * On ARM, the compiler's own barrier orders them only for other processors, and not for a device. */
static void fence(void)
{
#ifdef __aarch64__
    __asm__ __volatile__("dsb sy" ::: "memory");
#else
    __sync_synchronize();
#endif
}

/* UIO gives map N at an offset of N pages. It maps it uncached, so there is no cache to clean. */
static const char *map_memory(uio_device *device, const char *path, uio_map map)
{
    if (!map.size || !read32(device, SABRIUM_REG_QUEUE_VERSION))
        return NULL;
    void *bytes = mmap(NULL, map.size, PROT_READ | PROT_WRITE, MAP_SHARED, device->descriptor, sysconf(_SC_PAGESIZE));
    if (bytes == MAP_FAILED)
        return sabrium_cause_("cannot map the job queue's memory of %s: %s", path, strerror(errno));
    device->memory = (sabrium_memory){.bytes = bytes, .bus_address = map.address, .size = map.size, .fence = fence};
    return NULL;
}

const char *sabrium_uio_attach_(sabrium_backend *backend, int descriptor, const char *path, uio_map memory)
{
    uio_device *device = malloc(sizeof *device);
    struct stat file;
    if (!device || fstat(descriptor, &file) != 0) {
        const char *cause = sabrium_cause_of_failed_open_(path);
        free(device);
        close(descriptor);
        return cause;
    }
    *device = (uio_device){.descriptor = descriptor, .file = file, .opener = getpid()};
    device->mapping = mmap(NULL, UIO_SPAN, PROT_READ | PROT_WRITE, MAP_SHARED, descriptor, 0);

    sabrium_backend attached = {.context = device, .read32 = read32, .write32 = write32, .wait = wait_for_interrupt,
                                .clock = read_clock, .close = detach};
    const char *cause = check(&attached, path);
    if (!cause)
        cause = map_memory(device, path, memory);
    attached.memory = device->memory;
    if (cause)
        detach(device);
    else
        *backend = attached;
    return cause;
}
