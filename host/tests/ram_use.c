/* Prints the size of a core's state, and the most stack that the library uses beside it: ram_use plain|sealed
 * The core is a stand-in that passes every run, so that the back end's own stack does not count. */
#define _GNU_SOURCE
#include <stdio.h>
#include <string.h>
#include <ucontext.h>

#include <sabrium_isa.h>
#include <sabrium_registers.h>
#include <sabrium_schemes.h>
#include <sabrium_vault_map.h>

enum { PAINT = 0xA5 };

static uint32_t bus[0x4000];
static sabrium_core core;
static sabrium_vault vault;
static uint8_t stack[16384], pk[4096], sk[8192], out[8192];
static unsigned failures;

static void write32(void *context, uint32_t address, uint32_t value)
{
    (void)context;
    if (address == SABRIUM_REG_COMMAND)
        bus[SABRIUM_REG_STATUS / 4] = value == SABRIUM_COMMAND_START ? SABRIUM_STATUS_DONE | SABRIUM_STATUS_PASS : 0;
    if (address == SABRIUM_REG_VAULT_COMMAND)
        bus[SABRIUM_REG_STATUS / 4] = value == SABRIUM_VAULT_ORDER_ADMIT ? SABRIUM_STATUS_DONE : 0;
}

static int draw(void *context, uint8_t *bytes, size_t count)
{
    (void)context;
    memset(bytes, 1, count);
    return 0;
}

static void use_the_library(void)
{
    static size_t length;
    failures += sabrium_firesaber_keypair(&core, pk, sk) != SABRIUM_OK;
    failures += sabrium_ml_kem_1024_enc(&core, out + 1, sk, pk) != SABRIUM_OK;
    failures += sabrium_keep_key(&core, sk, SABRIUM_ML_DSA_87_SECRET_KEY_SIZE) != SABRIUM_OK;
    failures += sabrium_ml_dsa_87_signature_ctx(&core, out, &length, pk, 100, pk, 9, sk) != SABRIUM_OK;
    failures += sabrium_ml_dsa_87_verify_ctx(&core, out, length, pk, sizeof pk, pk, 255, pk) != SABRIUM_OK;
    failures += sabrium_close(&core) != SABRIUM_OK;
}

/* The keys for signing and decapsulation are not open yet. */
static void use_sealed_keys(void)
{
    static size_t length;
    failures += sabrium_approve_sealed_programs(&core) != SABRIUM_OK || sabrium_lock_vault(&core) != SABRIUM_OK;
    failures += sabrium_use_vault(&core, &vault) != SABRIUM_OK;
    failures += sabrium_ml_kem_1024_sealed_import(&core, pk, sk, out) != SABRIUM_OK;
    failures += sabrium_ml_dsa_87_sealed_signature_ctx(&core, out, &length, pk, 1000, pk, 9, sk) != SABRIUM_OK;
    failures += sabrium_ml_kem_512_sealed_dec(&core, out + 1, pk, sk) != SABRIUM_OK;
    failures += sabrium_ml_kem_512_sealed_close(&core, sk) != SABRIUM_OK;
}

int main(int count, char **arguments)
{
    const bool seals = count == 2 && strcmp(arguments[1], "sealed") == 0;
    bus[SABRIUM_REG_FEATURES / 4] = SABRIUM_FEATURE_BASE | SABRIUM_FEATURE_STRINGS | SABRIUM_FEATURE_VAULT;
    bus[SABRIUM_REG_IDENTITY / 4] = SABRIUM_IDENTITY_VALUE;
    bus[SABRIUM_REG_VERSION / 4] = 0x10001;
    bus[SABRIUM_REG_MESSAGE_ROOM / 4] = 63;
    sabrium_backend backend;
    sabrium_open_mapped(&backend, bus);
    backend.write32 = write32;
    failures += sabrium_open(&core, &backend) != SABRIUM_OK;
    sabrium_set_randomness(&core, draw, NULL);

    ucontext_t caller, painted;
    getcontext(&painted);
    painted.uc_stack = (stack_t){.ss_sp = memset(stack, PAINT, sizeof stack), .ss_size = sizeof stack};
    painted.uc_link = &caller;
    if (seals) {
        makecontext(&painted, use_sealed_keys, 0);
        swapcontext(&caller, &painted);
    }
    makecontext(&painted, use_the_library, 0);
    swapcontext(&caller, &painted);
    size_t unused = 0;
    while (stack[unused] == PAINT)
        unused++;
    printf("%zu %zu\n", sizeof core + (seals ? sizeof vault : 0), sizeof stack - unused);
    return failures != 0;
}
