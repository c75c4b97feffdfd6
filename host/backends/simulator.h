/* What every simulator library exports. */
#ifndef SABRIUM_BACKENDS_SIMULATOR_H
#define SABRIUM_BACKENDS_SIMULATOR_H

#include "sabrium_simulator.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Makes a new core, just out of reset, and a back end for it. Returns false if it cannot. */
typedef bool sabrium_power_up_function(sabrium_backend *backend, uint32_t seed, const sabrium_system *system);
__attribute__((visibility("default"))) sabrium_power_up_function sabrium_power_up;

#ifdef __cplusplus
}
#endif

#endif
