/* Back ends that simulate the core. Unlike the rest of the driver, this needs an operating system with dlopen. */
#ifndef SABRIUM_SIMULATOR_H
#define SABRIUM_SIMULATOR_H

#include "sabrium.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Powers up a new core in a simulator library, such as the Python package builds into its cache. It must be of
 * this release. Under Verilator the seed chooses what registers and memories hold before reset.
 * Returns NULL on success, or else the cause, which is valid until this thread's next call. */
const char *sabrium_open_simulator(sabrium_backend *backend, const char *library, uint32_t seed);

/* What surrounds a simulated core with a vault. Start it from zero, and set its members by name. The core sees them in
 * every cycle, so change them between calls, as a system would its pins. A simulator protects no secret. */
typedef struct sabrium_system {
    uint8_t device_secret[32];
    bool withholds_secret; /* as after boot */
    bool zeroizes;
    /* Fills the bytes and returns 0, or has no entropy in this cycle. NULL takes it from the operating system. */
    int (*draw)(void *context, uint8_t *bytes, size_t count);
    void *draw_context;
} sabrium_system;

/* The same in a system, which must outlive the core. Without one, a vault gets a device secret of zeros. */
const char *sabrium_open_simulator_in(sabrium_backend *backend, const char *library, uint32_t seed,
                                      const sabrium_system *system);

#ifdef __cplusplus
}
#endif

#endif
