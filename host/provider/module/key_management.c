/* OpenSSL's key management for each scheme: generating, comparing and validating keys. */
#include <string.h>

#include "provider.h"

typedef struct generator {
    provider *provider;
    const scheme *scheme;
    int selection;
    bool seed_given;
    uint8_t seed[MAX_KEY_SEED_SIZE];
} generator;

static int set_generator_parameters(generator *self, const OSSL_PARAM parameters[])
{
    return take_bytes(self->provider, parameters, OSSL_PKEY_PARAM_ML_KEM_SEED, self->seed, self->scheme->seed_size,
                      &self->seed_given);
}

static const OSSL_PARAM *settable_generator_parameters(void *self, void *owner)
{
    static const OSSL_PARAM types[] = {OSSL_PARAM_octet_string(OSSL_PKEY_PARAM_ML_KEM_SEED, NULL, 0), OSSL_PARAM_END};
    (void)self;
    (void)owner;
    return types;
}

static void free_generator(generator *self)
{
    OPENSSL_clear_free(self, sizeof *self);
}

static generator *new_generator(provider *owner, const scheme *of, int selection, const OSSL_PARAM parameters[])
{
    generator *self = OPENSSL_malloc(sizeof *self);
    if (!self)
        return NULL;
    *self = (generator){.provider = owner, .scheme = of, .selection = selection};
    if (set_generator_parameters(self, parameters))
        return self;
    free_generator(self);
    return NULL;
}

static key *generate(generator *self, OSSL_CALLBACK *progress, void *argument)
{
    (void)progress;
    (void)argument;
    key *made = new_key(self->provider, self->scheme);
    if (!made || !(self->selection & OSSL_KEYMGMT_SELECT_KEYPAIR))
        return made; /* a TLS server asks for an empty key */

    const bool seeded = self->seed_given || draw_random(self->provider, self->seed, self->scheme->seed_size);
    memcpy(made->parts.seed, self->seed, sizeof self->seed);
    made->parts.seed_given = true;
    /* A seed gives one key, so that a generator that is used again does not repeat it. */
    OPENSSL_cleanse(self->seed, sizeof self->seed);
    self->seed_given = false;
    if (seeded && secret_key_of(made))
        return made;
    free_key(made);
    return NULL;
}

/* The reference is a decoder's, to its pointer to the key. */
static key *load(key **reference, size_t size)
{
    key *taken = size == sizeof *reference ? *reference : NULL;
    if (taken)
        *reference = NULL;
    return taken;
}

static int has(const key *self, int selection)
{
    return self && (!(selection & OSSL_KEYMGMT_SELECT_PUBLIC_KEY) || has_public(self)) &&
           (!(selection & OSSL_KEYMGMT_SELECT_PRIVATE_KEY) || has_secret(self));
}

static int match(key *one, key *other, int selection)
{
    if (one->scheme != other->scheme)
        return 0;
    if (!(selection & OSSL_KEYMGMT_SELECT_KEYPAIR))
        return 1;
    return public_key_of(one) && public_key_of(other) &&
           memcmp(one->parts.public_key, other->parts.public_key, one->scheme->public_key_size) == 0;
}

/* Any bytes are an ML-DSA public key. ML-KEM's modulus check is a part of its encapsulation. */
static bool public_key_is_valid(key *self)
{
    if (!public_key_of(self))
        return false;
    const uint8_t seed[OPERATION_SEED_SIZE] = {0};
    const operands given = {.pk = self->parts.public_key, .seed = seed};
    return !self->scheme->is_kem || run_on_core(self->provider, self->scheme, ENCAPS, given);
}

static int validate(key *self, int selection, int thoroughness)
{
    (void)thoroughness;
    if (selection & OSSL_KEYMGMT_SELECT_PRIVATE_KEY)
        return secret_key_of(self) != NULL;
    return !(selection & OSSL_KEYMGMT_SELECT_PUBLIC_KEY) || public_key_is_valid(self);
}

/* OpenSSL does not tell a constructor which algorithm it is for, so each scheme needs its own. */
#define DEFINE_KEY_MANAGER(SCHEME)                                                                                     \
    static key *new_key_##SCHEME(provider *owner)                                                                      \
    {                                                                                                                  \
        return new_key(owner, &SCHEME);                                                                                \
    }                                                                                                                  \
    static generator *new_generator_##SCHEME(provider *owner, int selection, const OSSL_PARAM parameters[])            \
    {                                                                                                                  \
        return new_generator(owner, &SCHEME, selection, parameters);                                                   \
    }                                                                                                                  \
    const OSSL_DISPATCH SCHEME##_KEYS[] = {                                                                            \
        DISPATCH(KEYMGMT_NEW, new_key_##SCHEME),                                                                       \
        DISPATCH(KEYMGMT_LOAD, load),                                                                                  \
        DISPATCH(KEYMGMT_FREE, free_key),                                                                              \
        DISPATCH(KEYMGMT_DUP, copy_key),                                                                               \
        DISPATCH(KEYMGMT_HAS, has),                                                                                    \
        DISPATCH(KEYMGMT_MATCH, match),                                                                                \
        DISPATCH(KEYMGMT_VALIDATE, validate),                                                                          \
        DISPATCH(KEYMGMT_IMPORT, import_key),                                                                          \
        DISPATCH(KEYMGMT_IMPORT_TYPES, key_part_types),                                                                \
        DISPATCH(KEYMGMT_EXPORT, export_key),                                                                          \
        DISPATCH(KEYMGMT_EXPORT_TYPES, key_part_types),                                                                \
        DISPATCH(KEYMGMT_GET_PARAMS, get_key_parameters),                                                              \
        DISPATCH(KEYMGMT_GETTABLE_PARAMS, gettable_key_parameters),                                                    \
        DISPATCH(KEYMGMT_SET_PARAMS, set_key_parameters),                                                              \
        DISPATCH(KEYMGMT_SETTABLE_PARAMS, settable_key_parameters),                                                    \
        DISPATCH(KEYMGMT_GEN_INIT, new_generator_##SCHEME),                                                            \
        DISPATCH(KEYMGMT_GEN_SET_PARAMS, set_generator_parameters),                                                    \
        DISPATCH(KEYMGMT_GEN_SETTABLE_PARAMS, settable_generator_parameters),                                          \
        DISPATCH(KEYMGMT_GEN, generate),                                                                               \
        DISPATCH(KEYMGMT_GEN_CLEANUP, free_generator),                                                                 \
        OSSL_DISPATCH_END,                                                                                             \
    }

DEFINE_KEY_MANAGER(ML_KEM_512);
DEFINE_KEY_MANAGER(ML_KEM_768);
DEFINE_KEY_MANAGER(ML_KEM_1024);
DEFINE_KEY_MANAGER(ML_DSA_44);
DEFINE_KEY_MANAGER(ML_DSA_65);
DEFINE_KEY_MANAGER(ML_DSA_87);
