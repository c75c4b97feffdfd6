/* Keys, and their check on the core.
 *
 * When an import fails, OpenSSL silently does the operation in software. So importing a key only copies its bytes,
 * and whatever needs the core waits for the key's first use, where a failure reaches the caller. */
#include <string.h>

#include "provider.h"

key *new_key(provider *owner, const scheme *of)
{
    key *self = OPENSSL_zalloc(sizeof *self);
    if (!self || pthread_mutex_init(&self->lock, NULL) != 0) {
        OPENSSL_free(self);
        return NULL;
    }
    self->provider = owner;
    self->scheme = of;
    return self;
}

void free_key(key *self)
{
    if (!self)
        return;
    if (self->parts.is_sealed && self->parts.checked) /* a copy that is still in use opens it again */
        close_sealed_key(self->provider, self->scheme, self->parts.sealed);
    pthread_mutex_destroy(&self->lock);
    OPENSSL_clear_free(self, sizeof *self);
}

static void lock_key(key *self)
{
    delay_forks();
    pthread_mutex_lock(&self->lock);
}

static void unlock_key(key *self)
{
    pthread_mutex_unlock(&self->lock);
    allow_forks();
}

static bool expand_seed(const key *self, uint8_t *public_key, uint8_t *secret_key)
{
    const operands given = {.seed = self->parts.seed, .out = {.pk = public_key, .sk = secret_key}};
    return run_on_core(self->provider, self->scheme, KEYGEN, given);
}

static bool derive_public_key(const key *self, uint8_t *public_key)
{
    uint8_t trial[OPERATION_SEED_SIZE]; /* ML-KEM's check is a trial encapsulation */
    const operands given = {.sk = self->parts.secret_key, .seed = trial, .out.pk = public_key};
    const bool derived =
        draw_random(self->provider, trial, sizeof trial) && run_on_core(self->provider, self->scheme, PUBKEY, given);
    OPENSSL_cleanse(trial, sizeof trial);
    return derived;
}

static bool open_sealed(const key *self, uint8_t *public_key)
{
    const operands given = {.sk = self->parts.sealed, .out.pk = public_key};
    return run_on_core(self->provider, self->scheme, SEALED_OPEN, given);
}

/* A part that was given must be what the core derives. One that was not is filled in. */
static bool settle(const key *self, uint8_t *part, bool given, const uint8_t *derived, size_t size)
{
    if (!given)
        memcpy(part, derived, size);
    return CRYPTO_memcmp(part, derived, size) == 0 ||
           FAIL(self->provider, BAD_KEY, "%s: the key's parts disagree", self->scheme->name);
}

static bool check(key *self)
{
    const scheme *of = self->scheme;
    struct key_parts *parts = &self->parts;
    uint8_t public_key[MAX_PUBLIC_KEY_SIZE], secret_key[MAX_SECRET_KEY_SIZE];
    bool agree;
    if (parts->seed_given)
        agree = expand_seed(self, public_key, secret_key) &&
                settle(self, parts->secret_key, parts->secret_key_given, secret_key, of->secret_key_size);
    else
        agree = parts->is_sealed ? open_sealed(self, public_key) : derive_public_key(self, public_key);
    OPENSSL_cleanse(secret_key, sizeof secret_key);
    return agree && settle(self, parts->public_key, parts->public_key_given, public_key, of->public_key_size);
}

const uint8_t *secret_key_of(key *self)
{
    if (!has_secret(self)) {
        FAIL(self->provider, BAD_KEY, "this needs an %s secret key", self->scheme->name);
        return NULL;
    }
    lock_key(self);
    const bool checked = self->parts.checked = self->parts.checked || check(self);
    unlock_key(self);
    return !checked ? NULL : self->parts.is_sealed ? self->parts.sealed : self->parts.secret_key;
}

const uint8_t *public_key_of(key *self)
{
    if (!has_public(self)) {
        FAIL(self->provider, BAD_KEY, "the %s key is empty", self->scheme->name);
        return NULL;
    }
    return self->parts.public_key_given || secret_key_of(self) ? self->parts.public_key : NULL;
}

key *copy_key(key *self, int selection)
{
    key *copy = new_key(self->provider, self->scheme);
    if (!copy || !(selection & OSSL_KEYMGMT_SELECT_KEYPAIR) || !has_public(self))
        return copy;
    if (selection & OSSL_KEYMGMT_SELECT_PRIVATE_KEY) {
        lock_key(self);
        copy->parts = self->parts;
        unlock_key(self);
    } else if (public_key_of(self)) {
        memcpy(copy->parts.public_key, self->parts.public_key, self->scheme->public_key_size);
        copy->parts.public_key_given = true;
    } else {
        free_key(copy);
        return NULL;
    }
    return copy;
}
