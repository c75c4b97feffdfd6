/* Takes the place of the files that need Linux, so that the library and its simulators build on another Unix. */
#include "causes.h"
#include "sabrium_spidev.h"
#include "sabrium_uio.h"

const char *sabrium_open_uio_within(sabrium_backend *backend, const char *device, uint32_t milliseconds)
{
    (void)backend, (void)device, (void)milliseconds;
    return "only Linux has UIO devices";
}

const char *sabrium_open_uio(sabrium_backend *backend, const char *device)
{
    return sabrium_open_uio_within(backend, device, 0);
}

const char *sabrium_open_spidev(sabrium_backend *backend, const char *device, uint32_t hertz)
{
    (void)backend, (void)device, (void)hertz;
    return "only Linux has spidev";
}

const char *sabrium_cause_not_to_load_(const char *library)
{
    (void)library;
    return NULL;
}
