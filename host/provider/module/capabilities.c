/* What libssl must be told before it uses the provider's keys in a handshake. */
#include <openssl/prov_ssl.h>

#include "provider.h"

typedef struct tls_signature {
    const scheme *scheme;
    const char *iana_name, *object_identifier;
    unsigned code_point;
} tls_signature;

static const tls_signature TLS_SIGNATURES[] = {
    {&ML_DSA_44, "mldsa44", "2.16.840.1.101.3.4.3.17", 0x0904},
    {&ML_DSA_65, "mldsa65", "2.16.840.1.101.3.4.3.18", 0x0905},
    {&ML_DSA_87, "mldsa87", "2.16.840.1.101.3.4.3.19", 0x0906},
};

static OSSL_PARAM text(const char *name, const char *value)
{
    return OSSL_PARAM_construct_utf8_string(name, (char *)value, 0);
}

static int describe(const tls_signature *signature, OSSL_CALLBACK *callback, void *argument)
{
    unsigned code_point = signature->code_point, strength = (unsigned)security_bits(signature->scheme);
    int oldest = TLS1_3_VERSION, no_limit = 0, never = -1;
    const OSSL_PARAM description[] = {
        text(OSSL_CAPABILITY_TLS_SIGALG_IANA_NAME, signature->iana_name),
        text(OSSL_CAPABILITY_TLS_SIGALG_NAME, signature->scheme->name),
        text(OSSL_CAPABILITY_TLS_SIGALG_OID, signature->object_identifier),
        OSSL_PARAM_uint(OSSL_CAPABILITY_TLS_SIGALG_CODE_POINT, &code_point),
        OSSL_PARAM_uint(OSSL_CAPABILITY_TLS_SIGALG_SECURITY_BITS, &strength),
        OSSL_PARAM_int(OSSL_CAPABILITY_TLS_SIGALG_MIN_TLS, &oldest),
        OSSL_PARAM_int(OSSL_CAPABILITY_TLS_SIGALG_MAX_TLS, &no_limit),
        OSSL_PARAM_int(OSSL_CAPABILITY_TLS_SIGALG_MIN_DTLS, &never),
        OSSL_PARAM_int(OSSL_CAPABILITY_TLS_SIGALG_MAX_DTLS, &never),
        OSSL_PARAM_END,
    };
    return callback(description, argument);
}

int get_capabilities(void *self, const char *capability, OSSL_CALLBACK *callback, void *argument)
{
    (void)self;
    /* The default provider's groups serve, since they fetch ML-KEM by name. But a 0 here would fail SSL_CTX_new. */
    if (OPENSSL_strcasecmp(capability, "TLS-SIGALG") != 0)
        return 1;
    for (size_t i = 0; i < COUNT(TLS_SIGNATURES); i++)
        if (!describe(&TLS_SIGNATURES[i], callback, argument))
            return 0;
    return 1;
}
