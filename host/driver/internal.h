/* What the driver's files share. */
#ifndef SABRIUM_INTERNAL_H
#define SABRIUM_INTERNAL_H

#include "sabrium.h"
#include "sabrium_isa.h"
#include "sabrium_registers.h"
#include "sabrium_vault.h"

/* All that is needed of a C library. A freestanding compiler need not have <string.h>. */
int (memcmp)(const void *, const void *, size_t);
void *(memcpy)(void *, const void *, size_t);
void *(memset)(void *, int, size_t);
int (strcmp)(const char *, const char *);

enum { BUFFER_ALIGNMENT = 8 }; /* of buffers in byte memory, and of KEEP */
enum { PAGE_COUNT = 8 };       /* of byte memory, with the feature `indexing`; each fills the window */

#define COUNT(array) (sizeof(array) / sizeof *(array))
#define FIELD(word, name) (((word) & SABRIUM_##name##_MASK) >> SABRIUM_##name##_SHIFT)

static inline uint32_t byte_memory_size(uint32_t features)
{
    if (features & SABRIUM_FEATURE_CONVOLUTION)
        return SABRIUM_SMALL_BYTES_;
    return (uint32_t)SABRIUM_WINDOW_BYTES_SIZE * (features & SABRIUM_FEATURE_INDEXING ? PAGE_COUNT : 1);
}

static inline uint32_t bus_read(const sabrium_core *core, uint32_t address)
{
    return core->backend.read32(core->backend.context, address);
}

static inline void bus_write(const sabrium_core *core, uint32_t address, uint32_t value)
{
    core->backend.write32(core->backend.context, address, value);
}

static inline void bus_wait(const sabrium_core *core, uint32_t cycles)
{
    core->backend.wait(core->backend.context, cycles);
}

static inline uint64_t bus_clock(const sabrium_core *core)
{
    return core->backend.clock ? core->backend.clock(core->backend.context) : 0;
}

/* Up to four bytes, the first in the low bits. */
static inline uint32_t little_endian(const uint8_t *bytes, size_t count)
{
    return (count > 0 ? bytes[0] : 0u) | (count > 1 ? (uint32_t)bytes[1] << 8 : 0) |
           (count > 2 ? (uint32_t)bytes[2] << 16 : 0) | (count > 3 ? (uint32_t)bytes[3] << 24 : 0);
}

static inline void store_little_endian(uint8_t *bytes, size_t count, uint32_t word)
{
    for (size_t i = 0; i < count && i < 4; i++, word >>= 8)
        bytes[i] = (uint8_t)word;
}

/* The stores are volatile, so that the compiler keeps them even if nothing reads the bytes again. */
static inline void erase(uint8_t *bytes, size_t count)
{
    volatile uint8_t *target = bytes;
    while (count--)
        *target++ = 0;
}

static inline uint64_t job_timeout(const sabrium_job *job)
{
    return job->timeout ? job->timeout : (uint64_t)job->cycle_limit + SABRIUM_DEFAULT_TIMEOUT;
}

/* A core points to these while its job queue is active. So firmware that submits nothing links none of the queue. */
struct sabrium_queue_calls {
    /* Stops the queue, after its jobs or at once, and wipes all. */
    sabrium_result (*leave)(sabrium_core *core, bool waits);
    sabrium_result (*forget_keys)(sabrium_core *core);
};

/* Likewise for a vault, once sabrium_use_vault has been called. */
struct sabrium_vault_calls {
    /* In place of loading the job's program. */
    sabrium_result (*enclose)(sabrium_core *core);
    /* After a run that has passed. */
    void (*note_new_key)(sabrium_core *core);
};

static inline bool needs_vault(const sabrium_image *image)
{
    return image->features & SABRIUM_FEATURE_VAULT;
}

/* digest.c */
void sabrium_digest_(const uint8_t *bytes, size_t count, uint32_t digest[4]);

