/* Which of the vault's slots holds which key. */
#include "vault.h"

typedef struct sabrium_open_key open_key; /* of an empty slot, all zero */

static bool has_key_buffer(const sabrium_image *image, bool is_output)
{
    for (unsigned i = 0; i < image->buffer_count; i++) {
        const sabrium_buffer buffer = sabrium_image_buffer(image, i);
        if (buffer.peer == SABRIUM_PEER_KEY && buffer.is_output == is_output)
            return true;
    }
    return false;
}

/* The key's slot, or else the one to give it. */
static unsigned slot_for(const sabrium_vault *vault, uint64_t tag)
{
    unsigned oldest = 0;
    for (unsigned slot = 0; slot < SABRIUM_KEY_SLOTS; slot++) {
        if (vault->keys[slot].tag == tag)
            return slot;
        if (vault->keys[slot].last_use < vault->keys[oldest].last_use)
            oldest = slot;
    }
    return oldest;
}

static sabrium_result empty(sabrium_core *core, unsigned slot)
{
    core->vault->keys[slot] = (open_key){0};
    give_order(core, SABRIUM_VAULT_ORDER_EMPTY_SLOT, slot);
    const sabrium_result result = sabrium_settle_(core, 0, 0);
    return result == SABRIUM_OK ? sabrium_check_accesses_(core) : result;
}

/* An evicted key is erased first. Otherwise a run that failed would leave it where no tag could reach it. */
sabrium_result sabrium_choose_slot_(sabrium_core *core)
{
    sabrium_vault *vault = core->vault;
    const bool takes_key = has_key_buffer(core->job.image, false);
    if (!takes_key && !has_key_buffer(core->job.image, true))
        return SABRIUM_OK;
    if (!core->job.slot_tag)
        return SABRIUM_JOB_NO_SLOT_TAG;
    vault->slot = slot_for(vault, core->job.slot_tag);
    open_key *held = &vault->keys[vault->slot];
    if (held->tag == core->job.slot_tag) {
        held->last_use = ++vault->uses;
        return SABRIUM_OK;
    }
    return takes_key ? SABRIUM_JOB_KEY_NOT_OPEN : held->tag ? empty(core, vault->slot) : SABRIUM_OK;
}

void sabrium_note_new_key_(sabrium_core *core)
{
    if (has_key_buffer(core->job.image, true))
        core->vault->keys[core->vault->slot] = (open_key){core->job.slot_tag, ++core->vault->uses};
}

sabrium_result sabrium_close_key(sabrium_core *core, uint64_t slot_tag)
{
    const sabrium_result result = sabrium_reach_vault_(core);
    if (result != SABRIUM_OK || !core->vault || !slot_tag)
        return result;
    const unsigned slot = slot_for(core->vault, slot_tag);
    return core->vault->keys[slot].tag == slot_tag ? empty(core, slot) : SABRIUM_OK;
}
