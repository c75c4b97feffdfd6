/* Uses the provider in the ways that the openssl command cannot: keys from their parts, copies, short buffers and
 * threads. */
#include <openssl/core_names.h>
#include <openssl/err.h>
#include <openssl/evp.h>
#include <openssl/provider.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

#define CHECK(condition) check(condition, #condition, __LINE__)

typedef struct part {
    const char *name;
    unsigned char bytes[5000];
    size_t length;
} part;

static void check(int holds, const char *condition, int line)
{
    if (holds)
        return;
    fprintf(stderr, "line %d: %s\n", line, condition);
    ERR_print_errors_fp(stderr);
    exit(EXIT_FAILURE);
}

/* Whether any queued error has this text. Empties the queue. */
static int blames(const char *cause)
{
    int found = 0;
    for (const char *text; ERR_get_error_all(NULL, NULL, NULL, &text, NULL);)
        found |= strstr(text, cause) != NULL;
    return found;
}

static part part_of(const EVP_PKEY *key, const char *name)
{
    part found = {.name = name};
    CHECK(EVP_PKEY_get_octet_string_param(key, name, found.bytes, sizeof found.bytes, &found.length));
    return found;
}

static int same(part one, part other)
{
    return one.length == other.length && memcmp(one.bytes, other.bytes, one.length) == 0;
}

static EVP_PKEY *imported(const char *algorithm, part *first, part *second)
{
    OSSL_PARAM parts[] = {OSSL_PARAM_octet_string(first->name, first->bytes, first->length), OSSL_PARAM_END,
                          OSSL_PARAM_END};
    if (second)
        parts[1] = OSSL_PARAM_construct_octet_string(second->name, second->bytes, second->length);
    EVP_PKEY_CTX *context = EVP_PKEY_CTX_new_from_name(NULL, algorithm, NULL);
    EVP_PKEY *key = NULL;
    CHECK(EVP_PKEY_fromdata_init(context) > 0);
    if (EVP_PKEY_fromdata(context, &key, EVP_PKEY_KEYPAIR, parts) > 0)
        CHECK(strcmp(OSSL_PROVIDER_get0_name(EVP_PKEY_get0_provider(key)), "sabrium") == 0);
    EVP_PKEY_CTX_free(context);
    return key;
}

/* Frees the key. */
static int passes(int (*test)(EVP_PKEY_CTX *), EVP_PKEY *key)
{
    EVP_PKEY_CTX *context = EVP_PKEY_CTX_new_from_pkey(NULL, key, NULL);
    CHECK(context != NULL);
    const int passed = test(context) > 0;
    EVP_PKEY_CTX_free(context);
    EVP_PKEY_free(key);
    return passed;
}

static void test_keys(const char *algorithm)
{
    EVP_PKEY *theirs = EVP_PKEY_Q_keygen(NULL, "provider=default", algorithm);
    EVP_PKEY *other = EVP_PKEY_Q_keygen(NULL, NULL, algorithm), *another = EVP_PKEY_Q_keygen(NULL, NULL, algorithm);
    CHECK(theirs && other && another && EVP_PKEY_eq(other, another) == 0);
    part seed = part_of(theirs, "seed"), secret = part_of(theirs, "priv"), public = part_of(theirs, "pub");

    part *wholes[] = {&seed, &secret};
    for (int i = 0; i < 2; i++) {
        EVP_PKEY *ours = imported(algorithm, wholes[i], NULL), *copy = EVP_PKEY_dup(ours);
        EVP_PKEY_free(ours);
        CHECK(same(part_of(copy, "pub"), public) && same(part_of(copy, "priv"), secret));
        CHECK(EVP_PKEY_eq(copy, theirs) == 1 && EVP_PKEY_get_size(copy) == EVP_PKEY_get_size(theirs));
        CHECK(EVP_PKEY_get_bits(copy) == EVP_PKEY_get_bits(theirs));
        CHECK(EVP_PKEY_get_security_bits(copy) == EVP_PKEY_get_security_bits(theirs));
        CHECK(passes(EVP_PKEY_check, copy));
    }
    CHECK(passes(EVP_PKEY_public_check, imported(algorithm, &public, NULL)));
    CHECK(!passes(EVP_PKEY_private_check, imported(algorithm, &public, NULL)) && blames("this needs an"));
    CHECK(EVP_PKEY_set1_encoded_public_key(other, public.bytes, public.length) <= 0 && blames("cannot be changed"));

    part foreign_seed = part_of(other, "seed");
    CHECK(!passes(EVP_PKEY_check, imported(algorithm, &foreign_seed, &secret)) && blames("parts disagree"));
    CHECK(!passes(EVP_PKEY_check, imported(algorithm, &foreign_seed, &public)) && blames("parts disagree"));
    secret.bytes[secret.length / 2] ^= 1;
    CHECK(!passes(EVP_PKEY_check, imported(algorithm, &secret, NULL)) && blames(algorithm));
    public.length--;
    CHECK(!imported(algorithm, &public, NULL) && blames("pub must be"));
    EVP_PKEY_free(theirs);
    EVP_PKEY_free(other);
    EVP_PKEY_free(another);
}

