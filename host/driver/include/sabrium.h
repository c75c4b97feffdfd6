/* The Sabrium driver: runs program images on a core that it reaches through three callbacks.
 *
 * It is freestanding C99, and allocates nothing. Use one core from one thread at a time, and not from its own
 * callbacks. sabrium_schemes.h has a call for each operation of the shipped schemes.
 *
 * Later releases only add, so your source keeps working if it follows these rules:
 * - Compile with the headers of the library that you link. The sizes of structs may change.
 * - Start a sabrium_backend or sabrium_job from zero, and set its members by name. Zero will be the default of new
 *   ones. sabrium_input and sabrium_output will not grow.
 * - Take a result that you do not know for a failure. Those below keep their numbers.
 * - Leave alone the members of sabrium_core, and all names that end in an underscore. */
#ifndef SABRIUM_H
#define SABRIUM_H

#define SABRIUM_API_LEVEL 2 /* rises with each release that adds to the C interface */

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

enum {
    SABRIUM_FORMAT_VERSION = 1, /* of an image that needs only SABRIUM_FEATURE_BASE */
    SABRIUM_NEWEST_FORMAT_VERSION = 2,
    SABRIUM_ISA_VERSION = 1, /* the least that a core must have */
    SABRIUM_NEWEST_ISA_VERSION = 2,
    SABRIUM_PROGRAM_LENGTH = 1024, /* instructions */
    SABRIUM_INSTRUCTION_SIZE = 12, /* bytes */
    SABRIUM_QUEUE_DEPTH = 64,      /* jobs */
    SABRIUM_DEFAULT_TIMEOUT = 16777216 /* cycles */
};

typedef enum sabrium_result {
    SABRIUM_OK = 0,  /* from a run: the core passed it. Nothing else means that a signature is valid */
    SABRIUM_PENDING, /* the run goes on: call sabrium_poll again */

    /* The run ended without outputs. */
    SABRIUM_RUN_REFUSED = 0x10, /* see sabrium_report.reason */
    SABRIUM_RUN_FAULT,          /* see sabrium_report.fault */
    SABRIUM_RUN_TIMEOUT,        /* see sabrium_job.timeout and sabrium_report.fault */
    SABRIUM_RUN_STARVED,        /* the program read past the message's end */
    SABRIUM_RUN_MESSAGE_FAILED, /* sabrium_job.read_message gave up */
    SABRIUM_RUN_NOT_STARTED,    /* sabrium_poll found no run */
    SABRIUM_RUN_CANCELLED,      /* by sabrium_cancel or sabrium_close */
    SABRIUM_RUN_TRANSFER_FAILED, /* see sabrium_report.job_code */

    /* The job does not suit its image or the core, and nothing ran. See sabrium_report.buffer. */
    SABRIUM_JOB_MISSING_BUFFER = 0x20,
    SABRIUM_JOB_UNKNOWN_BUFFER,
    SABRIUM_JOB_REPEATED_BUFFER,
    SABRIUM_JOB_WRONG_LENGTH,
    SABRIUM_JOB_UNREAD_MESSAGE,
    SABRIUM_JOB_BAD_KEY,
    SABRIUM_JOB_MISSING_FEATURE, /* see sabrium_report.serving_build */
    SABRIUM_JOB_BAD_CONTEXT,
    SABRIUM_JOB_NO_RANDOMNESS, /* see sabrium_set_randomness */
    SABRIUM_JOB_NO_VAULT,      /* see sabrium_use_vault, for these four */
    SABRIUM_JOB_NO_SLOT_TAG,
    SABRIUM_JOB_KEY_NOT_OPEN,
    SABRIUM_JOB_NO_FREE_SLOT,

    /* From sabrium_image_parse. */
    SABRIUM_IMAGE_FOREIGN = 0x30,
    SABRIUM_IMAGE_OTHER_FORMAT,
    SABRIUM_IMAGE_OTHER_ISA,
    SABRIUM_IMAGE_WRONG_SIZE,
    SABRIUM_IMAGE_BAD_CHECKSUM,
    SABRIUM_IMAGE_BAD_HEADER,
    SABRIUM_IMAGE_BAD_BUFFER,
    SABRIUM_IMAGE_BAD_REASON,

    /* The trouble is with the device. An open core stays open, and the next call tries it again. */
    SABRIUM_CORE_FOREIGN = 0x40,
    SABRIUM_CORE_OTHER_VERSION,
    SABRIUM_CORE_SILENT,  /* it does not answer, or is closed */
    SABRIUM_CORE_MISUSED, /* it ignored an access */
    SABRIUM_CORE_RESET,   /* it was reset during the run */
    SABRIUM_CORE_BAD_MEMORY, /* see sabrium_memory */
    SABRIUM_CORE_GARBLED,    /* a frame to or from it was cut or garbled */

    /* From sabrium_approve_programs. Nothing was approved. */
    SABRIUM_LIST_LOCKED = 0x50,
    SABRIUM_LIST_FULL
} sabrium_result;

