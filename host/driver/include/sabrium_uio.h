/* The back end for a core on a board, through Linux's userspace I/O (UIO) driver. */
#ifndef SABRIUM_UIO_H
#define SABRIUM_UIO_H

#include "sabrium.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Opens a device such as "/dev/uio4", locks it, and checks the core's identity and versions. NULL stands for the
 * device that SABRIUM_UIO_DEVICE names or, without that variable, the first Sabrium core that is not in use.
 * The lock lasts until the back end is closed, and keeps out this process too.
 * If the core has a job queue and the device a second map, that becomes the back end's memory.
 * Returns NULL on success, or else the cause, which is valid until this thread's next call. */
const char *sabrium_open_uio(sabrium_backend *backend, const char *device);

/* The same, but tries again for this long while the core is in use. Any other failure returns at once. */
const char *sabrium_open_uio_within(sabrium_backend *backend, const char *device, uint32_t milliseconds);

#ifdef __cplusplus
}
#endif

#endif
