/* What the files of the OpenSSL provider share. */
#ifndef SABRIUM_PROVIDER_H
#define SABRIUM_PROVIDER_H

#include <openssl/core_dispatch.h>
#include <openssl/core_names.h>
#include <openssl/crypto.h>
#include <openssl/params.h>
#include <pthread.h>
#include <sys/types.h>

#include "../../library/sealed.h"
#include "sabrium_simulator.h"

#define DISPATCH(id, function) {OSSL_FUNC_##id, (void (*)(void))(function)}

enum {
    MAX_PUBLIC_KEY_SIZE = 2592,
    MAX_SECRET_KEY_SIZE = 4896,
    MAX_KEY_SEED_SIZE = 64,
    MAX_SEALED_KEY_SIZE = 108,
    SEALED_HEADER_SIZE = 12,
    OPERATION_SEED_SIZE = 32, /* ML-KEM's m and ML-DSA's rnd */
    SHARED_SECRET_SIZE = 32
};

/* schemes.c, which sabrium._tools.provider.build writes from the Python package's table and the assembler's images */

typedef enum operation {
    KEYGEN, PUBKEY, ENCAPS, DECAPS, SIGN, SIGN_MU, VERIFY, VERIFY_MU,
    SEALED_OPEN, SEALED_DECAPS, SEALED_SIGN, SEALED_SIGN_MU,
    OPERATION_COUNT
} operation;

typedef struct scheme {
    const char *name;
    bool is_kem;
    int bits, category; /* OpenSSL's nominal key size, and NIST's security category */
    size_t public_key_size, secret_key_size, seed_size;
    size_t result_size; /* of a ciphertext or a signature */
    const uint8_t *algorithm_id;
    size_t algorithm_id_size;
    const program *programs[OPERATION_COUNT]; /* for a build without a vault, none for sealed keys */
    uint8_t sealed_header[SEALED_HEADER_SIZE];
    sealing sealing;
    const uint8_t *digests; /* of its programs for sealed keys */
    size_t digest_count;
} scheme;

extern const scheme ML_KEM_512, ML_KEM_768, ML_KEM_1024, ML_DSA_44, ML_DSA_65, ML_DSA_87;
extern const scheme *const SCHEMES[]; /* all of them, and then NULL */
extern const char PROVIDER_VERSION[];

static inline int security_bits(const scheme *of)
{
    return of->category <= 2 ? 128 : of->category == 3 ? 192 : 256;
}

/* turns.c: a lock that threads get in the order in which they ask. A mutex would let a thread that advances the job
 * queue take it straight back, and keep others from submitting. */

typedef struct turns {
    pthread_mutex_t lock;
    pthread_cond_t next_turn, has_news;
    uint64_t asked, ended, news;
} turns;

bool init_turns(turns *self);
void destroy_turns(turns *self);
void begin_turn(turns *self);
void end_turn(turns *self);

/* Within a turn, these are a condition variable's wait and broadcast. */
void await_news(turns *self);
void announce_news(turns *self);

/* provider.c */

typedef struct provider {
    const OSSL_CORE_HANDLE *handle;
    OSSL_FUNC_core_new_error_fn *new_error;
    OSSL_FUNC_core_set_error_debug_fn *set_error_debug;
    OSSL_FUNC_core_vset_error_fn *vset_error;
    OSSL_LIB_CTX *library;
    char *backend, *device, *wait_seconds, *log; /* from the configuration file, or NULL */
    char *device_secret;                         /* likewise, or else for a simulator from the environment */
    struct provider *next;                       /* in the list of forks.c */
    turns turns;                                 /* guard the log and all below */
    sabrium_core core;                           /* zero unless it is open */
    sabrium_vault vault;
    sabrium_system system; /* around a simulator */
    pid_t opener;
    uint64_t user; /* drawn at each opening, to know the core's programs for ours */
    unsigned operations; /* under way; the core is taken while there are any */
    bool has_failed;     /* one of them did not end well */
    bool is_watched;     /* a thread advances the job queue for all */
    bool is_forking, is_awaited; /* each keeps new operations back until those under way have ended */
    uint64_t share_ends; /* when to look whether another process waits for the board, in nanoseconds */
} provider;

/* services.c */

typedef enum failure { BAD_CONFIGURATION = 1, NO_CORE, CORE_FAILED, BAD_KEY, BAD_ARGUMENT } failure;

/* Puts an error on OpenSSL's queue, and gives false. */
#define FAIL(self, ...) raise_error(self, __func__, __VA_ARGS__)
__attribute__((format(printf, 4, 5))) bool raise_error(const provider *self, const char *function, failure reason,
                                                       const char *format, ...);

bool draw_random(const provider *self, uint8_t *bytes, size_t count);

/* Copies an optional parameter, which must have exactly this size, and sets `found` if it is there. */
bool take_bytes(const provider *self, const OSSL_PARAM parameters[], const char *name, uint8_t *bytes, size_t size,
                bool *found);

/* Fills the bytes from hex that has no more than they hold, with or without white space. Returns how many, or -1. */
ptrdiff_t from_hex(const char *text, uint8_t *bytes, size_t capacity);

