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

struct axi_master {
    axi_simulator simulator;
    transfer queue[QUEUE_LENGTH];
    unsigned current, count;
    uint32_t age; /* cycles spent on the current transfer */
    bool address_taken, data_taken;
    uint32_t read_data;
    uint64_t clock;
    bool dead;
};

void *axi_master_simulator(const axi_master *master)
{
    return master->simulator.context;
}

bool axi_master_busy(const axi_master *master)
{
    return master->current < master->count && !master->dead;
}

axi_to_core axi_master_cycle(axi_master *master, axi_from_core core)
{
    axi_to_core drive = {0};
    if (!axi_master_busy(master))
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

static void flush(axi_master *master)
{
    if (axi_master_busy(master))
        master->simulator.run(master->simulator.context, master);
    if (axi_master_busy(master)) /* the simulation has ended, as on $finish */
        master->dead = true;
    while (master->current < master->count)
        master->queue[master->current++].value = 0;
    master->current = master->count = 0;
}

static void submit(axi_master *master, transfer next)
{
    master->queue[master->count++] = next;
    if (next.kind != WRITE || master->count == QUEUE_LENGTH)
        flush(master);
}

static uint32_t read32(void *context, uint32_t address)
{
    axi_master *master = context;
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
    axi_master *master = context;
    flush(master);
    return master->clock;
}

static void detach(void *context)
{
    axi_master *master = context;
    master->simulator.destroy(master->simulator.context);
    free(master);
}

bool axi_master_attach(sabrium_backend *backend, axi_simulator simulator)
{
    axi_master *master = calloc(1, sizeof *master);
    if (!master) {
        simulator.destroy(simulator.context);
        return false;
    }
    master->simulator = simulator;
    *backend = (sabrium_backend){master, read32, write32, wait_for_interrupt, read_clock, detach, simulator.memory};
    return true;
}
