/* A spidev device backed by the simulator, for LD_PRELOAD. It stands in for the kernel, so the code under test is the
 * code that ships. The plain file MOCK_SPIDEV_FILE is the device, and gets a line for each transfer.
 *
 * MOCK_SPIDEV_SIMULATOR names the library, MOCK_SPIDEV_BUFSIZ the module's limit, and MOCK_SPIDEV_QUIRK a trouble. */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <errno.h>
#include <linux/spi/spidev.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/stat.h>

#include "sabrium_simulator.h"
#include "sabrium_spi.h"

enum { DMA_ALIGNMENT = 8, FAILING_TRANSFER = 30 };

static uint8_t mode = SPI_MODE_3 | SPI_LSB_FIRST; /* as an earlier user may have left it */

static bool quirk(const char *name)
{
    return strcmp(getenv("MOCK_SPIDEV_QUIRK"), name) == 0;
}

static bool is_the_device(int descriptor)
{
    struct stat opened, named;
    return fstat(descriptor, &opened) == 0 && stat(getenv("MOCK_SPIDEV_FILE"), &named) == 0 &&
           opened.st_dev == named.st_dev && opened.st_ino == named.st_ino;
}

static int fail(int error)
{
    errno = error;
    return -1;
}

static int transfer(int descriptor, const struct spi_ioc_transfer *frame)
{
    static sabrium_backend core;
    static int transfers;
    if ((frame->len + DMA_ALIGNMENT - 1) / DMA_ALIGNMENT * DMA_ALIGNMENT > (unsigned)atoi(getenv("MOCK_SPIDEV_BUFSIZ")))
        return fail(EMSGSIZE);
    if (++transfers == FAILING_TRANSFER && quirk("fails once"))
        return fail(ETIMEDOUT);
    if (!core.context && sabrium_open_simulator(&core, getenv("MOCK_SPIDEV_SIMULATOR"), 0))
        return fail(ENODEV);
    dprintf(descriptor, "%u %u\n", frame->len, frame->speed_hz);

    uint8_t *bytes = memmove((void *)(uintptr_t)frame->rx_buf, (void *)(uintptr_t)frame->tx_buf, frame->len);
    const sabrium_spi_bus *wire = &((sabrium_spi *)core.context)->bus;
    if (quirk("absent") || mode != SPI_MODE_0 || frame->bits_per_word != 8 || frame->cs_change)
        memset(bytes, 0xFF, frame->len);
    else
        wire->transfer(wire->context, bytes, frame->len);
    if (quirk("too fast"))
        bytes[frame->len - 2] ^= 1;
    return (int)frame->len;
}

int ioctl(int descriptor, unsigned long request, ...)
{
    va_list arguments;
    va_start(arguments, request);
    void *argument = va_arg(arguments, void *);
    va_end(arguments);
    if (!is_the_device(descriptor))
        return ((__typeof__(ioctl) *)dlsym(RTLD_NEXT, "ioctl"))(descriptor, request, argument);
    switch (request) {
    case SPI_IOC_RD_MODE: *(uint8_t *)argument = mode; return 0;
    case SPI_IOC_WR_MODE: mode = *(uint8_t *)argument; return 0;
    case SPI_IOC_MESSAGE(1): return transfer(descriptor, argument);
    default: return fail(ENOTTY);
    }
}
