// Writes a VCD of the design. Only the traced simulator is built with this.
#ifndef SABRIUM_BACKENDS_WAVEFORM_H
#define SABRIUM_BACKENDS_WAVEFORM_H

#include <unistd.h>
#include <verilated_vcd_c.h>

#include <cerrno>

#include "Vsabrium.h"
#include "probe_log.h"

// Both take the context of a sabrium_backend.
extern "C" {
#pragma GCC visibility push(default)
// From now on, writes the cycles in which the trigger is set. The descriptor must stay open until the back end is
// closed. Returns false if there is no such signal.
bool sabrium_waveform_begin(void *context, int descriptor, const sabrium_probe_signal *trigger);
// Returns the errno of the first write that failed, or 0.
int sabrium_waveform_flush(void *context);
#pragma GCC visibility pop
}

class Waveform {
  public:
    Waveform(Vsabrium &top, int descriptor, const CData *trigger)
        : top(top), trigger(trigger), file(descriptor), vcd(&file)
    {
        top.trace(&vcd, ALL_LEVELS);
        vcd.open("waveform");
    }

    // Takes the place of a rising edge, once the inputs have settled. Returns false if it leaves that to the caller.
    bool record_edge()
    {
        if (!*trigger || file.error)
            return false;
        vcd.dump(time + PERIOD / 2);
        top.CLK = 1;
        top.eval();
        vcd.dump(time += PERIOD);
        return true;
    }

    int flush()
    {
        vcd.flush();
        return file.error;
    }

  private:
    static constexpr int ALL_LEVELS = 99, PERIOD = 10;

    // Verilator's own file ends the process if a write fails.
    struct File : VerilatedVcdFile {
        const int descriptor;
        int error = 0;

        explicit File(int descriptor) : descriptor(descriptor) {}
        bool open(const std::string &) override { return true; }
        void close() override {}

        ssize_t write(const char *data, ssize_t length) override
        {
            const ssize_t written = error ? length : ::write(descriptor, data, length);
            if (written >= 0 || errno == EINTR)
                return written;
            error = errno;
            return length;
        }
    };

    Vsabrium &top;
    const CData *const trigger;
    File file;
    VerilatedVcdC vcd;
    uint64_t time = 0;
};

#endif
