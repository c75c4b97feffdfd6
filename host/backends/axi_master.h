/* The simulators' AXI4-Lite master. */
#ifndef SABRIUM_BACKENDS_AXI_MASTER_H
#define SABRIUM_BACKENDS_AXI_MASTER_H

#include "bus_master.h"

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

axi_to_core axi_master_cycle(bus_master *master, axi_from_core core);

#ifdef __cplusplus
}
#endif

#endif
