// Connects a Verilated top's vault, if it has one, to the simulated system.
#ifndef SABRIUM_BACKENDS_VAULT_PORT_H
#define SABRIUM_BACKENDS_VAULT_PORT_H

#include <utility>

#include "vault_pins.h"

template <typename Top, typename = void> struct VaultPort {
    static void cycle(Top &, const sabrium_system *) {}
};

template <typename Top> struct VaultPort<Top, decltype(void(std::declval<Top>().zeroize))> {
    static void cycle(Top &top, const sabrium_system *system)
    {
        const to_vault drive = vault_pins_cycle(system, top.RST_N && top.entropy_ready);
        top.entropy = drive.entropy;
        top.entropy_valid = drive.entropy_is_valid;
        top.device_secret_valid = drive.secret_is_valid;
        top.zeroize = drive.zeroize;
        for (unsigned i = 0; i < sizeof system->device_secret / 4; i++)
            top.device_secret[i] = vault_secret_word(system, i);
    }
};

#endif
