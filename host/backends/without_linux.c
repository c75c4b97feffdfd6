/* Takes the place of spidev.c on a system other than Linux. */
#include "sabrium_spidev.h"

const char *sabrium_open_spidev(sabrium_backend *backend, const char *device, uint32_t hertz)
{
    (void)backend, (void)device, (void)hertz;
    return "only Linux has spidev";
}
