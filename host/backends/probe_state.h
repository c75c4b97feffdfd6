/* What the security tests ask of the Verilator simulator, beside the bus. They read these declarations from Python,
 * so they stay plain C. `context` is that of a sabrium_backend, with no write pending. */
#ifndef SABRIUM_BACKENDS_PROBE_STATE_H
#define SABRIUM_BACKENDS_PROBE_STATE_H

#include <stddef.h>
#include <stdint.h>

/* The memory in which Verilator keeps every register, RAM and wire of the design. */
const uint8_t *sabrium_probe_state(void *context, size_t *size);

/* Holds RST_N low for one cycle. */
void sabrium_pulse_reset(void *context);

#endif
