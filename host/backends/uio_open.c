/* Finding a core among Linux's UIO devices, and locking it. */
#define _GNU_SOURCE
#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <time.h>
#include <unistd.h>

#include "causes.h"
#include "sabrium_uio.h"
#include "uio.h"

#define CLASS_FOLDER "%s/sys/class/uio"
#define HOW_TO_LOAD "on the board, load the bitstream and its overlay with load.sh"

static const char *variable(const char *name)
{
    const char *value = secure_getenv(name);
    return value ? value : "";
}

/* The folder that holds sys/ and dev/. */
static const char *root(void)
{
    return variable("SABRIUM_UIO_ROOT");
}

/* The first line of one of a device's files in sysfs, or else an empty string. */
static void read_attribute(const char *entry, const char *attribute, char *line, int capacity)
{
    char path[PATH_MAX];
    const bool fits = snprintf(path, sizeof path, CLASS_FOLDER "/%s/%s", root(), entry, attribute) < PATH_MAX;
    FILE *file = fits ? fopen(path, "re") : NULL;
    if (!file || !fgets(line, capacity, file))
        line[0] = '\0';
    line[strcspn(line, "\n")] = '\0';
    if (file)
        fclose(file);
}

static bool is_core(const char *entry)
{
    char name[64];
    read_attribute(entry, "name", name, sizeof name);
    name[strcspn(name, "@")] = '\0'; /* some kernels add the node's address */
    return strcmp(name, UIO_NAME) == 0;
}

static uint64_t read_number(const char *entry, const char *attribute)
{
    char digits[32];
    read_attribute(entry, attribute, digits, sizeof digits);
    return strtoull(digits, NULL, 16);
}

static uio_map memory_of(const char *entry)
{
    const uint64_t address = read_number(entry, "maps/map1/addr");
    return (uio_map){address, address ? (size_t)read_number(entry, "maps/map1/size") : 0};
}

static void stop_waiting(int descriptor)
{
    if (descriptor >= 0) {
        sabrium_uio_show_waiting_(descriptor, false); /* a forked child may share it */
        close(descriptor);
    }
}

/* If the core is in use, `waiter` gets a descriptor that shows the wait. */
static const char *open_core(sabrium_backend *backend, const char *entry, const char *path, int *waiter)
{
    if (read_number(entry, "maps/map0/size") < UIO_SPAN)
        return sabrium_cause_("%s maps fewer than the core's %#x bytes; check its overlay", path, UIO_SPAN);

    const int descriptor = open(path, O_RDWR | O_CLOEXEC | O_NONBLOCK);
    if (descriptor < 0)
        return sabrium_cause_of_failed_open_(path);
    if (flock(descriptor, LOCK_EX | LOCK_NB) == 0)
        return sabrium_uio_attach_(backend, descriptor, path, memory_of(entry));

    const bool is_in_use = errno == EWOULDBLOCK;
    const char *cause = sabrium_cause_of_failed_lock_(path);
    if (is_in_use) {
        sabrium_uio_show_waiting_(descriptor, true);
        *waiter = descriptor;
    } else {
        close(descriptor);
    }
    return cause;
}

static const char *open_named(sabrium_backend *backend, const char *path, int *waiter)
{
    char target[PATH_MAX]; /* the path may be a link that udev made */
    if (!realpath(path, target))
        return sabrium_cause_of_failed_open_(path);
    /* Even a read can disturb a device of another kind, so its name has to match first. */
    const char *entry = strrchr(target, '/') + 1;
    if (!is_core(entry))
        return sabrium_cause_("%s is not a UIO device named " UIO_NAME, path);
    return open_core(backend, entry, path, waiter);
}

static int lists_core(const struct dirent *entry)
{
    return entry->d_name[0] != '.' && is_core(entry->d_name);
}

static const char *open_first_free(sabrium_backend *backend, int *waiter)
{
    char path[PATH_MAX];
    if (strlen(root()) > sizeof path / 2)
        return "SABRIUM_UIO_ROOT is too long";
    snprintf(path, sizeof path, CLASS_FOLDER, root());
    struct dirent **cores;
    const int count = scandir(path, &cores, lists_core, versionsort);
    if (count < 0)
        return sabrium_cause_("cannot list the UIO devices in %s: %s; " HOW_TO_LOAD, path, strerror(errno));

    const char *cause = sabrium_cause_("no device in %s is named " UIO_NAME "; " HOW_TO_LOAD, path);
    for (int i = 0; i < count; i++) {
        if (i == 0 || *waiter >= 0) {
            stop_waiting(*waiter);
            *waiter = -1;
            snprintf(path, sizeof path, "%s/dev/%s", root(), cores[i]->d_name);
            cause = open_core(backend, cores[i]->d_name, path, waiter);
        }
        free(cores[i]);
    }
    free(cores);
    return cause;
}

const char *sabrium_open_uio_within(sabrium_backend *backend, const char *device, uint32_t milliseconds)
{
    const char *named = device ? device : variable("SABRIUM_UIO_DEVICE");
    const uint64_t deadline = sabrium_uio_nanoseconds_() + (uint64_t)milliseconds * NS_PER_MS;
    for (int waiter = -1;;) {
        const int earlier = waiter;
        waiter = -1;
        const char *cause = device || *named ? open_named(backend, named, &waiter) : open_first_free(backend, &waiter);
        stop_waiting(earlier);
        if (waiter < 0 || sabrium_uio_nanoseconds_() >= deadline) {
            stop_waiting(waiter);
            return cause;
        }
        /* flock has no time limit of its own. */
        nanosleep(&(struct timespec){.tv_nsec = NS_PER_MS}, NULL);
    }
}

const char *sabrium_open_uio(sabrium_backend *backend, const char *device)
{
    return sabrium_open_uio_within(backend, device, 0);
}
