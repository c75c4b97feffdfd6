/* The AXI4-Lite master through which both simulators are driven, so that both see the same bus in every cycle. */
#ifndef SABRIUM_BACKENDS_AXI_MASTER_H
#define SABRIUM_BACKENDS_AXI_MASTER_H

#include "sabrium.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct axi_from_core {
    bool awready, wready, bvalid, arready, rvalid, irq;
    uint32_t rdata;
} axi_from_core;

/* The master is always ready for responses, and writes whole words. One address serves both directions. */
typedef struct axi_to_core {
    bool awvalid, wvalid, arvalid;
    uint16_t address;
    uint32_t wdata;
} axi_to_core;

typedef struct axi_master axi_master;

typedef struct axi_simulator {
    void *context;
    /* Runs clock cycles, calling axi_master_cycle before each rising edge, until axi_master_busy is false. */
    void (*run)(void *context, axi_master *master);
    void (*destroy)(void *context);
    sabrium_memory memory; /* zero unless the core has a master of its own */
} axi_simulator;

/* The back end takes over the simulator. Returns false, having destroyed it, if memory is short. */
bool axi_master_attach(sabrium_backend *backend, axi_simulator simulator);

/* The context of the simulator that was attached. */
void *axi_master_simulator(const axi_master *master);

axi_to_core axi_master_cycle(axi_master *master, axi_from_core core);
bool axi_master_busy(const axi_master *master);

#ifdef __cplusplus
}
#endif

#endif
