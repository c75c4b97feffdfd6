// Fills a sabrium_probe_log from a Verilator model.
#ifndef SABRIUM_BACKENDS_PROBE_H
#define SABRIUM_BACKENDS_PROBE_H

#include <verilated.h>

#include <vector>

#include "probe_log.h"

// From now on, logs whatever the calling thread simulates. A null pointer ends that.
extern "C" __attribute__((visibility("default"))) void sabrium_probe_attach(sabrium_probe_log *log);

// Where the simulation that this thread is running keeps a register or a RAM, if it does so in `size` bytes.
extern "C" __attribute__((visibility("default"))) const void *sabrium_probe_find(const sabrium_probe_signal *signal,
                                                                                 size_t size);

// Does nothing unless the thread that makes it has a log attached.
class Probe {
  public:
    explicit Probe(const VerilatedContext &context);

    // Call once before each rising edge.
    void sample()
    {
        if (log)
            record();
    }

  private:
    struct Tap {
        const void *data;
        VerilatedVarType type;

        uint32_t read() const;
    };

    sabrium_probe_log *log;
    std::vector<Tap> taps;
    std::vector<uint32_t> values;

    void record();
    void watch();
};

#endif
