/* One transfer is on the bus at a time, as with a processor's accesses to a device. Writes are queued until
 * something depends on them, since entering a simulator can cost more than the cycles of one write. */
#include "axi_master.h"

#include <stdlib.h>

enum {
    QUEUE_LENGTH = 1024,
    TRANSFER_LIMIT = 256 /* cycles without a response, after which the bus counts as dead */
};

typedef struct transfer {
    enum { WRITE, READ, WAIT } kind;
    uint16_t address;
    uint32_t value; /* the data to write, or the cycles to wait */
} transfer;

struct bus_master {
    bus_simulator simulator;
    transfer queue[QUEUE_LENGTH];
    unsigned current, count;
    uint32_t age; /* cycles spent on the current transfer */
    bool address_taken, data_taken;
    uint32_t read_data;
    uint64_t clock;
    bool dead;
};

void *bus_master_simulator(const bus_master *master)
{
    return master->simulator.context;
}

bool bus_master_busy(const bus_master *master)
{
    return master->current < master->count && !master->dead;
}

axi_to_core axi_master_cycle(bus_master *master, axi_from_core core)
{
    axi_to_core drive = {0};
    if (!bus_master_busy(master))
        return drive;

    transfer *now = &master->queue[master->current];
    bool complete = false;
    master->clock++;
    master->age++;
    drive.address = now->address;
    switch (now->kind) {
    case WRITE:
        complete = core.bvalid && master->address_taken && master->data_taken;
        drive.awvalid = !master->address_taken;
        drive.wvalid = !master->data_taken;
        drive.wdata = now->value;
        master->address_taken |= core.awready;
        master->data_taken |= core.wready;
        break;
    case READ:
        complete = core.rvalid && master->address_taken;
        drive.arvalid = !master->address_taken;
        master->address_taken |= core.arready;
        master->read_data = core.rdata;
        break;
    case WAIT:
        complete = core.irq || master->age >= now->value;
        break;
    }

    if (complete) {
        now->value = 0; /* it may be part of a key */
        master->current++;
        master->age = 0;
        master->address_taken = master->data_taken = false;
    } else if (now->kind != WAIT && master->age >= TRANSFER_LIMIT) {
        master->dead = true;
    }
    return drive;
}

uint64_t bus_master_cycle(bus_master *master, uint64_t outputs)
{
    const axi_from_core core = {
        .rdata = (uint32_t)outputs,
        .irq = outputs >> 32 & 1,
        .rvalid = outputs >> 33 & 1,
        .arready = outputs >> 34 & 1,
        .bvalid = outputs >> 35 & 1,
        .wready = outputs >> 36 & 1,
        .awready = outputs >> 37 & 1,
    };
    const axi_to_core drive = axi_master_cycle(master, core);
    const uint64_t valids = (unsigned)(drive.awvalid << 2 | drive.wvalid << 1 | drive.arvalid);
    return (valids << 16 | drive.address) << 32 | drive.wdata;
}

static void flush(bus_master *master)
{
    if (bus_master_busy(master))
        master->simulator.run(master->simulator.context, master);
    if (bus_master_busy(master)) /* the simulation has ended, as on $finish */
        master->dead = true;
    while (master->current < master->count)
        master->queue[master->current++].value = 0;
    master->current = master->count = 0;
}

static void submit(bus_master *master, transfer next)
{
    master->queue[master->count++] = next;
    if (next.kind != WRITE || master->count == QUEUE_LENGTH)
        flush(master);
}

static uint32_t read32(void *context, uint32_t address)
{
    bus_master *master = context;
    submit(master, (transfer){READ, (uint16_t)address, 0});
    return master->dead ? UINT32_MAX : master->read_data;
}

static void write32(void *context, uint32_t address, uint32_t value)
{
    submit(context, (transfer){WRITE, (uint16_t)address, value});
}

static void wait_for_interrupt(void *context, uint32_t cycles)
{
    submit(context, (transfer){WAIT, 0, cycles});
}

static uint64_t read_clock(void *context)
{
    bus_master *master = context;
    flush(master);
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
    *backend = (sabrium_backend){.context = master, .read32 = read32, .write32 = write32, .wait = wait_for_interrupt,
                                 .clock = read_clock, .close = detach, .memory = simulator.memory};
    return true;
}
