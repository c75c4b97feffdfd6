/* A boot loader's check of its firmware, on a processor with no operating system, timer or interrupt. */
#include <sabrium_schemes.h>

/* The base is where the core lies on the bus, mapped as device memory: 0xA0000000 in the ZCU102 design. */
sabrium_result open_core_at(sabrium_core *core, void *base)
{
    sabrium_backend backend;
    sabrium_open_mapped(&backend, base);
    return sabrium_open(core, &backend);
}

bool is_signed(sabrium_core *core, const uint8_t *firmware, size_t size, const uint8_t *signature, const uint8_t *pk)
{
    const size_t length = SABRIUM_ML_DSA_44_SIGNATURE_SIZE;
    return sabrium_ml_dsa_44_verify(core, signature, length, firmware, size, pk) == SABRIUM_OK;
}
