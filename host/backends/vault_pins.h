/* What a simulated system drives on the vault's pins. */
#ifndef SABRIUM_BACKENDS_VAULT_PINS_H
#define SABRIUM_BACKENDS_VAULT_PINS_H

#include "sabrium_simulator.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct to_vault {
    uint32_t entropy;
    bool entropy_is_valid, secret_is_valid, zeroize;
} to_vault;

/* One cycle. It draws entropy only for a vault that takes it in this cycle, so none is lost or kept. */
to_vault vault_pins_cycle(const sabrium_system *system, bool entropy_is_wanted);

/* Bits 32 * index and up of the device secret. */
uint32_t vault_secret_word(const sabrium_system *system, unsigned index);

#ifdef __cplusplus
}
#endif

#endif
