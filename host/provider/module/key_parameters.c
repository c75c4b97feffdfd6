/* A key's parts and properties, as OpenSSL's parameters. */
#include <string.h>

#include "provider.h"

#define SEED_PARAMETER OSSL_PKEY_PARAM_ML_KEM_SEED /* ML-DSA's has the same name */
#define CATEGORY_PARAMETER "security-category"     /* OpenSSL 3.5 has no macro for it */
#define BYTES(name) OSSL_PARAM_octet_string(name, NULL, 0)
#define KEY_PARTS BYTES(OSSL_PKEY_PARAM_PUB_KEY), BYTES(OSSL_PKEY_PARAM_PRIV_KEY), BYTES(SEED_PARAMETER)

/* Other threads may be using a key that has parts, so those never change. */
static bool require_empty(const key *self)
{
    return !has_public(self) || FAIL(self->provider, BAD_ARGUMENT, "an %s key cannot be changed", self->scheme->name);
}

static bool require_readable(const key *self)
{
    return !self->parts.is_sealed ||
           FAIL(self->provider, BAD_KEY, "this %s key is sealed, so it cannot leave the core", self->scheme->name);
}

static bool take_public_key(key *self, const OSSL_PARAM parameters[], const char *name)
{
    return take_bytes(self->provider, parameters, name, self->parts.public_key, self->scheme->public_key_size,
                      &self->parts.public_key_given);
}

static bool take_secrets(key *self, const OSSL_PARAM parameters[])
{
    struct key_parts *parts = &self->parts;
    return take_bytes(self->provider, parameters, OSSL_PKEY_PARAM_PRIV_KEY, parts->secret_key,
                      self->scheme->secret_key_size, &parts->secret_key_given) &&
           take_bytes(self->provider, parameters, SEED_PARAMETER, parts->seed, self->scheme->seed_size,
                      &parts->seed_given);
}

int import_key(key *self, int selection, const OSSL_PARAM parameters[])
{
    if (!self || !(selection & OSSL_KEYMGMT_SELECT_KEYPAIR) || !require_empty(self))
        return 0;
    if (take_public_key(self, parameters, OSSL_PKEY_PARAM_PUB_KEY) &&
        (!(selection & OSSL_KEYMGMT_SELECT_PRIVATE_KEY) || take_secrets(self, parameters)))
        return has_public(self) || FAIL(self->provider, BAD_KEY, "no part of an %s key was given", self->scheme->name);
    OPENSSL_cleanse(&self->parts, sizeof self->parts);
    return 0;
}

int export_key(key *self, int selection, OSSL_CALLBACK *callback, void *argument)
{
    if (!self || !(selection & OSSL_KEYMGMT_SELECT_KEYPAIR) || !public_key_of(self))
        return 0;
    const scheme *of = self->scheme;
    struct key_parts *parts = &self->parts;
    OSSL_PARAM exported[4], *next = exported;
    if (selection & OSSL_KEYMGMT_SELECT_PUBLIC_KEY)
        *next++ = OSSL_PARAM_construct_octet_string(OSSL_PKEY_PARAM_PUB_KEY, parts->public_key, of->public_key_size);
    if (selection & OSSL_KEYMGMT_SELECT_PRIVATE_KEY && has_secret(self)) {
        if (!require_readable(self) || !secret_key_of(self))
            return 0;
        *next++ = OSSL_PARAM_construct_octet_string(OSSL_PKEY_PARAM_PRIV_KEY, parts->secret_key, of->secret_key_size);
        if (parts->seed_given)
            *next++ = OSSL_PARAM_construct_octet_string(SEED_PARAMETER, parts->seed, of->seed_size);
    }
    *next = OSSL_PARAM_construct_end();
    return callback(exported, argument);
}

const OSSL_PARAM *key_part_types(int selection)
{
    static const OSSL_PARAM types[] = {KEY_PARTS, OSSL_PARAM_END};
    return selection & OSSL_KEYMGMT_SELECT_KEYPAIR ? types : NULL;
}

static bool is_named(const OSSL_PARAM *parameter, const char *name)
{
    return strcmp(parameter->key, name) == 0;
}

/* A parameter that the key does not have is left as it is. */
static bool get_parameter(key *self, OSSL_PARAM *asked)
{
    const scheme *of = self->scheme;
    const struct key_parts *parts = &self->parts;
    if (is_named(asked, OSSL_PKEY_PARAM_BITS))
        return OSSL_PARAM_set_int(asked, of->bits);
    if (is_named(asked, OSSL_PKEY_PARAM_SECURITY_BITS))
        return OSSL_PARAM_set_int(asked, security_bits(of));
    if (is_named(asked, CATEGORY_PARAMETER))
        return OSSL_PARAM_set_int(asked, of->category);
    if (is_named(asked, OSSL_PKEY_PARAM_MAX_SIZE))
        return OSSL_PARAM_set_size_t(asked, of->result_size);
    if (is_named(asked, OSSL_PKEY_PARAM_MANDATORY_DIGEST) && !of->is_kem)
        return OSSL_PARAM_set_utf8_string(asked, ""); /* ML-DSA signs the message itself */
    if ((is_named(asked, OSSL_PKEY_PARAM_PUB_KEY) || is_named(asked, OSSL_PKEY_PARAM_ENCODED_PUBLIC_KEY)) &&
        has_public(self))
        return public_key_of(self) && OSSL_PARAM_set_octet_string(asked, parts->public_key, of->public_key_size);
    if (is_named(asked, OSSL_PKEY_PARAM_PRIV_KEY) && has_secret(self))
        return require_readable(self) && secret_key_of(self) &&
               OSSL_PARAM_set_octet_string(asked, parts->secret_key, of->secret_key_size);
    if (is_named(asked, SEED_PARAMETER) && parts->seed_given)
        return OSSL_PARAM_set_octet_string(asked, parts->seed, of->seed_size);
    return true;
}

int get_key_parameters(key *self, OSSL_PARAM parameters[])
{
    for (OSSL_PARAM *asked = parameters; asked && asked->key; asked++)
        if (!get_parameter(self, asked))
            return 0;
    return 1;
}

const OSSL_PARAM *gettable_key_parameters(void *owner)
{
    static const OSSL_PARAM types[] = {
        OSSL_PARAM_int(OSSL_PKEY_PARAM_BITS, NULL),
        OSSL_PARAM_int(OSSL_PKEY_PARAM_SECURITY_BITS, NULL),
        OSSL_PARAM_int(CATEGORY_PARAMETER, NULL),
        OSSL_PARAM_int(OSSL_PKEY_PARAM_MAX_SIZE, NULL),
        OSSL_PARAM_utf8_string(OSSL_PKEY_PARAM_MANDATORY_DIGEST, NULL, 0),
        BYTES(OSSL_PKEY_PARAM_ENCODED_PUBLIC_KEY),
        KEY_PARTS,
        OSSL_PARAM_END,
    };
    (void)owner;
    return types;
}

/* A TLS server puts the client's key share into an empty key. */
int set_key_parameters(key *self, const OSSL_PARAM parameters[])
{
    return !OSSL_PARAM_locate_const(parameters, OSSL_PKEY_PARAM_ENCODED_PUBLIC_KEY) ||
           (require_empty(self) && take_public_key(self, parameters, OSSL_PKEY_PARAM_ENCODED_PUBLIC_KEY));
}

const OSSL_PARAM *settable_key_parameters(void *owner)
{
    static const OSSL_PARAM types[] = {BYTES(OSSL_PKEY_PARAM_ENCODED_PUBLIC_KEY), OSSL_PARAM_END};
    (void)owner;
    return types;
}
