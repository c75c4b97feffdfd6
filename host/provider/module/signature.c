/* ML-DSA's signing and verification, each in one call. */
#include <string.h>

#include "provider.h"

typedef struct signer {
    provider *provider;
    key *key;
    uint8_t context[SABRIUM_MAX_CONTEXT_SIZE];
    size_t context_length;
    int adds_prefix, takes_mu, is_deterministic;
    bool seed_given;
    uint8_t seed[OPERATION_SEED_SIZE];
} signer;

static signer *new_signer(provider *owner, const char *properties)
{
    (void)properties;
    signer *self = OPENSSL_malloc(sizeof *self);
    if (self)
        *self = (signer){.provider = owner, .adds_prefix = 1};
    return self;
}

static signer *copy_signer(const signer *self)
{
    return OPENSSL_memdup(self, sizeof *self);
}

static void free_signer(signer *self)
{
    OPENSSL_clear_free(self, sizeof *self);
}

static bool take_flag(const OSSL_PARAM parameters[], const char *name, int *flag)
{
    const OSSL_PARAM *parameter = OSSL_PARAM_locate_const(parameters, name);
    return !parameter || OSSL_PARAM_get_int(parameter, flag);
}

static int set_parameters(signer *self, const OSSL_PARAM parameters[])
{
    const OSSL_PARAM *context = OSSL_PARAM_locate_const(parameters, OSSL_SIGNATURE_PARAM_CONTEXT_STRING);
    if (context) {
        if (context->data_type != OSSL_PARAM_OCTET_STRING || context->data_size > sizeof self->context)
            return FAIL(self->provider, BAD_ARGUMENT, "the context must be at most %zu bytes", sizeof self->context);
        self->context_length = context->data ? context->data_size : 0;
        if (context->data)
            memcpy(self->context, context->data, context->data_size);
    }
    return take_flag(parameters, OSSL_SIGNATURE_PARAM_MESSAGE_ENCODING, &self->adds_prefix) &&
           take_flag(parameters, OSSL_SIGNATURE_PARAM_MU, &self->takes_mu) &&
           take_flag(parameters, OSSL_SIGNATURE_PARAM_DETERMINISTIC, &self->is_deterministic) &&
           take_bytes(self->provider, parameters, OSSL_SIGNATURE_PARAM_TEST_ENTROPY, self->seed, sizeof self->seed,
                      &self->seed_given);
}

static const OSSL_PARAM *settable_parameters(void *self, void *owner)
{
    static const OSSL_PARAM types[] = {
        OSSL_PARAM_octet_string(OSSL_SIGNATURE_PARAM_CONTEXT_STRING, NULL, 0),
        OSSL_PARAM_int(OSSL_SIGNATURE_PARAM_MESSAGE_ENCODING, NULL),
        OSSL_PARAM_int(OSSL_SIGNATURE_PARAM_MU, NULL),
        OSSL_PARAM_int(OSSL_SIGNATURE_PARAM_DETERMINISTIC, NULL),
        OSSL_PARAM_octet_string(OSSL_SIGNATURE_PARAM_TEST_ENTROPY, NULL, 0),
        OSSL_PARAM_END,
    };
    (void)self;
    (void)owner;
    return types;
}

static int get_parameters(const signer *self, OSSL_PARAM parameters[])
{
    OSSL_PARAM *id = OSSL_PARAM_locate(parameters, OSSL_SIGNATURE_PARAM_ALGORITHM_ID);
    const scheme *of = self->key ? self->key->scheme : NULL;
    return !id || (of && OSSL_PARAM_set_octet_string(id, of->algorithm_id, of->algorithm_id_size));
}

static const OSSL_PARAM *gettable_parameters(void *self, void *owner)
{
    static const OSSL_PARAM types[] = {OSSL_PARAM_octet_string(OSSL_SIGNATURE_PARAM_ALGORITHM_ID, NULL, 0),
                                       OSSL_PARAM_END};
    (void)self;
    (void)owner;
    return types;
}

/* Without a key, the last one is used again. */
static int begin(signer *self, key *chosen, const OSSL_PARAM parameters[])
{
    if (chosen)
        self->key = chosen;
    self->takes_mu = 0;
    return self->key && set_parameters(self, parameters);
}

