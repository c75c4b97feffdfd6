#define _DEFAULT_SOURCE
#include "vault_pins.h"

#include <unistd.h>

static uint32_t word_at(const uint8_t *bytes)
{
    return bytes[0] | (uint32_t)bytes[1] << 8 | (uint32_t)bytes[2] << 16 | (uint32_t)bytes[3] << 24;
}

static int draw(const sabrium_system *system, uint8_t *bytes, size_t count)
{
    return system->draw ? system->draw(system->draw_context, bytes, count) : getentropy(bytes, count);
}

to_vault vault_pins_cycle(const sabrium_system *system, bool entropy_is_wanted)
{
    uint8_t drawn[4] = {0};
    const bool has_entropy = entropy_is_wanted && draw(system, drawn, sizeof drawn) == 0;
    return (to_vault){has_entropy ? word_at(drawn) : 0, has_entropy, !system->withholds_secret, system->zeroizes};
}

uint32_t vault_secret_word(const sabrium_system *system, unsigned index)
{
    return system->withholds_secret ? 0 : word_at(system->device_secret + 4 * index);
}
