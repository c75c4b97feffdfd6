/* OpenSSL's decoders for a sealed key's file.
 *
 * There are two steps, since OpenSSL's file store asks only for decoders that give DER. The first gives the key's bytes
 * under that name, whatever the file's form, and the second makes a key of them. Neither needs the core. */
#include <openssl/bio.h>
#include <openssl/core_object.h>
#include <string.h>

#include "provider.h"

typedef struct decoder {
    provider *provider;
    const scheme *scheme; /* NULL in the first step */
} decoder;

static decoder *new_decoder(provider *owner, const scheme *of)
{
    return OPENSSL_memdup((&(decoder){owner, of}), sizeof(decoder));
}

static void free_decoder(decoder *self)
{
    OPENSSL_free(self);
}

static int does_selection(void *owner, int selection)
{
    (void)owner;
    return !selection || selection & OSSL_KEYMGMT_SELECT_PRIVATE_KEY;
}

static int pass_on(const scheme *of, OSSL_PARAM content, OSSL_CALLBACK *callback, void *argument)
{
    int type = OSSL_OBJECT_PKEY;
    const OSSL_PARAM object[] = {
        OSSL_PARAM_construct_int(OSSL_OBJECT_PARAM_TYPE, &type),
        OSSL_PARAM_construct_utf8_string(OSSL_OBJECT_PARAM_DATA_TYPE, (char *)of->name, 0),
        OSSL_PARAM_construct_utf8_string(OSSL_OBJECT_PARAM_DATA_STRUCTURE, SEALED_STRUCTURE, 0),
        content,
        OSSL_PARAM_END,
    };
    return callback(object, argument);
}

static int give_key(const decoder *self, const uint8_t *sealed, OSSL_CALLBACK *callback, void *argument)
{
    key *made = new_key(self->provider, self->scheme);
    if (!made)
        return 0;
    memcpy(made->parts.sealed, sealed, self->scheme->sealing.size);
    made->parts.is_sealed = true;
    const OSSL_PARAM reference = OSSL_PARAM_construct_octet_string(OSSL_OBJECT_PARAM_REFERENCE, &made, sizeof made);
    const int passed = pass_on(self->scheme, reference, callback, argument);
    free_key(made); /* NULL once key management has taken it */
    return passed;
}

/* To succeed without the callback leaves the input to other decoders. */
static int decode(const decoder *self, OSSL_CORE_BIO *input, int selection, OSSL_CALLBACK *callback, void *argument,
                  OSSL_PASSPHRASE_CALLBACK *ask, void *asker)
{
    (void)selection;
    (void)ask;
    (void)asker;
    uint8_t sealed[MAX_SEALED_KEY_SIZE + 1];
    size_t size = 0;
    BIO *file = BIO_new_from_core_bio(self->provider->library, input);
    const bool was_read = file && read_sealed_file(self->provider, file, sealed, &size);
    BIO_free(file);
    if (!was_read || !size)
        return was_read;
    const scheme *of = scheme_of_sealed(self->provider, sealed, size);
    if (!of)
        return 0;
    if (!self->scheme)
        return pass_on(of, OSSL_PARAM_construct_octet_string(OSSL_OBJECT_PARAM_DATA, sealed, size), callback, argument);
    return of != self->scheme || give_key(self, sealed, callback, argument);
}

/* OpenSSL does not tell a constructor which algorithm it is for, so each scheme needs its own. */
#define DEFINE_DECODER(NAME, of)                                                                                       \
    static decoder *new_decoder_##NAME(provider *owner)                                                                \
    {                                                                                                                  \
        return new_decoder(owner, of);                                                                                 \
    }                                                                                                                  \
    const OSSL_DISPATCH NAME##_DECODER[] = {                                                                           \
        DISPATCH(DECODER_NEWCTX, new_decoder_##NAME),                                                                  \
        DISPATCH(DECODER_FREECTX, free_decoder),                                                                       \
        DISPATCH(DECODER_DOES_SELECTION, does_selection),                                                              \
        DISPATCH(DECODER_DECODE, decode),                                                                              \
        OSSL_DISPATCH_END,                                                                                             \
    }

DEFINE_DECODER(FILE, NULL);
DEFINE_DECODER(ML_KEM_512, &ML_KEM_512);
DEFINE_DECODER(ML_KEM_768, &ML_KEM_768);
DEFINE_DECODER(ML_KEM_1024, &ML_KEM_1024);
DEFINE_DECODER(ML_DSA_44, &ML_DSA_44);
DEFINE_DECODER(ML_DSA_65, &ML_DSA_65);
DEFINE_DECODER(ML_DSA_87, &ML_DSA_87);