const char *sabrium_result_text(sabrium_result result);

/* For the codes of the FAULT register. */
const char *sabrium_fault_name(unsigned code);
const char *sabrium_fault_text(unsigned code);

/* For the codes with which the job queue ends a job. */
const char *sabrium_job_code_name(unsigned code);
const char *sabrium_job_code_text(unsigned code);

/* Memory that both the driver and a core's job queue reach. It takes 10 KB, and 44 KB for each job that can be under
 * way at once. The driver cleans no cache, so the memory must be uncached or coherent. */
typedef struct sabrium_memory {
    void *bytes;          /* a multiple of 8; NULL for a core without a job queue */
    uint64_t bus_address; /* the same place as the queue sees it; a multiple of 4,096 */
    size_t size;
    bool is_coherent;    /* the queue's accesses must snoop the processor's caches */
    void (*fence)(void); /* optional: keeps earlier accesses to this memory and the registers before later ones */
} sabrium_memory;

/* How the driver reaches a core. Addresses are those of sabrium_registers.h, and each read or write is one aligned
 * access, in order. The driver adds up its waits to find a timeout, so a wait may end late but never early. */
typedef struct sabrium_backend {
    void *context;
    uint32_t (*read32)(void *context, uint32_t address); /* all ones if the core does not answer */
    void (*write32)(void *context, uint32_t address, uint32_t value);
    void (*wait)(void *context, uint32_t cycles); /* until the interrupt is high, or for that many core cycles */
    uint64_t (*clock)(void *context);             /* optional: core cycles so far, to count bus and wipe time */
    void (*close)(void *context);                 /* optional */
    sabrium_memory memory;                        /* optional: lets sabrium_submit use the core's job queue */

    /* Optional: the same as read32 or write32 on successive words, but faster. The first byte lies in a word's low
     * bits, and a write fills its last word with zeros. The bytes may have any alignment. */
    void (*read_bytes)(void *context, uint32_t address, uint8_t *bytes, size_t count);
    void (*write_bytes)(void *context, uint32_t address, const uint8_t *bytes, size_t count);
    /* Optional, for a link that can lose an access. From then on, reads must give all ones and writes do nothing, until
     * this is called. It returns the cause, or SABRIUM_OK if every access since its last call has arrived. */
    sabrium_result (*recover)(void *context);
} sabrium_backend;

/* The back end for a core on this processor's own bus, mapped as device memory. The base becomes its context.
 * Its wait polls the core, so it needs neither a timer nor the interrupt. Replace that to sleep instead. */
void sabrium_open_mapped(sabrium_backend *backend, void *base);

/* A checked view of an image's bytes, which must outlive it. Only sabrium_image_parse may fill one in. */
typedef struct sabrium_image {
    const uint8_t *bytes;
    unsigned instruction_count, buffer_count, reason_count;
    bool reads_message;
    uint32_t features; /* those that a core needs to run it; sabrium_isa.h names the bits */
    uint32_t code_digest_[4];
} sabrium_image;

/* Who fills an input or takes an output. A job gives only the host's: the others are the vault's. */
typedef enum sabrium_peer {
    SABRIUM_PEER_HOST,
    SABRIUM_PEER_KEY,
    SABRIUM_PEER_ENTROPY,
    SABRIUM_PEER_DEVICE_SECRET
} sabrium_peer;

