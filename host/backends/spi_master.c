/* The simulated wire under the SPI back end (spi.c), at the fastest SCK that the core takes. */
#include <stdlib.h>
#include <string.h>

#include "bus_master.h"
#include "sabrium_spi.h"

#pragma GCC visibility push(default)
#include "spi_master.h"
#pragma GCC visibility pop

enum {
    BIT = SABRIUM_SPI_CLOCK_RATIO, /* cycles */
    HALF = BIT / 2,
    /* Deselected before a frame; after it selected for half a bit, then deselected until the slave has noticed. */
    MARGINS = HALF + HALF + BIT
};

struct bus_master {
    sabrium_spi spi; /* first, since the back end's context points to it */
    bus_simulator simulator;
    uint8_t *pins; /* NULL while it waits for the interrupt */
    size_t cycles_left;
    uint64_t clock;
    uint8_t frame[8 * BIT * SABRIUM_SPI_LONGEST_TRANSFER + MARGINS];
};

void *bus_master_simulator(const bus_master *master)
{
    return master->simulator.context;
}

bool bus_master_busy(const bus_master *master)
{
    return master->cycles_left > 0;
}

uint64_t bus_master_cycle(bus_master *master, uint64_t outputs)
{
    if (!bus_master_busy(master))
        return 0;
    master->clock++;
    master->cycles_left--;
    if (!master->pins) {
        if (outputs & SPI_IRQ)
            master->cycles_left = 0;
        return 0;
    }
    const uint8_t inputs = *master->pins;
    *master->pins++ = (uint8_t)outputs;
    return inputs;
}

bool sabrium_drive_spi_pins(void *context, uint8_t *pins, size_t cycles)
{
    bus_master *master = context;
    master->pins = pins;
    master->cycles_left = cycles;
    if (cycles)
        master->simulator.run(master->simulator.context, master);
    return !bus_master_busy(master);
}

static bool transfer(void *context, uint8_t *bytes, size_t count)
{
    bus_master *master = context;
    uint8_t *const bits = master->frame + HALF;
    for (size_t bit = 0; bit < 8 * count; bit++) {
        const int low = SPI_SELECTED | (bytes[bit / 8] << bit % 8 & 0x80 ? SPI_MOSI : 0);
        memset(bits + BIT * bit, low, HALF);
        memset(bits + BIT * bit + HALF, low | SPI_SCK, HALF);
    }
    memset(bits + 8 * BIT * count, SPI_SELECTED, HALF);

    const size_t cycles = 8 * BIT * count + MARGINS;
    const bool alive = sabrium_drive_spi_pins(master, master->frame, cycles);
    /* A cycle before SCK rises, since a real SCK can be that much ahead of the core's clock. */
    for (size_t bit = 0; bit < 8 * count; bit++)
        bytes[bit / 8] = (uint8_t)(bytes[bit / 8] << 1 | (bits[BIT * bit + HALF - 1] & SPI_MISO));
    memset(master->frame, 0, cycles);
    return alive;
}

static void wait_for_interrupt(void *context, uint32_t cycles)
{
    sabrium_drive_spi_pins(context, NULL, cycles);
}

static uint64_t read_clock(void *context)
{
    const bus_master *master = context;
    return master->clock;
}

static void detach(void *context)
{
    bus_master *master = context;
    master->simulator.destroy(master->simulator.context);
    free(master);
}

bool bus_master_attach(sabrium_backend *backend, bus_simulator simulator)
{
    bus_master *master = calloc(1, sizeof *master);
    if (!master) {
        simulator.destroy(simulator.context);
        return false;
    }
    master->simulator = simulator;
    const sabrium_spi_bus bus = {
        .context = master, .transfer = transfer, .wait = wait_for_interrupt, .clock = read_clock, .close = detach};
    sabrium_open_spi(backend, &master->spi, &bus); /* which cannot refuse this bus */
    return true;
}
