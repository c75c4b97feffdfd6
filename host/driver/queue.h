/* What the files of the job queue's driver share. */
#ifndef SABRIUM_QUEUE_INTERNAL_H
#define SABRIUM_QUEUE_INTERNAL_H

#include "internal.h"
#include "sabrium_queue_map.h"

/* The window holds the two rings, then a slot for each job: a mirror of byte memory, the code and a part of the
 * message. Places count words. */
enum {
    RING_ORDER = 6,
    RING_LENGTH = 1 << RING_ORDER,
    COMPLETIONS = RING_LENGTH * SABRIUM_DESCRIPTOR_WORDS,
    SLOTS = COMPLETIONS + RING_LENGTH * SABRIUM_COMPLETION_WORDS,

    MIRROR_WORDS = SABRIUM_WINDOW_BYTES_SIZE / 8,
    CODE_WORDS = SABRIUM_PROGRAM_LENGTH * SABRIUM_INSTRUCTION_SIZE / 8,
    PART_SIZE = 16384, /* bytes */
    SLOT_WORDS = MIRROR_WORDS + CODE_WORDS + PART_SIZE / 8
};

#define PLACE(value, name) ((uint64_t)(value) << SABRIUM_##name##_SHIFT)

static inline uint32_t descriptor_place(uint16_t number)
{
    return (uint32_t)number % RING_LENGTH * SABRIUM_DESCRIPTOR_WORDS;
}

static inline unsigned jobs_under_way(const sabrium_core *core)
{
    unsigned count = 0;
    for (const sabrium_ticket *each = core->queue.tickets; each; each = each->next)
        count++;
    return count;
}

/* queue.c: for a queue that is active and has no job. `next` is the number of its next one. */
void sabrium_adopt_queue_(sabrium_core *core, uint16_t next);

/* window.c: the memory may be mapped as a device's, so all of these make only aligned accesses of whole words. */
void sabrium_put_bytes_(const sabrium_core *core, uint32_t place, const uint8_t *bytes, size_t count);
void sabrium_get_bytes_(const sabrium_core *core, uint32_t place, uint8_t *bytes, size_t count);
void sabrium_put_word_(const sabrium_core *core, uint32_t place, uint64_t value);
uint64_t sabrium_get_word_(const sabrium_core *core, uint32_t place);
void sabrium_erase_words_(const sabrium_core *core, uint32_t place, uint32_t count);
void sabrium_fence_(const sabrium_core *core);

/* slots.c */
/* Gives the ticket a free slot, copies its job there, and fills in its descriptor. Fails if the job's reader does. */
bool sabrium_stage_(sabrium_core *core, sabrium_ticket *ticket);
/* Returns the bytes of the message's next part, or -1 if the job's reader failed. */
ptrdiff_t sabrium_stage_part_(sabrium_core *core, sabrium_ticket *ticket);
void sabrium_deliver_outputs_(const sabrium_core *core, const sabrium_ticket *ticket);
/* Leaves only the code. */
void sabrium_erase_slot_(const sabrium_core *core, const sabrium_ticket *ticket);

/* completions.c */
sabrium_ticket *sabrium_find_ticket_(const sabrium_core *core, uint16_t number);
void sabrium_request_cancel_(const sabrium_core *core, const sabrium_ticket *ticket);
/* For a queue that has stopped or is lost. */
void sabrium_end_all_(sabrium_core *core, sabrium_result result);
/* Ends the jobs that have completions, and feeds a hungry one. Returns whether there was any such thing to do. */
bool sabrium_serve_(sabrium_core *core, uint32_t queue_status);

#endif
