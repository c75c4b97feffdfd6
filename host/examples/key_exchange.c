/* An ML-KEM-768 key exchange on the core, with the ciphertext signed by ML-DSA-65.
 *
 *     cc key_exchange.c $(pkg-config --cflags --libs sabrium) -o key_exchange
 *     ./key_exchange [SIMULATOR]
 *
 * It runs on the board, unless it is given a simulator's library. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/random.h>

#include <sabrium_schemes.h>
#include <sabrium_simulator.h>
#include <sabrium_uio.h>

static sabrium_core core;

static void fail(const char *step, const char *cause)
{
    fprintf(stderr, "error: %s: %s\n", step, cause);
    sabrium_close(&core);
    exit(EXIT_FAILURE);
}

static void check(const char *step, sabrium_result result)
{
    if (result != SABRIUM_OK)
        fail(step, sabrium_result_text(result));
    printf("%s: %lu cycles\n", step, (unsigned long)sabrium_last_run(&core)->counters.cycles);
}

static int draw(void *context, uint8_t *bytes, size_t count)
{
    (void)context;
    return getentropy(bytes, count);
}

int main(int argc, char **argv)
{
    sabrium_backend backend;
    const char *cause = argc > 1 ? sabrium_open_simulator(&backend, argv[1], 0) : sabrium_open_uio(&backend, NULL);
    if (cause)
        fail("the back end", cause);
    const sabrium_result opened = sabrium_open(&core, &backend);
    if (opened != SABRIUM_OK)
        fail("the core", sabrium_result_text(opened));
    sabrium_set_randomness(&core, draw, NULL);

    static const uint8_t context[] = "example";
    uint8_t ek[SABRIUM_ML_KEM_768_PUBLIC_KEY_SIZE], dk[SABRIUM_ML_KEM_768_SECRET_KEY_SIZE];
    uint8_t pk[SABRIUM_ML_DSA_65_PUBLIC_KEY_SIZE], sk[SABRIUM_ML_DSA_65_SECRET_KEY_SIZE];
    uint8_t ct[SABRIUM_ML_KEM_768_CIPHERTEXT_SIZE], sig[SABRIUM_ML_DSA_65_SIGNATURE_SIZE];
    uint8_t sent[SABRIUM_ML_KEM_768_SHARED_SECRET_SIZE], received[sizeof sent];
    size_t siglen;

    check("identity", sabrium_ml_dsa_65_keypair(&core, pk, sk));
    check("keypair", sabrium_ml_kem_768_keypair(&core, ek, dk));
    check("enc", sabrium_ml_kem_768_enc(&core, ct, sent, ek));
    check("signature", sabrium_ml_dsa_65_signature_ctx(&core, sig, &siglen, ct, sizeof ct, context, 7, sk));
    check("verify", sabrium_ml_dsa_65_verify_ctx(&core, sig, siglen, ct, sizeof ct, context, 7, pk));
    check("dec", sabrium_ml_kem_768_dec(&core, received, ct, dk));

    if (memcmp(sent, received, sizeof sent) != 0)
        fail("the shared secrets", "they differ");
    puts("Both sides hold the same secret.");
    return sabrium_close(&core) == SABRIUM_OK ? EXIT_SUCCESS : EXIT_FAILURE;
}
