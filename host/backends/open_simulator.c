/* Loading a simulator's library. */
#include <dlfcn.h>
#include <string.h>

#include "causes.h"
#include "sabrium_simulator.h"
#include "simulator.h"

const char *sabrium_open_simulator(sabrium_backend *backend, const char *library, uint32_t seed)
{
    return sabrium_open_simulator_in(backend, library, seed, NULL);
}

const char *sabrium_open_simulator_in(sabrium_backend *backend, const char *library, uint32_t seed,
                                      const sabrium_system *system)
{
    static const sabrium_system PLAIN;
    const char *cause = sabrium_cause_not_to_load_(library);
    if (cause)
        return cause;

    /* The library is never unloaded: both simulators keep process-wide state. */
    void *handle = dlopen(library, RTLD_NOW | RTLD_LOCAL);
    void *symbol = handle ? dlsym(handle, "sabrium_power_up") : NULL;
    if (!symbol) {
        cause = dlerror();
        return cause ? cause : "the library is not a Sabrium simulator";
    }

    sabrium_power_up_function *power_up;
    memcpy(&power_up, &symbol, sizeof power_up); /* ISO C has no cast from an object pointer to a function pointer */
    return power_up(backend, seed, system ? system : &PLAIN) ? NULL : "the simulator could not be started";
}
