/* What uio_device.c offers to uio_open.c and to the OpenSSL provider. */
#ifndef SABRIUM_BACKENDS_UIO_H
#define SABRIUM_BACKENDS_UIO_H

#include "sabrium.h"

/* These three agree with the block design and the overlay in vivado/. */
#define UIO_NAME "sabrium"
#define UIO_SPAN 0x10000u
#define UIO_CLOCK_MHZ 200u

enum { NS_PER_MS = 1000000 };

uint64_t sabrium_uio_nanoseconds_(void);

/* A device's second map, which is the memory for a job queue. Its size is 0 if there is none. */
typedef struct uio_map {
    uint64_t address;
    size_t size;
} uio_map;

/* Makes a back end of an open and locked device. It takes over the descriptor, and closes it on failure.
 * One thread may be in the back end's `wait` while another reads and writes. */
const char *sabrium_uio_attach_(sabrium_backend *backend, int descriptor, const char *path, uio_map memory);

/* Shows others that this descriptor waits for the lock, or no longer does. */
void sabrium_uio_show_waiting_(int descriptor, bool is_waiting);

/* Whether anyone else waits for the lock. It need not be held. */
bool sabrium_uio_is_awaited_(const sabrium_backend *backend);

/* Lets others have the core, while the back end stays open. Until it is locked again, it may only be closed. */
void sabrium_uio_unlock_(const sabrium_backend *backend);

/* Does not wait. Fails if the core is in use or gone, and the back end must then be closed. */
bool sabrium_uio_lock_again_(const sabrium_backend *backend);

#endif