/* image.c */
typedef struct image_constants {
    const uint8_t *data;
    uint32_t address, length; /* both 0 if the image has none */
} image_constants;
image_constants sabrium_image_constants_(const sabrium_image *image);
const char *sabrium_reason_given_(const sabrium_image *image, unsigned number); /* never NULL */
const uint8_t *sabrium_image_code_(const sabrium_image *image);

/* text.c: NULL if there is none. */
const char *sabrium_serving_build_(uint32_t features);

/* device.c */
/* Checks the identity and version registers, and writes nothing. */
sabrium_result sabrium_identify_(const sabrium_backend *backend);
/* Identifies the core, and notes its features. */
sabrium_result sabrium_learn_features_(sabrium_core *core);
/* Closes the back end without an access to the core. */
void sabrium_release_(sabrium_core *core);
sabrium_result sabrium_read_status_(const sabrium_core *core, uint32_t *status);
/* Checks that the core is still there, was not reset, and took every access since MISUSE was last cleared. */
sabrium_result sabrium_check_accesses_(const sabrium_core *core);
/* Waits until the core neither runs nor wipes, and shows the bits in `required`. A bit in `forbidden` then means that
 * it did not take the last command. */
sabrium_result sabrium_settle_(const sabrium_core *core, uint32_t required, uint32_t forbidden);
/* Wipe-work spares the loaded key. */
sabrium_result sabrium_stop_and_wipe_(sabrium_core *core, uint32_t wipe_command);
/* Ends the run with this result, unless the core then fails to wipe. */
sabrium_result sabrium_finish_(sabrium_core *core, sabrium_result result);
/* A reset between runs takes the programs and the key, which must then be sent again. */
sabrium_result sabrium_notice_reset_(sabrium_core *core);

/* handover.c: for users that lock a core only for each run. `user` is a random number that no other user has. */
/* Readies a core that was handed over, or a zeroed one with a back end. It wipes all unless the last user handed over,
 * and keeps the programs only if that was this user. */
sabrium_result sabrium_take_over_(sabrium_core *core, uint64_t user);
/* For a core that has no job and holds no key. A job queue stays active. If this fails, close the core. */
sabrium_result sabrium_hand_over_(sabrium_core *core, uint64_t user);

/* residents.c */
typedef struct placement {
    unsigned entry, length; /* with the illegal instructions that follow the program */
    uint64_t tag;           /* not 0, and another once the program has been overwritten */
    unsigned record;        /* its index among the residents */
    bool is_new;
} placement;
/* How many instructions can still be loaded before this entry is overwritten. */
static inline unsigned life_left(const struct sabrium_residents *residents, unsigned entry)
{
    return (entry - residents->next) % SABRIUM_PROGRAM_LENGTH;
}
/* Finds the program among the residents, or gives it a place. */
placement sabrium_place_program_(struct sabrium_residents *residents, const sabrium_image *image);
/* Also sends it to the core. Returns its entry. */
unsigned sabrium_load_program_(sabrium_core *core, const sabrium_image *image);

/* buffers.c */
sabrium_result sabrium_check_job_(const sabrium_core *core, const sabrium_job *job, sabrium_report *report);
uint32_t sabrium_buffer_address_(const sabrium_image *image, const char *name, bool is_output);
void sabrium_write_inputs_(const sabrium_core *core); /* and the constants */
void sabrium_read_outputs_(const sabrium_core *core);

/* transfers.c: the address is in byte memory, and aligned. */
void sabrium_write_bytes_(const sabrium_core *core, uint32_t address, const uint8_t *bytes, size_t count);
void sabrium_read_bytes_(const sabrium_core *core, uint32_t address, uint8_t *bytes, size_t count);

/* keys.c: evicting and then sending makes the core hold this key and no other. NULL stands for none. */
const sabrium_input *sabrium_job_key_(const sabrium_job *job);
sabrium_result sabrium_evict_other_key_(sabrium_core *core, const sabrium_input *key);
void sabrium_send_key_(sabrium_core *core, const sabrium_input *key);

/* message.c: feeding returns how many writes it made, or -1 if the job's reader failed. */
void sabrium_begin_message_(sabrium_core *core);
int sabrium_feed_message_(sabrium_core *core);

#endif
