/* The back end for a core with an SPI port, through Linux's spidev driver. It has not run on a board. */
#ifndef SABRIUM_SPIDEV_H
#define SABRIUM_SPIDEV_H

#include "sabrium.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Opens a device such as "/dev/spidev0.0", locks it, and checks the core's identity and versions. NULL stands for the
 * device that SABRIUM_SPIDEV_DEVICE names. `hertz` is SCK, at most a quarter of the core's clock; 0 stands for
 * SABRIUM_SPIDEV_HERTZ or, without that variable, 1 MHz.
 * The lock lasts until the back end is closed, and keeps out this process too.
 * Returns NULL on success, or else the cause, which is valid until this thread's next call. */
const char *sabrium_open_spidev(sabrium_backend *backend, const char *device, uint32_t hertz);

#ifdef __cplusplus
}
#endif

#endif
