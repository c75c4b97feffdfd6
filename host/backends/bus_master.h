/* The master through which both simulators are driven, so that both see the same pins in every cycle. A simulator is
 * linked with the one for its build's port: axi_master.c or spi_master.c. */
#ifndef SABRIUM_BACKENDS_BUS_MASTER_H
#define SABRIUM_BACKENDS_BUS_MASTER_H

#include "sabrium.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct bus_master bus_master; /* the context of the back end */

typedef struct bus_simulator {
    void *context;
    /* Runs clock cycles, giving the master a turn before each rising edge, until bus_master_busy is false. */
    void (*run)(void *context, bus_master *master);
    void (*destroy)(void *context);
    sabrium_memory memory; /* zero unless the core has a master of its own */
} bus_simulator;

/* The back end takes over the simulator. Returns false, having destroyed it, if memory is short. */
bool bus_master_attach(sabrium_backend *backend, bus_simulator simulator);

/* The context of the simulator that was attached. */
void *bus_master_simulator(const bus_master *master);

bool bus_master_busy(const bus_master *master);

/* One turn. The bits are those of the structs FromCore and ToCore of the port's harness in bsv/sim. */
uint64_t bus_master_cycle(bus_master *master, uint64_t outputs);

#ifdef __cplusplus
}
#endif

#endif
