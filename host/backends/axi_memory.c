/* Bursts are answered in the order of their addresses. A beat outside the memory gets DECERR. */
#include "axi_memory.h"

#include <stdlib.h>

enum { LATENCY = 20, OUTSTANDING = 32, WORDS = (4 << 20) / 8, DECERR = 3 };

/* Where the ZCU102's upper memory starts, so that both halves of the base are used. */
static const uint64_t BUS_ADDRESS = 0x870000000u;

typedef struct pending {
    axi_burst burst;
    uint64_t due;
    uint8_t response;
} pending;

/* Counts of the bursts that have come, that have all their data, and that are answered. */
typedef struct channel {
    pending bursts[OUTSTANDING];
    unsigned accepted, filled, answered;
} channel;

struct axi_memory {
    uint64_t words[WORDS];
    channel reads, writes;
    uint64_t clock;
};

axi_memory *axi_memory_create(void)
{
    return calloc(1, sizeof(axi_memory));
}

sabrium_memory axi_memory_window(axi_memory *memory)
{
    return (sabrium_memory){.bytes = memory->words, .bus_address = BUS_ADDRESS, .size = sizeof memory->words};
}

void axi_memory_reset(axi_memory *memory)
{
    memory->reads = memory->writes = (channel){0};
}

/* NULL if the burst has left the memory. */
static uint64_t *word_of(axi_memory *memory, const axi_burst *burst)
{
    const uint64_t index = (burst->address - BUS_ADDRESS) / 8;
    return index < WORDS ? &memory->words[index] : NULL;
}

/* Returns whether that was its last beat. */
static bool advance(axi_burst *burst)
{
    burst->address += 8;
    return burst->length-- == 0;
}

static bool accept(channel *side, axi_burst burst, uint64_t due)
{
    const bool ready = side->accepted - side->answered < OUTSTANDING;
    if (ready && burst.valid)
        side->bursts[side->accepted++ % OUTSTANDING] = (pending){burst, due, 0};
    return ready;
}

static void send_read_data(axi_memory *memory, bool rready, axi_from_memory *drive)
{
    channel *reads = &memory->reads;
    pending *oldest = &reads->bursts[reads->answered % OUTSTANDING];
    if (reads->answered == reads->accepted || oldest->due > memory->clock)
        return;
    const uint64_t *word = word_of(memory, &oldest->burst);
    drive->rvalid = true;
    drive->rid = oldest->burst.id;
    drive->rdata = word ? *word : 0;
    drive->rresp = word ? 0 : DECERR;
    drive->rlast = oldest->burst.length == 0;
    if (rready && advance(&oldest->burst))
        reads->answered++;
}

static void take_write_data(axi_memory *memory, const axi_to_memory *core, axi_from_memory *drive)
{
    channel *writes = &memory->writes;
    pending *open = &writes->bursts[writes->filled % OUTSTANDING];
    drive->wready = writes->filled != writes->accepted;
    if (!drive->wready || !core->wvalid)
        return;
    uint64_t *word = word_of(memory, &open->burst);
    if (word)
        *word = core->wdata;
    else
        open->response = DECERR;
    if (advance(&open->burst)) {
        open->due = memory->clock + LATENCY;
        writes->filled++;
    }
}

static void send_write_response(axi_memory *memory, axi_from_memory *drive)
{
    channel *writes = &memory->writes;
    const pending *oldest = &writes->bursts[writes->answered % OUTSTANDING];
    if (writes->answered == writes->filled || oldest->due > memory->clock)
        return;
    drive->bvalid = true;
    drive->bid = oldest->burst.id;
    drive->bresp = oldest->response;
    writes->answered++;
}

axi_from_memory axi_memory_cycle(axi_memory *memory, const axi_to_memory *core)
{
    axi_from_memory drive = {0};
    memory->clock++;
    send_read_data(memory, core->rready, &drive);
    send_write_response(memory, &drive);
    take_write_data(memory, core, &drive);
    drive.arready = accept(&memory->reads, core->ar, memory->clock + LATENCY);
    drive.awready = accept(&memory->writes, core->aw, 0);
    return drive;
}
