/* Which of the vault's slots holds which key. An empty slot has the tag 0. */
#include "vault.h"

enum { PINNED = 0x80 }; /* beside a slot's age, for as long as it has a tag */

static bool has_key_buffer(const sabrium_image *image, bool is_output)
{
    for (unsigned i = 0; i < image->buffer_count; i++) {
        const sabrium_buffer buffer = sabrium_image_buffer(image, i);
        if (buffer.peer == SABRIUM_PEER_KEY && buffer.is_output == is_output)
            return true;
    }
    return false;
}

/* How readily a slot is given to a new key; 0 for never. */
static unsigned readiness(const sabrium_vault *vault, unsigned slot)
{
    return !vault->tags[slot] ? PINNED : vault->ages[slot] & PINNED ? 0 : vault->ages[slot] + 1u;
}

/* The key's slot, or else the one to give it. */
static uint8_t slot_for(const sabrium_vault *vault, uint64_t tag)
{
    uint8_t best = 0;
    for (uint8_t slot = 0; slot < SABRIUM_VAULT_SLOTS; slot++) {
        if (vault->tags[slot] == tag)
            return slot;
        if (readiness(vault, slot) > readiness(vault, best))
            best = slot;
    }
    return best;
}

/* A slot's age is how many others have been used since it was. */
static void note_use(sabrium_vault *vault)
{
    const int age = vault->ages[vault->slot] % PINNED;
    for (unsigned slot = 0; slot < SABRIUM_VAULT_SLOTS; slot++)
        if (vault->ages[slot] % PINNED < age)
            vault->ages[slot]++;
    vault->ages[vault->slot] &= PINNED;
}

static sabrium_result empty(sabrium_core *core, unsigned slot)
{
    core->vault->tags[slot] = 0;
    give_order(core, SABRIUM_VAULT_ORDER_EMPTY_SLOT, slot);
    const sabrium_result result = sabrium_settle_(core, 0, 0);
    return result == SABRIUM_OK ? sabrium_check_orders_(core) : result;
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
    if (vault->tags[vault->slot] == core->job.slot_tag) {
        note_use(vault);
        return SABRIUM_OK;
    }
    if (takes_key || !readiness(vault, vault->slot))
        return takes_key ? SABRIUM_JOB_KEY_NOT_OPEN : SABRIUM_JOB_NO_FREE_SLOT;
    return vault->tags[vault->slot] ? empty(core, vault->slot) : SABRIUM_OK;
}

void sabrium_note_new_key_(sabrium_core *core)
{
    if (has_key_buffer(core->job.image, true)) {
        core->vault->tags[core->vault->slot] = core->job.slot_tag;
        note_use(core->vault);
        core->vault->ages[core->vault->slot] = core->job.pins_key ? PINNED : 0;
    }
}

/* The key may have no tag: the vault stores it when the run passes, whether or not the driver collects that run. */
sabrium_result sabrium_close_key(sabrium_core *core, uint64_t slot_tag)
{
    sabrium_result result = sabrium_reach_vault_(core);
    if (result != SABRIUM_OK || !core->vault || !slot_tag)
        return result;
    const uint32_t full = FIELD(bus_read(core, SABRIUM_REG_VAULT_STATUS), VAULT_STATUS_FULL_SLOTS);
    for (unsigned slot = 0; slot < SABRIUM_VAULT_SLOTS && result == SABRIUM_OK; slot++)
        if (core->vault->tags[slot] ? core->vault->tags[slot] == slot_tag : full >> slot & 1)
            result = empty(core, slot);
    return result;
}

sabrium_result sabrium_retag_key_(sabrium_core *core, uint64_t old_tag, uint64_t new_tag)
{
    const sabrium_result result = sabrium_close_key(core, new_tag);
    uint64_t *tag = &core->vault->tags[slot_for(core->vault, old_tag)];
    if (result == SABRIUM_OK && *tag == old_tag)
        *tag = new_tag;
    return result;
}
