/* The system memory of a simulated build with a job queue: an AXI4 slave that moves 64 bits a cycle each way, and
 * answers a burst after 20 cycles. */
#ifndef SABRIUM_BACKENDS_AXI_MEMORY_H
#define SABRIUM_BACKENDS_AXI_MEMORY_H

#include "sabrium.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct axi_burst {
    bool valid;
    uint8_t id, length; /* one less than its beats */
    uint64_t address;
} axi_burst;

/* The core is always ready for a write's response, and writes whole words. */
typedef struct axi_to_memory {
    axi_burst ar, aw;
    bool wvalid, rready;
    uint64_t wdata;
} axi_to_memory;

typedef struct axi_from_memory {
    bool arready, awready, wready, rvalid, rlast, bvalid;
    uint8_t rid, rresp, bid, bresp;
    uint64_t rdata;
} axi_from_memory;

typedef struct axi_memory axi_memory;

/* NULL if memory is short. Release it with free. */
axi_memory *axi_memory_create(void);

sabrium_memory axi_memory_window(axi_memory *memory);

/* Forgets the bursts that are under way, and keeps the contents. */
void axi_memory_reset(axi_memory *memory);

/* Call it before each rising edge. */
axi_from_memory axi_memory_cycle(axi_memory *memory, const axi_to_memory *core);

#ifdef __cplusplus
}
#endif

#endif