typedef struct sabrium_buffer {
    const char *name;
    unsigned address, length;
    bool is_output, is_secret;
    sabrium_peer peer;
} sabrium_buffer;

sabrium_result sabrium_image_parse(sabrium_image *image, const uint8_t *bytes, size_t size);

/* The index must be below buffer_count. */
sabrium_buffer sabrium_image_buffer(const sabrium_image *image, unsigned index);

/* Reasons count from 1. NULL if the image has no such reason. */
const char *sabrium_image_reason(const sabrium_image *image, unsigned number);

typedef struct sabrium_input {
    const char *name;
    const uint8_t *data;
    size_t length;
    uint64_t key_tag; /* 0, or see sabrium_load_key */
} sabrium_input;

typedef struct sabrium_output {
    const char *name;
    uint8_t *data;
    size_t length;
} sabrium_output;

/* One run. Zero is the default of every member but the image. What it points to must outlive the run. */
typedef struct sabrium_job {
    const sabrium_image *image;
    const sabrium_input *inputs; /* every input of the image, in any order */
    size_t input_count;
    const sabrium_output *outputs; /* the outputs that you want; they get results only if the run gives SABRIUM_OK */
    size_t output_count;

    /* The message is these bytes, then all that read_message gives. It returns how many bytes it stored,
     * 0 at the end, or a negative number to abandon the run. */
    const uint8_t *message;
    size_t message_length;
    ptrdiff_t (*read_message)(void *context, uint8_t *data, size_t capacity);
    void *message_context;

    bool single_issue;    /* one engine at a time, to measure what dual issue gains */
    bool pins_key;        /* see sabrium_use_vault */
    uint32_t cycle_limit; /* the core faults when it reaches this; 0 for none */
    uint32_t timeout;     /* cycles to wait on a core that takes no message bytes and does not end;
                           * 0 for SABRIUM_DEFAULT_TIMEOUT beyond the cycle limit */
    uint64_t slot_tag;    /* see sabrium_use_vault */
} sabrium_job;

typedef struct sabrium_counters {
    /* The core works on while a message of over 251 bytes arrives (248 in a job queue), so then cycles and message_wait
     * vary with the speed of the bus. In a job queue, bus_cycles is all the rest from the doorbell until the driver saw
     * the completion, and wipe_cycles is 0, since the wipe goes on after that. */
    uint32_t cycles, attempts, stream_busy, arithmetic_busy, stalls, message_wait; /* the core's; 0 after a fault */
    uint64_t bus_cycles;  /* loading the program and inputs before the run, and reading results after it */
    uint64_t wipe_cycles; /* the wipe after the run, and any before it to evict a loaded key */
} sabrium_counters;

/* Details of the last run. Its strings belong to the job or its image. */
typedef struct sabrium_report {
    sabrium_counters counters;
    const char *reason;     /* why the program refused */
    unsigned fault;         /* a code of the FAULT register; ABORTED if a timeout stopped the program */
    unsigned fault_address; /* if there is a fault; counted from the image's first instruction */
    const char *buffer;     /* the input or output that does not suit the image */
    const char *serving_build; /* one that has the features that this core lacks; NULL if the driver knows none */
    unsigned job_code, core;   /* from a job queue: a SABRIUM_JOB_CODE of sabrium_queue_map.h, and which core had it */
} sabrium_report;

/* A submitted job. While its result is SABRIUM_PENDING the driver holds on to it, so it must not move or go. */
typedef struct sabrium_ticket {
    sabrium_result result;
    sabrium_report report;

    /* The rest is private. */
    struct sabrium_ticket *next;
    sabrium_job job;
    uint64_t descriptor[16], submitted_at;
    unsigned slot;
    uint16_t number;
    bool message_failed;
} sabrium_ticket;

