// Signals are found by name at run time, so a change of the trace can break a profile but never the simulator.
#include "probe.h"

#include <verilated_sym_props.h>

#include <algorithm>

namespace {

thread_local sabrium_probe_log *attached;

const VerilatedVar *find(const VerilatedContext &context, const sabrium_probe_signal &signal)
{
    const VerilatedScope *scope = context.scopeFind(signal.scope);
    return scope ? scope->varFind(signal.name) : nullptr;
}

} // namespace

void sabrium_probe_attach(sabrium_probe_log *log)
{
    attached = log;
}

const void *sabrium_probe_find(const sabrium_probe_signal *signal, size_t size)
{
    const VerilatedVar *variable = find(*Verilated::threadContextp(), *signal);
    return variable && variable->totalSize() == size ? variable->datap() : nullptr;
}

Probe::Probe(const VerilatedContext &context) : log(attached)
{
    for (size_t i = 0; log && i < log->signal_count; i++) {
        const sabrium_probe_signal &signal = log->signals[i];
        const VerilatedVar *variable = find(context, signal);
        if (variable && variable->totalSize() <= sizeof(uint32_t)) {
            taps.push_back({variable->datap(), variable->vltype()});
        } else {
            log->missing = &signal;
            log = nullptr;
        }
    }
    values.resize(taps.size());
}

uint32_t Probe::Tap::read() const
{
    switch (type) {
    case VLVT_UINT8:
        return *static_cast<const CData *>(data);
    case VLVT_UINT16:
        return *static_cast<const SData *>(data);
    default:
        return *static_cast<const IData *>(data);
    }
}

void Probe::record()
{
    if (log->full || taps.empty() || !taps.front().read())
        return;
    if (log->watcher)
        return watch();
    std::transform(taps.begin(), taps.end(), values.begin(), [](const Tap &tap) { return tap.read(); });

    const size_t width = 1 + values.size();
    uint32_t *next = log->rows + log->length * width;
    uint32_t *last = log->length ? next - width : nullptr;
    if (last && last[0] < UINT32_MAX && std::equal(values.begin(), values.end(), last + 1)) {
        last[0]++;
    } else if (log->length == log->capacity) {
        log->full = true;
    } else {
        next[0] = 1;
        std::copy(values.begin(), values.end(), next + 1);
        log->length++;
    }
}

void Probe::watch()
{
    bool changed = false;
    for (size_t i = 0; i < taps.size(); i++) {
        const uint32_t value = taps[i].read();
        changed |= value != values[i];
        values[i] = value;
    }
    if (changed)
        log->watcher(values.data());
    log->cycles++;
}
