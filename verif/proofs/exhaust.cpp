// Gives a generated module every input of one function, at its ports, and compares with the standard's definition.
//
//     exhaust shipped|faulty FUNCTION MODULUS PARAMETER WORD...
//
// The PORT_WORDS words are the lanes' job, or the butterfly's modulus. LANES, COEFFICIENT_BITS and MULTIPLIER_LATENCY
// are the build's.
// It prints how many inputs it checked, or the first wrong one. exhaustion.py builds and runs it.
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <string>

#include "FaultyButterfly.h"
#include "FaultyLanes.h"
#include "ShippedButterfly.h"
#include "ShippedLanes.h"

namespace {

constexpr int Q = 8380417, KEM_Q = 3329, FIELD_BITS = 24, UNCHECKED = -1;
constexpr int STATUS_REFUTED = 3;

struct Operands { int x, f; };
struct Results { int coefficient, field; };
struct Parts { int high, low; };

int mod(int value, int modulus) { return (value % modulus + modulus) % modulus; }
int centred_mod(int value, int alpha) { return value % alpha > alpha / 2 ? value % alpha - alpha : value % alpha; }
int rounded(int numerator, int denominator) { return (2 * numerator + denominator) / (2 * denominator); }

// FIPS 204, algorithms 35, 36 and 40.
Parts power2round(int r)
{
    const int r0 = centred_mod(r, 1 << 13);
    return {(r - r0) / (1 << 13), r0};
}

Parts decompose(int r, int gamma2)
{
    const int r0 = centred_mod(r, 2 * gamma2);
    return r - r0 == Q - 1 ? Parts{0, r0 - 1} : Parts{(r - r0) / (2 * gamma2), r0};
}

int use_hint(int h, int r, int gamma2)
{
    const Parts parts = decompose(r, gamma2);
    return h ? mod(parts.low > 0 ? parts.high + 1 : parts.high - 1, (Q - 1) / (2 * gamma2)) : parts.high;
}

// Saber's rounding from q = 2^13 to p = 2^10, of an integer that is known by its residue.
int saber_round(int x, int prime) { return mod(centred_mod(x, prime) + 4, 1 << 13) / (1 << 3); }

Results stored(Parts parts) { return {mod(parts.low, Q), parts.high}; }

bool differs(int expected, int actual) { return expected != UNCHECKED && expected != actual; }

uint32_t word_of(char **port, size_t word) { return static_cast<uint32_t>(std::strtoul(port[word], nullptr, 10)); }

template <class Port> void put(Port &port, int lane, int bits, int value)
{
    const int word = lane * bits / 32, shift = lane * bits % 32;
    const uint64_t mask = ((uint64_t{1} << bits) - 1) << shift, placed = static_cast<uint64_t>(value) << shift;
    port[word] = static_cast<uint32_t>((port[word] & ~mask) | placed);
    if (mask >> 32)
        port[word + 1] = static_cast<uint32_t>((port[word + 1] & ~(mask >> 32)) | placed >> 32);
}

template <class Port> int get(const Port &port, int lane, int bits)
{
    const int word = lane * bits / 32, shift = lane * bits % 32;
    const uint64_t pair = port[word] | (shift + bits > 32 ? uint64_t{port[word + 1]} << 32 : 0);
    return static_cast<int>(pair >> shift & ((1u << bits) - 1));
}

template <class Module> void tick(Module &module)
{
    module.CLK = 0;
    module.eval();
    module.CLK = 1;
    module.eval();
}

// The inputs pass from lane to lane, so each lane meets all of them, and its neighbours never hold the same one.
template <class Lanes, class Input, class Definition>
int exhaust_lanes(char **port, int count, int field_mask, Input input, Definition definition)
{
    Lanes lanes;
    for (size_t word = 0; word < sizeof lanes.configure_job / sizeof(uint32_t); word++)
        lanes.configure_job[word] = word_of(port, word);
    lanes.EN_wipe = 0;
    lanes.EN_configure = lanes.EN_putOperands = lanes.EN_putFields = 1;
    tick(lanes);
    lanes.EN_configure = 0;

    constexpr int FIELD_DELAY = 1, LATENCY = 3, HISTORY = 32;
    struct { Operands in; Results out; } recent[HISTORY] = {};
    const auto ago = [&](int step, int steps) -> auto & { return recent[(step - steps) & (HISTORY - 1)]; };
    long checked = 0;
    for (int step = 0; step < count + LANES - 1 + LATENCY; step++) {
        const Operands next = input(step % count);
        ago(step, 0) = {next, definition(next)};
        for (int lane = 0; lane < LANES; lane++) {
            put(lanes.putOperands_a, lane, COEFFICIENT_BITS, ago(step, lane).in.x);
            put(lanes.putFields_fields, lane, FIELD_BITS, ago(step, lane + FIELD_DELAY).in.f);
        }
        tick(lanes);
        for (int lane = 0; lane < LANES; lane++) {
            if (step < lane + LATENCY || step >= count + lane + LATENCY)
                continue;
            const auto &[in, out] = ago(step, lane + LATENCY);
            if (!lanes.hasRow || differs(out.field, get(lanes.fields, lane, FIELD_BITS) & field_mask) ||
                differs(out.coefficient, get(lanes.coefficients, lane, COEFFICIENT_BITS))) {
                std::printf("lane %d, x = %d, f = %d\n", lane, in.x, in.f);
                return STATUS_REFUTED;
            }
            checked++;
        }
    }
    std::printf("%ld\n", checked);
    return 0;
}

template <class Butterfly> int exhaust_kem_products(char **port)
{
    constexpr int SIDE_BY_SIDE = 2 << 2, LATENCY = MULTIPLIER_LATENCY, COUNT = KEM_Q * KEM_Q;
    Butterfly butterfly;
    butterfly.EN_step = 1;
    butterfly.step_modulus = word_of(port, 0) | uint64_t{word_of(port, 1)} << 32;
    butterfly.step_mode = SIDE_BY_SIDE;
    long checked = 0;
    for (int step = 0; step < COUNT + LATENCY; step++) {
        butterfly.step_y = static_cast<uint32_t>(step / KEM_Q);
        butterfly.step_w = static_cast<uint32_t>(step % KEM_Q);
        tick(butterfly);
        if (step < LATENCY)
            continue;
        const int y = (step - LATENCY) / KEM_Q, w = (step - LATENCY) % KEM_Q;
        if (static_cast<int>(butterfly.bottom) != y * w % KEM_Q) {
            std::printf("y = %d, w = %d\n", y, w);
            return STATUS_REFUTED;
        }
        checked++;
    }
    std::printf("%ld\n", checked);
    return 0;
}

// The parameter is gamma2 or a width.
template <class Lanes, class Butterfly>
int exhaust(const std::string &function, int prime, int parameter, char **port)
{
    const auto every_x = [](int n) { return Operands{n, 0}; };
    const auto every_f = [](int n) { return Operands{0, n}; };
    const auto run = [&](int count, auto input, auto definition, int field_mask = -1) {
        return exhaust_lanes<Lanes>(port, count, field_mask, input, definition);
    };
    if (function == "reduction-3329")
        return exhaust_kem_products<Butterfly>(port);
    if (function == "round")
        return run(prime, every_x, [=](Operands in) { return Results{UNCHECKED, saber_round(in.x, prime)}; }, 1023);
    if (function == "power2round")
        return run(Q, every_x, [](Operands in) { return stored(power2round(in.x)); });
    if (function == "decompose")
        return run(Q, every_x, [=](Operands in) { return stored(decompose(in.x, parameter)); });
    if (function == "usehint")
        return run(2 * Q, [](int n) { return Operands{n / 2, n % 2}; },
                   [=](Operands in) { return Results{UNCHECKED, use_hint(in.f, in.x, parameter)}; });
    const int power = 1 << parameter;
    if (function == "sign-extension")
        return run(power, every_f, [=](Operands in) {
            return Results{mod(2 * in.f < power ? in.f : in.f - power, prime), UNCHECKED};
        });
    // FIPS 203, equations 4.7 and 4.8. The packer keeps only the low d bits of a field.
    if (function == "compress")
        return run(KEM_Q, every_x,
                   [=](Operands in) { return Results{UNCHECKED, rounded(power * in.x, KEM_Q) % power}; }, power - 1);
    if (function == "decompress")
        return run(power, every_f, [=](Operands in) { return Results{rounded(KEM_Q * in.f, power), UNCHECKED}; });
    return EXIT_FAILURE;
}

} // namespace

int main(int count, char **arguments)
{
    if (count != 5 + PORT_WORDS)
        return EXIT_FAILURE;
    Verilated::randReset(2); // every register starts at random
    Verilated::randSeed(1);
    const auto chosen = std::string(arguments[1]) == "faulty" ? exhaust<FaultyLanes, FaultyButterfly>
                                                              : exhaust<ShippedLanes, ShippedButterfly>;
    return chosen(arguments[2], std::atoi(arguments[3]), std::atoi(arguments[4]), arguments + 5);
}
