// Evaluates a netlist's cells without delays, and counts each net's toggles. simulation.py writes the tables, and the
// Verilog shell that calls this.
#include <cstdint>
#include <random>
#include <vector>

extern "C" {
#pragma GCC visibility push(default)
void *sabrium_cells_open(const uint32_t *tables, uint32_t seed);
void sabrium_cells_close(void *cells);
void sabrium_cells_settle(void *cells, uint8_t phase, const uint32_t *inputs, uint32_t *outputs);
const uint64_t *sabrium_cells_toggles();
#pragma GCC visibility pop
}

namespace {

// A latch is a gate that also reads its own output. Nets 0 and 1 are the constants.
struct Gate {
    uint32_t output, truth_table[2], inputs[6];
};

struct FlipFlop {
    uint32_t output, clock, data;
};

std::vector<uint64_t> toggles; // of the netlist opened last

template <typename Row> std::vector<Row> take(const uint32_t *&tables)
{
    const Row *rows = reinterpret_cast<const Row *>(tables + 1), *end = rows + tables[0];
    tables = reinterpret_cast<const uint32_t *>(end);
    return {rows, end};
}

class Cells {
  public:
    Cells(const uint32_t *tables, uint32_t seed)
        : values(*tables++), inputs(take<uint32_t>(tables)), outputs(take<uint32_t>(tables)), gates(take<Gate>(tables)),
          flip_flops(take<FlipFlop>(tables)), readers(values.size()), stale(gates.size() / 64 + 1),
          clocks(flip_flops.size(), 1)
    {
        std::mt19937 random(seed);
        for (size_t net = 0; net < values.size(); net++)
            values[net] = (net < 2 ? net : random()) & 1;
        for (uint32_t gate = 0; gate < gates.size(); gate++) {
            mark(gate);
            for (uint32_t net : gates[gate].inputs)
                if (net > 1 && net != gates[gate].output)
                    readers[net].push_back(gate);
        }
        toggles.assign(values.size(), 0);
    }

    // A flip-flop shows what it took only in the next phase, when the RAMs have taken their inputs too.
    void settle(uint8_t new_phase, const uint32_t *given, uint32_t *results)
    {
        if (new_phase != phase) {
            for (const auto &[net, value] : taken)
                set(net, value);
            taken.clear();
        }
        phase = new_phase;
        for (size_t i = 0; i < inputs.size(); i++)
            set(inputs[i], given[i / 32] >> i % 32 & 1);
        evaluate_gates();
        clock_flip_flops();
        for (size_t i = 0; i < outputs.size(); i++)
            results[i / 32] = (i % 32 ? results[i / 32] : 0) | uint32_t{values[outputs[i]]} << i % 32;
    }

  private:
    std::vector<uint8_t> values;
    const std::vector<uint32_t> inputs, outputs;
    const std::vector<Gate> gates; // each after those that drive it
    const std::vector<FlipFlop> flip_flops;
    std::vector<std::vector<uint32_t>> readers;
    std::vector<uint64_t> stale; // a bit for each gate
    std::vector<uint8_t> clocks; // as each flip-flop last saw it
    std::vector<std::pair<uint32_t, uint8_t>> taken;
    uint8_t phase = 0;

    void mark(uint32_t gate) { stale[gate / 64] |= uint64_t{1} << gate % 64; }

    void set(uint32_t net, uint8_t value)
    {
        if (values[net] == value)
            return;
        values[net] = value;
        toggles[net]++;
        for (uint32_t gate : readers[net])
            mark(gate);
    }

    void evaluate_gates()
    {
        for (size_t word = 0; word < stale.size(); word++) {
            while (stale[word]) {
                const Gate &gate = gates[64 * word + static_cast<size_t>(__builtin_ctzll(stale[word]))];
                stale[word] &= stale[word] - 1;
                uint32_t row = 0;
                for (uint32_t i = 0; i < 6; i++)
                    row |= uint32_t{values[gate.inputs[i]]} << i;
                set(gate.output, gate.truth_table[row / 32] >> row % 32 & 1);
            }
        }
    }

    void clock_flip_flops()
    {
        for (size_t i = 0; i < flip_flops.size(); i++) {
            const FlipFlop &flip_flop = flip_flops[i];
            if (values[flip_flop.clock] > clocks[i])
                taken.emplace_back(flip_flop.output, values[flip_flop.data]);
            clocks[i] = values[flip_flop.clock];
        }
    }
};

} // namespace

void *sabrium_cells_open(const uint32_t *tables, uint32_t seed)
{
    return new Cells(tables, seed);
}

void sabrium_cells_close(void *cells)
{
    delete static_cast<Cells *>(cells);
}

void sabrium_cells_settle(void *cells, uint8_t phase, const uint32_t *inputs, uint32_t *outputs)
{
    static_cast<Cells *>(cells)->settle(phase, inputs, outputs);
}

const uint64_t *sabrium_cells_toggles()
{
    return toggles.data();
}
