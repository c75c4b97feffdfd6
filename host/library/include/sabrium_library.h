/* What the calls of sabrium_schemes.h share. Include that file, which includes this one.
 *
 * Each call takes an open core, then the arguments of PQClean's call of that name. It gives SABRIUM_OK, which is 0, or
 * else fills its outputs with zeros. SABRIUM_RUN_REFUSED means an invalid signature or key, and
 * sabrium_last_run(core)->reason says why. docs/use/c-library.md is the manual.
 *
 * The calls with _sealed_ need a core with a vault, and sabrium_use_vault. Keep your own slot tags below 2^63. */
#ifndef SABRIUM_LIBRARY_H
#define SABRIUM_LIBRARY_H

#include "sabrium.h"
#include "sabrium_vault.h"

#ifdef __cplusplus
extern "C" {
#endif

#define SABRIUM_MAX_CONTEXT_SIZE 255
#define SABRIUM_MU_SIZE 64

/* Gives an open core its source of seeds, which must be fit for keys. `draw` fills all the bytes and returns 0, or
 * fails with any other number. The calls that end in _derand do not use it. */
void sabrium_set_randomness(sabrium_core *core, int (*draw)(void *context, uint8_t *bytes, size_t count),
                            void *context);

/* For the calls with _stream. Start it from zero, and set its members by name. */
typedef struct sabrium_message {
    /* The message is these bytes, then all that `read` gives. That returns how many bytes it stored, 0 at the end, or a
     * negative number to abandon the call. */
    const uint8_t *data;
    size_t length;
    ptrdiff_t (*read)(void *context, uint8_t *data, size_t capacity);
    void *read_context;

    const uint8_t *context; /* only ML-DSA has one */
    size_t context_length;
    bool is_internal; /* the message is the whole of FIPS 204's M', so nothing is put before it */
} sabrium_message;

/* Loads a public or secret key into the core. Calls that get this same pointer then do not send it again, so its bytes
 * must stay as they are until sabrium_forget_key or the next sabrium_keep_key. A call that does not use the key first
 * wipes it from the core, and the next that does sends it again.
 * If you also give tags to sabrium_load_key or to a job, keep those below 2^63. */
sabrium_result sabrium_keep_key(sabrium_core *core, const uint8_t *key, size_t length);

/* Wipes the key from the core. Your bytes are yours to erase. */
sabrium_result sabrium_forget_key(sabrium_core *core);

#ifdef __cplusplus
}
#endif

#endif