static void test_encapsulation(void)
{
    EVP_PKEY *key = EVP_PKEY_Q_keygen(NULL, NULL, "ML-KEM-512");
    EVP_PKEY_CTX *context = EVP_PKEY_CTX_new_from_pkey(NULL, key, NULL);
    part ciphertext = {.length = 767}, first = {.length = 32}, second = {.length = 31};
    CHECK(EVP_PKEY_encapsulate_init(context, NULL) > 0);
    CHECK(!EVP_PKEY_encapsulate(context, ciphertext.bytes, &ciphertext.length, first.bytes, &first.length));
    CHECK(blames("needs 768 bytes, not 767"));
    ciphertext.length++;
    CHECK(!EVP_PKEY_encapsulate(context, ciphertext.bytes, &ciphertext.length, second.bytes, &second.length));
    CHECK(blames("needs 32 bytes, not 31"));
    second.length++;
    CHECK(EVP_PKEY_encapsulate(context, ciphertext.bytes, &ciphertext.length, first.bytes, &first.length) > 0);
    CHECK(EVP_PKEY_encapsulate(context, ciphertext.bytes, &ciphertext.length, second.bytes, &second.length) > 0);
    CHECK(!same(first, second));

    part unreduced = part_of(key, "pub");
    memset(unreduced.bytes, 0xFF, 3);
    CHECK(!passes(EVP_PKEY_public_check, imported("ML-KEM-512", &unreduced, NULL)) && blames("3329"));
    EVP_PKEY_CTX_free(context);
    EVP_PKEY_free(key);
}

static void test_signing(void)
{
    EVP_PKEY *key = EVP_PKEY_Q_keygen(NULL, NULL, "ML-DSA-44");
    EVP_PKEY_CTX *context = EVP_PKEY_CTX_new_from_pkey(NULL, key, NULL);
    EVP_SIGNATURE *algorithm = EVP_SIGNATURE_fetch(NULL, "ML-DSA-44", NULL);
    part first = {.length = 2419}, second = {.length = 2420};
    const OSSL_PARAM long_context[] = {OSSL_PARAM_octet_string("context-string", first.bytes, 256), OSSL_PARAM_END};
    CHECK(EVP_PKEY_sign_message_init(context, algorithm, long_context) <= 0 && blames("at most 255 bytes"));
    CHECK(EVP_PKEY_sign_message_init(context, algorithm, NULL) > 0);
    CHECK(EVP_PKEY_sign(context, first.bytes, &first.length, NULL, 0) <= 0 && blames("needs 2420 bytes, not 2419"));
    CHECK(EVP_PKEY_sign(context, first.bytes, &first.length, NULL, 0) > 0);
    CHECK(EVP_PKEY_sign(context, second.bytes, &second.length, NULL, 0) > 0 && !same(first, second));
    CHECK(EVP_PKEY_verify_message_init(context, algorithm, NULL) > 0);
    CHECK(EVP_PKEY_verify(context, first.bytes, first.length, NULL, 0) == 1);
    CHECK(EVP_PKEY_verify(context, first.bytes, first.length + 1, NULL, 0) == 0);
    EVP_SIGNATURE_free(algorithm);
    EVP_PKEY_CTX_free(context);
    EVP_PKEY_free(key);
}

typedef struct shared_key {
    EVP_PKEY *key;
    part public;
} shared_key;

static void *read_public_key(void *argument)
{
    const shared_key *shared = argument;
    CHECK(same(part_of(shared->key, "pub"), shared->public));
    return NULL;
}

/* A key from a seed has no public part until one of the threads has had the core derive it. */
static void test_first_use_by_threads(void)
{
    enum { THREAD_COUNT = 4 };
    EVP_PKEY *theirs = EVP_PKEY_Q_keygen(NULL, "provider=default", "ML-KEM-1024");
    part seed = part_of(theirs, "seed");
    shared_key shared = {imported("ML-KEM-1024", &seed, NULL), part_of(theirs, "pub")};
    pthread_t threads[THREAD_COUNT];
    for (int i = 0; i < THREAD_COUNT; i++)
        CHECK(pthread_create(&threads[i], NULL, read_public_key, &shared) == 0);
    for (int i = 0; i < THREAD_COUNT; i++)
        pthread_join(threads[i], NULL);
    EVP_PKEY_free(shared.key);
    EVP_PKEY_free(theirs);
}

int main(void)
{
    test_keys("ML-KEM-512");
    test_keys("ML-DSA-44");
    test_encapsulation();
    test_signing();
    test_first_use_by_threads();
    puts("PASS");
    return EXIT_SUCCESS;
}
