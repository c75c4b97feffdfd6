/* A read-only log of a few signals of the simulated Verilog. It serves profiles and lockstep, never results.
 * The Python package reads these declarations too, so they stay plain C. */
#ifndef SABRIUM_BACKENDS_PROBE_LOG_H
#define SABRIUM_BACKENDS_PROBE_LOG_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* A signal of at most 32 bits that the simulator was built to expose. */
typedef struct sabrium_probe_signal {
    const char *scope, *name;
} sabrium_probe_signal;

/* Cycles are logged while the first signal is not zero. A row is a number of cycles, then what each signal held in
 * all of them. */
typedef struct sabrium_probe_log {
    const sabrium_probe_signal *signals;
    size_t signal_count;
    uint32_t *rows;
    size_t capacity;

    /* The probe sets these, which start as zero. */
    size_t length;
    bool full; /* later cycles were left out */
    const sabrium_probe_signal *missing;
    uint64_t cycles;

    /* If given, this is called in place of logging, before the rising edge that ends a cycle. It is called at least
     * whenever a signal has changed, and `cycles` then counts the earlier cycles. */
    void (*watcher)(const uint32_t *values);
} sabrium_probe_log;

#endif
