/* The back end for a core with an SPI port, over one callback. Like the driver, it allocates nothing and calls no
 * operating system. docs/hardware/spi.md has the pins and the frames. */
#ifndef SABRIUM_SPI_H
#define SABRIUM_SPI_H

#include "sabrium.h"

#ifdef __cplusplus
extern "C" {
#endif

enum {
    SABRIUM_SPI_CLOCK_RATIO = 4,        /* the core's clock must be at least this many times SCK */
    SABRIUM_SPI_SHORTEST_TRANSFER = 14, /* bytes, for one word */
    SABRIUM_SPI_LONGEST_TRANSFER = 200  /* for 32 words */
};

/* Start it from zero, and set its members by name. Only `transfer` is needed. */
typedef struct sabrium_spi_bus {
    void *context;
    /* Selects the core, sends the bytes in mode 0 with the high bit first, replaces each with the one that came back,
     * and deselects the core. Returns false if it could not. */
    bool (*transfer)(void *context, uint8_t *bytes, size_t count);
    size_t longest_transfer; /* the most bytes that it takes at once; 0 for no limit */

    /* As in sabrium_backend. Without `wait`, the back end reads STATUS until the time has passed. */
    void (*wait)(void *context, uint32_t cycles);
    uint64_t (*clock)(void *context);
    void (*close)(void *context);
} sabrium_spi_bus;

/* Declared here only so that you can allocate it. Its members are private. */
typedef struct sabrium_spi {
    sabrium_spi_bus bus;
    sabrium_result failure;
    uint32_t interrupts, address;
    size_t words;
    uint8_t frame[SABRIUM_SPI_LONGEST_TRANSFER];
} sabrium_spi;

/* Makes a back end for sabrium_open, and makes no transfer yet. `spi` must not move or go until that is closed.
 * Returns NULL on success, or else the cause. */
const char *sabrium_open_spi(sabrium_backend *backend, sabrium_spi *spi, const sabrium_spi_bus *bus);

#ifdef __cplusplus
}
#endif

#endif
