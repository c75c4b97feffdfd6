/* What the files of the OpenSSL provider share. */
#ifndef SABRIUM_PROVIDER_H
#define SABRIUM_PROVIDER_H

#include <openssl/core_dispatch.h>
#include <openssl/core_names.h>
#include <openssl/crypto.h>
#include <openssl/params.h>
#include <pthread.h>
#include <sys/types.h>

#include "../../library/call.h"

#define DISPATCH(id, function) {OSSL_FUNC_##id, (void (*)(void))(function)}

enum {
    MAX_PUBLIC_KEY_SIZE = 2592,
    MAX_SECRET_KEY_SIZE = 4896,
    MAX_KEY_SEED_SIZE = 64,
    OPERATION_SEED_SIZE = 32, /* ML-KEM's m and ML-DSA's rnd */
    SHARED_SECRET_SIZE = 32
};

/* schemes.c, which sabrium._tools.provider.build writes from the Python package's table and the assembler's images */

typedef enum operation { KEYGEN, PUBKEY, ENCAPS, DECAPS, SIGN, SIGN_MU, VERIFY, VERIFY_MU, OPERATION_COUNT } operation;

typedef struct scheme {
    const char *name;
    bool is_kem;
    int bits, category; /* OpenSSL's nominal key size, and NIST's security category */
    size_t public_key_size, secret_key_size, seed_size;
    size_t result_size; /* of a ciphertext or a signature */
    const uint8_t *algorithm_id;
    size_t algorithm_id_size;
    const program *programs[OPERATION_COUNT];
} scheme;

extern const scheme ML_KEM_512, ML_KEM_768, ML_KEM_1024, ML_DSA_44, ML_DSA_65, ML_DSA_87;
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
    struct provider *next;                       /* in the list of forks.c */
    turns turns;                                 /* guard the log and all below */
    sabrium_core core;                           /* zero unless it is open */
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

/* device.c */

bool is_board(const provider *self);

/* These begin and end an operation, within a turn. The first operation opens the core if need be, and has it for this
 * process until the last one leaves. If any did not end well, the core is then wiped and closed. */
bool take_core(provider *self);
sabrium_result leave_core(provider *self, bool ended_well);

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

/* forks.c */

bool watch_forks(provider *self);
void stop_watching_forks(provider *self);

/* core.c */

/* Runs one of a scheme's programs. Every failure raises an error, and a refusal is blamed on the key, except that the
 * refusal of a signature is only an answer. */
bool run_on_core(provider *self, const scheme *of, operation which, operands given);

/* keys.c */

typedef struct key {
    provider *provider;
    const scheme *scheme;
    CRYPTO_RWLOCK *lock; /* guards `checked` and the parts that the check fills in */
    struct key_parts {
        /* The flags are read without the lock, and compilers read them as one word, with the bytes that follow.
         * So the seed comes next: it is the one part that the check never writes. */
        bool public_key_given, secret_key_given, seed_given;
        uint8_t seed[MAX_KEY_SEED_SIZE];
        uint8_t public_key[MAX_PUBLIC_KEY_SIZE], secret_key[MAX_SECRET_KEY_SIZE];
        bool checked;
    } parts;
} key;

static inline bool has_secret(const key *self)
{
    return self->parts.secret_key_given || self->parts.seed_given;
}

static inline bool has_public(const key *self)
{
    return self->parts.public_key_given || has_secret(self);
}

key *new_key(provider *owner, const scheme *of);
void free_key(key *self);
key *copy_key(key *self, int selection);

/* These give a part of a key, or NULL and an error. The first use of a secret key checks it on the core. */
const uint8_t *public_key_of(key *self);
const uint8_t *secret_key_of(key *self);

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
