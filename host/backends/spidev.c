/* A device of Linux's spidev driver as the bus of the SPI back end. */
#define _GNU_SOURCE
#include <errno.h>
#include <fcntl.h>
#include <linux/spi/spidev.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "../driver/internal.h"
#include "causes.h"
#include "sabrium_spi.h"
#include "sabrium_spidev.h"

enum { DEFAULT_HERTZ = 1000000 };

typedef struct spidev {
    sabrium_spi spi;
    int descriptor;
    pid_t opener;
    uint32_t hertz;
} spidev;

static bool transfer(void *context, uint8_t *bytes, size_t count)
{
    const spidev *device = context;
    /* The kernel copies both ways through buffers of its own. */
    const struct spi_ioc_transfer frame = {.tx_buf = (uintptr_t)bytes, .rx_buf = (uintptr_t)bytes,
                                           .len = (uint32_t)count, .speed_hz = device->hertz, .bits_per_word = 8};
    return ioctl(device->descriptor, SPI_IOC_MESSAGE(1), &frame) == (int)count;
}

static void detach(void *context)
{
    spidev *device = context;
    /* A forked child shares the lock. It must neither keep it after its parent has closed, nor take it away. */
    if (device->opener == getpid())
        flock(device->descriptor, LOCK_UN);
    close(device->descriptor);
    free(device);
}

/* The kernel rounds a length up before it compares it with spidev's bufsiz, and a controller may have a limit too, so
 * this tries lengths. The core refuses a frame of zeros. Returns 0, with errno set, if none goes through. */
static size_t longest_transfer(spidev *device)
{
    for (size_t count = SABRIUM_SPI_LONGEST_TRANSFER; count >= SABRIUM_SPI_SHORTEST_TRANSFER; count--) {
        uint8_t zeros[SABRIUM_SPI_LONGEST_TRANSFER] = {0};
        errno = EIO; /* for a transfer that falls short */
        if (transfer(device, zeros, count))
            return count;
        if (errno != EMSGSIZE)
            break;
    }
    return 0;
}

static const char *attach(sabrium_backend *backend, spidev *device, const char *path)
{
    uint8_t mode;
    if (ioctl(device->descriptor, SPI_IOC_RD_MODE, &mode) != 0)
        return sabrium_cause_("%s is not a spidev device: %s", path, strerror(errno));
    if (flock(device->descriptor, LOCK_EX | LOCK_NB) != 0)
        return sabrium_cause_of_failed_lock_(path);
    mode &= SPI_CS_HIGH; /* mode 0, high bit first; the polarity of the select line is the board's business */
    if (ioctl(device->descriptor, SPI_IOC_WR_MODE, &mode) != 0)
        return sabrium_cause_("cannot put %s in SPI mode 0: %s", path, strerror(errno));

    const sabrium_spi_bus bus = {
        .context = device, .transfer = transfer, .longest_transfer = longest_transfer(device), .close = detach};
    if (!bus.longest_transfer)
        return sabrium_cause_("cannot transfer on %s: %s%s", path, strerror(errno),
                              errno == EMSGSIZE ? "; raise the spidev module's bufsiz" : "");
    sabrium_open_spi(backend, &device->spi, &bus); /* which cannot refuse this bus */
    const sabrium_result identified = sabrium_identify_(backend), failure = backend->recover(backend->context);
    if (failure || identified)
        return sabrium_cause_("%s: %s; check the wiring, and that SCK (%lu Hz) is at most a quarter of its clock",
                              path, sabrium_result_text(failure ? failure : identified),
                              (unsigned long)device->hertz);
    return NULL;
}

/* 0 if the variable holds no such number. */
static uint32_t chosen_hertz(void)
{
    const char *digits = secure_getenv("SABRIUM_SPIDEV_HERTZ");
    if (!digits || !*digits)
        return DEFAULT_HERTZ;
    return strlen(digits) <= 9 && !digits[strspn(digits, "0123456789")] ? (uint32_t)atol(digits) : 0;
}

const char *sabrium_open_spidev(sabrium_backend *backend, const char *path, uint32_t hertz)
{
    /* There is no search: a frame could disturb a chip of another kind. */
    if (!path && (!(path = secure_getenv("SABRIUM_SPIDEV_DEVICE")) || !*path))
        return "no device is named; set SABRIUM_SPIDEV_DEVICE to the core's, such as /dev/spidev0.0";
    if (!hertz && !(hertz = chosen_hertz()))
        return "SABRIUM_SPIDEV_HERTZ must be a number of up to nine digits, and not 0";

    spidev *device = malloc(sizeof *device);
    const int descriptor = device ? open(path, O_RDWR | O_CLOEXEC | O_NOCTTY | O_NONBLOCK) : -1;
    if (descriptor < 0) {
        const char *cause = sabrium_cause_of_failed_open_(path);
        free(device);
        return cause;
    }
    *device = (spidev){.descriptor = descriptor, .opener = getpid(), .hertz = hertz};

    sabrium_backend attached;
    const char *cause = attach(&attached, device, path);
    if (cause)
        detach(device);
    else
        *backend = attached;
    return cause;
}
