/* ML-KEM's encapsulation and decapsulation. */
#include "provider.h"

typedef struct kem {
    provider *provider;
    key *key;
    bool seed_given;
    uint8_t seed[OPERATION_SEED_SIZE];
} kem;

static kem *new_kem(provider *owner)
{
    kem *self = OPENSSL_zalloc(sizeof *self);
    if (self)
        self->provider = owner;
    return self;
}

static kem *copy_kem(const kem *self)
{
    return OPENSSL_memdup(self, sizeof *self);
}

static void free_kem(kem *self)
{
    OPENSSL_clear_free(self, sizeof *self);
}

static void forget_seed(kem *self)
{
    OPENSSL_cleanse(self->seed, sizeof self->seed);
    self->seed_given = false;
}

static int set_parameters(kem *self, const OSSL_PARAM parameters[])
{
    return take_bytes(self->provider, parameters, OSSL_KEM_PARAM_IKME, self->seed, sizeof self->seed,
                      &self->seed_given);
}

static const OSSL_PARAM *settable_parameters(void *self, void *owner)
{
    static const OSSL_PARAM types[] = {OSSL_PARAM_octet_string(OSSL_KEM_PARAM_IKME, NULL, 0), OSSL_PARAM_END};
    (void)self;
    (void)owner;
    return types;
}

static int begin(kem *self, key *chosen, const OSSL_PARAM parameters[])
{
    self->key = chosen;
    forget_seed(self);
    return chosen && set_parameters(self, parameters);
}

/* Without a buffer, the caller asks only for the length. Without a length, it vouches for the buffer. */
static bool claim(const kem *self, const char *what, const uint8_t *buffer, size_t *length, size_t needed)
{
    if (buffer && length && *length < needed)
        return FAIL(self->provider, BAD_ARGUMENT, "the %s needs %zu bytes, not %zu", what, needed, *length);
    if (length)
        *length = needed;
    return true;
}

static int encapsulate(kem *self, uint8_t *ciphertext, size_t *ciphertext_length, uint8_t *secret,
                       size_t *secret_length)
{
    const scheme *of = self->key->scheme;
    if (!claim(self, "ciphertext", ciphertext, ciphertext_length, of->result_size) ||
        !claim(self, "shared secret", ciphertext ? secret : NULL, secret_length, SHARED_SECRET_SIZE))
        return 0;
    if (!ciphertext)
        return 1;
    if (!secret)
        return FAIL(self->provider, BAD_ARGUMENT, "there is no buffer for the shared secret");

    const operands given = {
        .pk = public_key_of(self->key), .seed = self->seed, .out = {.ct = ciphertext, .ss = secret}};
    const bool done = given.pk && (self->seed_given || draw_random(self->provider, self->seed, sizeof self->seed)) &&
                      run_on_core(self->provider, of, ENCAPS, given);
    forget_seed(self);
    return done;
}

static int decapsulate(kem *self, uint8_t *secret, size_t *secret_length, const uint8_t *ciphertext, size_t length)
{
    const scheme *of = self->key->scheme;
    if (!claim(self, "shared secret", secret, secret_length, SHARED_SECRET_SIZE))
        return 0;
    if (!secret)
        return 1;
    if (length != of->result_size)
        return FAIL(self->provider, BAD_ARGUMENT, "an %s ciphertext has %zu bytes, not %zu", of->name, of->result_size,
                    length);

    const operands given = {.sk = secret_key_of(self->key), .ct = ciphertext, .out.ss = secret};
    return given.sk && run_on_core(self->provider, of, self->key->parts.is_sealed ? SEALED_DECAPS : DECAPS, given);
}

const OSSL_DISPATCH KEM_FUNCTIONS[] = {
    DISPATCH(KEM_NEWCTX, new_kem),
    DISPATCH(KEM_DUPCTX, copy_kem),
    DISPATCH(KEM_FREECTX, free_kem),
    DISPATCH(KEM_ENCAPSULATE_INIT, begin),
    DISPATCH(KEM_ENCAPSULATE, encapsulate),
    DISPATCH(KEM_DECAPSULATE_INIT, begin),
    DISPATCH(KEM_DECAPSULATE, decapsulate),
    DISPATCH(KEM_SET_CTX_PARAMS, set_parameters),
    DISPATCH(KEM_SETTABLE_CTX_PARAMS, settable_parameters),
    OSSL_DISPATCH_END,
};
