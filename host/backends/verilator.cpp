// The generated Verilog under Verilator.
#include <verilated.h>

#include <exception>
#include <memory>
#include <mutex>

#include "Vsabrium.h"
#include "Vsabrium__Syms.h"
#include "host_port.h"
#include "memory_port.h"
#include "probe.h"
#include "simulator.h"
#include "vault_port.h"
#if VM_TRACE
#include "waveform.h"
#endif

extern "C" {
#pragma GCC visibility push(default)
#include "probe_state.h"
#pragma GCC visibility pop
}

namespace {

constexpr int RESET_CYCLES = 2;

// Verilator's process-wide state is touched when a model is made or destroyed, and not while it runs.
std::mutex lifetime_lock;

class Simulation {
  public:
    Simulation(uint32_t seed, const sabrium_system *surroundings) : system(surroundings)
    {
        context.threads(1);
        context.randReset(2);
        context.randSeed(static_cast<int>(seed % INT32_MAX) + 1); // Verilator takes 0 to mean any seed
        context.traceEverOn(VM_TRACE);
        top = std::make_unique<Vsabrium>(&context);
        reset(RESET_CYCLES);
    }

    ~Simulation()
    {
        Verilated::threadContextp(&context);
#if VM_TRACE
        waveform.reset();
#endif
        top->final();
    }

    void run(bus_master *master)
    {
        Verilated::threadContextp(&context);
        Probe probe(context);
        while (bus_master_busy(master) && !context.gotFinish()) {
            probe.sample();
            HostPort<Vsabrium>::cycle(*top, master);
            cycle();
        }
    }

    void reset(int cycles)
    {
        Verilated::threadContextp(&context);
        HostPort<Vsabrium>::rest(*top);
        top->RST_N = 0;
        for (int i = 0; i < cycles; i++)
            cycle();
        top->RST_N = 1;
    }

    const Vsabrium__Syms &state() const { return *top->rootp->vlSymsp; }

    MemoryPort<Vsabrium> memory;

#if VM_TRACE
    std::unique_ptr<Waveform> waveform;

    bool begin_waveform(int descriptor, const sabrium_probe_signal &trigger)
    {
        Verilated::threadContextp(&context);
        if (const void *found = sabrium_probe_find(&trigger, sizeof(CData)))
            waveform = std::make_unique<Waveform>(*top, descriptor, static_cast<const CData *>(found));
        return waveform != nullptr;
    }
#endif

  private:
    const sabrium_system *system;
    VerilatedContext context;
    std::unique_ptr<Vsabrium> top;

    bool traced_edge()
    {
#if VM_TRACE
        return waveform && waveform->record_edge();
#else
        return false;
#endif
    }

    void cycle()
    {
        memory.cycle(*top);
        VaultPort<Vsabrium>::cycle(*top, system);
        top->CLK = 0;
        top->eval();
        if (!traced_edge()) {
            top->CLK = 1;
            top->eval();
        }
    }
};

void run(void *simulation, bus_master *master)
{
    static_cast<Simulation *>(simulation)->run(master);
}

void destroy(void *simulation)
{
    const std::lock_guard<std::mutex> guard(lifetime_lock);
    delete static_cast<Simulation *>(simulation);
}

Simulation *create(uint32_t seed, const sabrium_system *system)
try {
    const std::lock_guard<std::mutex> guard(lifetime_lock);
    return new Simulation(seed, system);
} catch (const std::exception &) {
    return nullptr;
}

Simulation &behind(void *master)
{
    return *static_cast<Simulation *>(bus_master_simulator(static_cast<bus_master *>(master)));
}

} // namespace

// Only a failed assertion calls $finish. Verilator's own handler would exit the process, with status 0, on a second.
void vl_finish(const char *, int, const char *)
{
    Verilated::threadContextp()->gotFinish(true);
}

const uint8_t *sabrium_probe_state(void *context, size_t *size)
{
    *size = sizeof(Vsabrium__Syms);
    return reinterpret_cast<const uint8_t *>(&behind(context).state());
}

void sabrium_pulse_reset(void *context)
{
    behind(context).reset(1);
}

#if VM_TRACE
bool sabrium_waveform_begin(void *context, int descriptor, const sabrium_probe_signal *trigger)
{
    const std::lock_guard<std::mutex> guard(lifetime_lock);
    return behind(context).begin_waveform(descriptor, *trigger);
}

int sabrium_waveform_flush(void *context)
{
    return behind(context).waveform->flush();
}
#endif

bool sabrium_power_up(sabrium_backend *backend, uint32_t seed, const sabrium_system *system)
{
    Simulation *simulation = create(seed, system);
    return simulation && bus_master_attach(backend, {simulation, run, destroy, simulation->memory.window()});
}