/* device.c */

bool is_board(const provider *self);

/* These begin and end an operation, within a turn. The first operation opens the core if need be, and has it for this
 * process until the last one leaves. If any did not end well, the core is then wiped and closed. */
bool take_core(provider *self);
sabrium_result leave_core(provider *self, bool ended_well);

/* The same as take_core, but it neither opens the core nor waits for another process, and raises no error. */
bool take_core_if_ours(provider *self);

/* These close a core that is not taken, and make no access to it. */
void let_go_of_core(provider *self);
void let_go_of_board(provider *self);

/* jobs.c */

typedef struct outcome {
    sabrium_result result;
    sabrium_report report;
    bool had_long_message; /* the core began before it had all of it */
    bool was_queued;
    uint64_t submitted_at; /* by the back end's clock */
} outcome;

/* Runs a job on a core that is taken. Behind a job queue, other threads get turns meanwhile. */
outcome run_job(provider *self, const sabrium_job *job);

/* vault.c */

/* Readies a core that is taken for programs on sealed keys. */
sabrium_result reach_vault(provider *self);

/* Erases a sealed key from its slot, if it has one. */
void close_sealed_key(provider *self, const scheme *of, const uint8_t *sealed);

/* forks.c */

bool watch_forks(provider *self);
void stop_watching_forks(provider *self);

/* For a thread that has no turn, around a lock that a child would otherwise find taken for ever. They do not nest. */
void delay_forks(void);
void allow_forks(void);

/* core.c */

/* Runs one of a scheme's programs. Every failure raises an error, and a refusal is blamed on the key, except that the
 * refusal of a signature is only an answer. A sealed key is first opened if it has no slot. */
bool run_on_core(provider *self, const scheme *of, operation which, operands given);

/* keys.c */

typedef struct key {
    provider *provider;
    const scheme *scheme;
    pthread_mutex_t lock; /* guards `checked` and the parts that the check fills in */
    struct key_parts {
        /* The flags are read without the lock, and compilers read them as one word, with the bytes that follow.
         * So the seed comes next, since the check never writes it. */
        bool public_key_given, secret_key_given, seed_given, is_sealed;
        uint8_t seed[MAX_KEY_SEED_SIZE], sealed[MAX_SEALED_KEY_SIZE];
        uint8_t public_key[MAX_PUBLIC_KEY_SIZE], secret_key[MAX_SECRET_KEY_SIZE];
        bool checked;
    } parts;
} key;

static inline bool has_secret(const key *self)
{
    return self->parts.secret_key_given || self->parts.seed_given || self->parts.is_sealed;
}

static inline bool has_public(const key *self)
{
    return self->parts.public_key_given || has_secret(self);
}

key *new_key(provider *owner, const scheme *of);
void free_key(key *self);
key *copy_key(key *self, int selection);

/* These give a part of a key, or NULL and an error. The first use of a secret key checks it on the core.
 * A sealed key stands in the place of its secret key. */
const uint8_t *public_key_of(key *self);
const uint8_t *secret_key_of(key *self);

/* sealed_files.c */

/* Reads one PEM block, or else to the file's end. If that is a sealed key in any of its forms, it sets `size`, which
 * may be too small or too large for one. False, with an error, means a sealed key whose text is damaged. */
bool read_sealed_file(const provider *self, BIO *file, uint8_t sealed[MAX_SEALED_KEY_SIZE + 1], size_t *size);

/* The scheme that its header names, or NULL and an error. */
const scheme *scheme_of_sealed(const provider *self, const uint8_t *sealed, size_t size);

/* decoders.c */

extern const OSSL_DISPATCH FILE_DECODER[], ML_KEM_512_DECODER[], ML_KEM_768_DECODER[], ML_KEM_1024_DECODER[];
extern const OSSL_DISPATCH ML_DSA_44_DECODER[], ML_DSA_65_DECODER[], ML_DSA_87_DECODER[];
#define SEALED_STRUCTURE "SabriumSealedKey"

/* key_management.c, kem.c, signature.c and capabilities.c */

extern const OSSL_DISPATCH ML_KEM_512_KEYS[], ML_KEM_768_KEYS[], ML_KEM_1024_KEYS[];
extern const OSSL_DISPATCH ML_DSA_44_KEYS[], ML_DSA_65_KEYS[], ML_DSA_87_KEYS[];
extern const OSSL_DISPATCH KEM_FUNCTIONS[], SIGNATURE_FUNCTIONS[];
OSSL_FUNC_provider_get_capabilities_fn get_capabilities;

/* key_parameters.c */

int import_key(key *self, int selection, const OSSL_PARAM parameters[]);
int export_key(key *self, int selection, OSSL_CALLBACK *callback, void *argument);
const OSSL_PARAM *key_part_types(int selection);
int get_key_parameters(key *self, OSSL_PARAM parameters[]);
const OSSL_PARAM *gettable_key_parameters(void *owner);
int set_key_parameters(key *self, const OSSL_PARAM parameters[]);
const OSSL_PARAM *settable_key_parameters(void *owner);

#endif