static int begin_with_digest(signer *self, const char *digest, key *chosen, const OSSL_PARAM parameters[])
{
    if (digest && *digest)
        return FAIL(self->provider, BAD_ARGUMENT, "ML-DSA signs the message itself, and takes no digest");
    return begin(self, chosen, parameters);
}

/* Adds the message, or mu, to the operands of signing or verification. */
static bool run(const signer *self, operands given, const uint8_t *message, size_t length)
{
    const bool signs = given.sk, is_sealed = self->key->parts.is_sealed;
    if (self->takes_mu) {
        if (length != SABRIUM_MU_SIZE)
            return FAIL(self->provider, BAD_ARGUMENT, "mu must be %d bytes, not %zu", SABRIUM_MU_SIZE, length);
        given.mu = message;
        const operation signing = is_sealed ? SEALED_SIGN_MU : SIGN_MU;
        return run_on_core(self->provider, self->key->scheme, signs ? signing : VERIFY_MU, given);
    }
    /* As in OpenSSL's own, the internal interface ignores a context. */
    given.message = &(sabrium_message){.data = message, .length = length, .is_internal = !self->adds_prefix,
                                       .context = self->context,
                                       .context_length = self->adds_prefix ? self->context_length : 0};
    return run_on_core(self->provider, self->key->scheme, !signs ? VERIFY : is_sealed ? SEALED_SIGN : SIGN, given);
}

static int sign(signer *self, uint8_t *signature, size_t *length, size_t capacity, const uint8_t *message,
                size_t message_length)
{
    const scheme *of = self->key->scheme;
    if (length)
        *length = of->result_size;
    if (!signature)
        return 1;
    if (capacity < of->result_size)
        return FAIL(self->provider, BAD_ARGUMENT, "the signature needs %zu bytes, not %zu", of->result_size, capacity);

    const bool is_sealed = self->key->parts.is_sealed, is_hedged = !self->seed_given && !self->is_deterministic;
    if (is_sealed && !is_hedged)
        return FAIL(self->provider, BAD_ARGUMENT,
                    "a sealed key signs only with the core's own entropy: not deterministically, nor with yours");

    uint8_t drawn[OPERATION_SEED_SIZE] = {0};
    const operands given = {
        .sk = secret_key_of(self->key), .seed = self->seed_given ? self->seed : drawn, .out.signature = signature};
    const bool done = given.sk && (!is_hedged || is_sealed || draw_random(self->provider, drawn, sizeof drawn)) &&
                      run(self, given, message, message_length);
    OPENSSL_cleanse(drawn, sizeof drawn);
    return done;
}

static int verify(signer *self, const uint8_t *signature, size_t length, const uint8_t *message, size_t message_length)
{
    const operands given = {.pk = public_key_of(self->key), .signature = signature, .signature_length = length};
    return given.pk && run(self, given, message, message_length);
}

const OSSL_DISPATCH SIGNATURE_FUNCTIONS[] = {
    DISPATCH(SIGNATURE_NEWCTX, new_signer),
    DISPATCH(SIGNATURE_DUPCTX, copy_signer),
    DISPATCH(SIGNATURE_FREECTX, free_signer),
    DISPATCH(SIGNATURE_SIGN_MESSAGE_INIT, begin),
    DISPATCH(SIGNATURE_SIGN, sign),
    DISPATCH(SIGNATURE_VERIFY_MESSAGE_INIT, begin),
    DISPATCH(SIGNATURE_VERIFY, verify),
    DISPATCH(SIGNATURE_DIGEST_SIGN_INIT, begin_with_digest),
    DISPATCH(SIGNATURE_DIGEST_SIGN, sign),
    DISPATCH(SIGNATURE_DIGEST_VERIFY_INIT, begin_with_digest),
    DISPATCH(SIGNATURE_DIGEST_VERIFY, verify),
    DISPATCH(SIGNATURE_GET_CTX_PARAMS, get_parameters),
    DISPATCH(SIGNATURE_GETTABLE_CTX_PARAMS, gettable_parameters),
    DISPATCH(SIGNATURE_SET_CTX_PARAMS, set_parameters),
    DISPATCH(SIGNATURE_SETTABLE_CTX_PARAMS, settable_parameters),
    OSSL_DISPATCH_END,
};
