#include <dlfcn.h>
#include <string.h>

#include "sabrium_simulator.h"
#include "simulator.h"

const char *sabrium_open_simulator(sabrium_backend *backend, const char *library, uint32_t seed)
{
    /* The library is never unloaded: both simulators keep process-wide state. */
    void *handle = dlopen(library, RTLD_NOW | RTLD_LOCAL);
    void *symbol = handle ? dlsym(handle, "sabrium_power_up") : NULL;
    if (!symbol) {
        const char *cause = dlerror();
        return cause ? cause : "the library is not a Sabrium simulator";
    }

    sabrium_power_up_function *power_up;
    memcpy(&power_up, &symbol, sizeof power_up); /* ISO C has no cast from an object pointer to a function pointer */
    return power_up(backend, seed) ? NULL : "the simulator could not be started";
}