/* Declared here only so that you can allocate it. Its members are private. */
typedef struct sabrium_core {
    sabrium_backend backend;
    sabrium_job job;
    sabrium_report report;
    uint32_t features;
    bool running, needs_wipe;
    unsigned entry;
    uint64_t cycles_waited;
    struct sabrium_kept {
        uint64_t tag;
        size_t length;
    } key;
    struct sabrium_feed {
        uint8_t chunk[128];
        const uint8_t *next;
        size_t left;
        bool ended;
    } feed;
    struct sabrium_residents {
        struct sabrium_resident {
            uint32_t digest[4];
            uint16_t entry, length;
        } programs[16];
        unsigned next;
        uint64_t laps;
    } residents;
    struct sabrium_queue {
        const struct sabrium_queue_calls *calls;
        sabrium_ticket *tickets;
        uint64_t cycles_waited;
        unsigned slot_count;
        uint16_t submitted, collected;
        uint8_t code_in_slot[SABRIUM_QUEUE_DEPTH];
    } queue;
    struct sabrium_library {
        int (*draw)(void *context, uint8_t *bytes, size_t count);
        void *draw_context;
        sabrium_input kept;
    } library;
    struct sabrium_vault *vault;
} sabrium_core;

/* Checks the core's identity, and that its versions are no older than the driver needs. Stops what it was doing, and
 * wipes it. The core takes over the back end, and closes it if this fails. */
sabrium_result sabrium_open(sabrium_core *core, const sabrium_backend *backend);

/* Those of an open core, as in sabrium_image.features. */
uint32_t sabrium_features(const sabrium_core *core);

/* Stops any run, cancels any submitted job, wipes everything and closes the back end. */
sabrium_result sabrium_close(sabrium_core *core);

/* Runs a job to its end, then wipes working memory however it ended. A core that does not wipe fails the run. */
sabrium_result sabrium_run(sabrium_core *core, const sabrium_job *job);

/* sabrium_run in short steps: start, then poll while the result is SABRIUM_PENDING, or abort.
 * Starting a job abandons an unfinished one. */
sabrium_result sabrium_start(sabrium_core *core, const sabrium_job *job);
sabrium_result sabrium_poll(sabrium_core *core);
sabrium_result sabrium_abort(sabrium_core *core);

/* Jobs that run side by side, on a core with a job queue and a back end with memory. On any other, sabrium_submit runs
 * the job to its end, so one program serves every build.
 *
 * sabrium_submit copies the inputs, and returns the ticket's result, mostly SABRIUM_PENDING. If the queue is full, it
 * first waits for a job to end. The job's image, outputs and message must outlive the run. Any of these four calls may
 * end other jobs too, and call their read_message.
 *
 * sabrium_run and sabrium_start use no queue: they wait for its jobs and stop it, which costs two wipes. */
sabrium_result sabrium_submit(sabrium_core *core, const sabrium_job *job, sabrium_ticket *ticket);

/* Returns the job's result once it has ended. With NULL it waits for all jobs, and for the wipes after them. */
sabrium_result sabrium_wait(sabrium_core *core, sabrium_ticket *ticket);

/* sabrium_wait in short steps: waits for the interrupt or so many cycles, then ends the jobs that are complete.
 * Returns SABRIUM_PENDING while any job or wipe goes on. */
sabrium_result sabrium_advance(sabrium_core *core, uint32_t cycles);

/* Stops a job and waits for it. It may have ended first, and then keeps its result. */
sabrium_result sabrium_cancel(sabrium_core *core, sabrium_ticket *ticket);

/* A key can stay in the core between runs, which saves sending it again. Give its input a key_tag: any number but 0
 * that you never use for other bytes. The input must lie at address 0, and the program must not write over it.
 *
 * The core holds one key. It is wiped by a job that does not use it, by a run that neither passes nor refuses, by
 * sabrium_unload_key and by sabrium_close. A job whose key is not in the core sends it, so sabrium_load_key (which
 * ignores the name) only does that ahead of time. Both calls abandon an unfinished job.
 *
 * Behind a job queue each core holds one key. There sabrium_unload_key waits for all jobs, and wipes every core's. */
sabrium_result sabrium_load_key(sabrium_core *core, const sabrium_input *key);
sabrium_result sabrium_unload_key(sabrium_core *core, uint64_t key_tag);

/* The next run overwrites the report, and sabrium_close clears it. */
const sabrium_report *sabrium_last_run(const sabrium_core *core);

#ifdef __cplusplus
}
#endif

#endif
