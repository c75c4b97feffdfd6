/* An operation of a shipped scheme as a job for the driver. The generated calls and the provider share this. */
#ifndef SABRIUM_CALL_H
#define SABRIUM_CALL_H

#include "../driver/internal.h"
#include "include/sabrium_library.h"

enum { MAX_SEED_SIZE = 96 };

typedef struct program {
    sabrium_image image;
    uint32_t timeout;   /* as in sabrium_job */
    bool takes_context; /* the message is framed as in FIPS 204 */
} program;

/* A program takes those that it has the names of, and a sealed key stands in the place of `sk`. An output that is NULL
 * stays in the core, and is wiped. */
typedef struct operands {
    const uint8_t *pk, *sk, *seed, *ct, *mu, *signature;
    size_t signature_length;
    const sabrium_message *message;
    bool draws_seed; /* from the core's source, in place of `seed` */
    struct {
        uint8_t *pk, *sk, *ct, *ss, *signature;
        size_t *signature_length;
    } out;
} operands;

/* The job points into this and to the message, so they must not move. */
typedef struct call {
    sabrium_job job;
    sabrium_input inputs[3]; /* a key comes first */
    sabrium_output outputs[2];
    uint8_t header[2];
    const sabrium_message *message;
    size_t taken; /* of its context and then its data */
} call;

/* call.c: fills in the job. If that fails, the report says why, and the job has at least its outputs. */
sabrium_result sabrium_prepare_call_(call *self, const program *chosen, const operands *given, sabrium_report *report);

/* perform.c: the whole operation, with the core's randomness and its kept key. */
sabrium_result sabrium_perform_(sabrium_core *core, const program *chosen, operands *given);
/* Its last step, which leaves zeros in the outputs of one that failed. Returns the result. */
sabrium_result sabrium_conclude_call_(sabrium_core *core, const call *self, const operands *given,
                                      sabrium_result result);

#endif
