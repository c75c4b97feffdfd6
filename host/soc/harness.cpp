// Clocks the system and copies its console, until the firmware finishes or the limit of cycles in argv[1] is reached.
#include <cstdio>
#include <cstdlib>

#include "Vsoc.h"
#include "requests.h"

enum { RESET_CYCLES = 16 };

int main(int argc, char **argv)
{
    if (argc != 2)
        return EXIT_FAILURE;
    const unsigned long long limit = std::strtoull(argv[1], nullptr, 10);
    std::setvbuf(stdout, nullptr, _IOLBF, 0);

    Vsoc soc;
    soc.serial_source_ready = 1;
    for (unsigned long long cycle = 0; cycle < limit; cycle++) {
        soc.reset = cycle < RESET_CYCLES;
        soc.clock = soc.core_clock = 0;
        soc.eval();
        if (!soc.reset && soc.serial_source_valid)
            std::putchar(soc.serial_source_data);
        if (!soc.reset && soc.requests & FINISH)
            return soc.requests & FAIL ? EXIT_FAILURE : EXIT_SUCCESS;
        // Verilator skips what has no clock, and the core is most of the system.
        soc.core_clock = soc.reset || !(soc.requests & STOP_CORE_CLOCK);
        soc.clock = 1;
        soc.eval();
    }
    std::printf("the firmware did not finish in %llu cycles\n", limit);
    return EXIT_FAILURE;
}
