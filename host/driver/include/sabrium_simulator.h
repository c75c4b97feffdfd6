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

#ifdef __cplusplus
}
#endif

#endif
