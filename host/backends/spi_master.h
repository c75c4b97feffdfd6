/* The simulators' SPI master. Tests read these declarations from Python, so they stay plain C. */
#ifndef SABRIUM_BACKENDS_SPI_MASTER_H
#define SABRIUM_BACKENDS_SPI_MASTER_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* The bits of bus_master_cycle. */
enum { SPI_MOSI = 1, SPI_SCK = 2, SPI_SELECTED = 4 };
enum { SPI_MISO = 1, SPI_IRQ = 2 };

/* Drives the pins with one byte in each cycle, and replaces it with what the core's showed as that cycle began.
 * `context` is that of a sabrium_backend. Returns false if the simulation has ended. */
bool sabrium_drive_spi_pins(void *context, uint8_t *pins, size_t cycles);

#endif
