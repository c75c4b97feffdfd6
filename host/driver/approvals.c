/* The vault's list of approved programs, and what it knows a program by. */
#include "vault.h"

sabrium_result sabrium_reach_vault_(sabrium_core *core)
{
    sabrium_result result = sabrium_abort(core);
    if (result == SABRIUM_OK && !(core->features & SABRIUM_FEATURE_VAULT)) {
        core->report.serving_build = sabrium_serving_build_(SABRIUM_FEATURE_VAULT);
        result = SABRIUM_JOB_MISSING_FEATURE;
    }
    return result == SABRIUM_OK ? sabrium_notice_reset_(core) : result;
}

/* Only a wipe clears MISUSE, so without one every later call would fail too. */
sabrium_result sabrium_check_orders_(sabrium_core *core)
{
    const sabrium_result result = sabrium_check_accesses_(core);
    core->needs_wipe |= result != SABRIUM_OK;
    return result;
}

sabrium_result sabrium_read_vault_status(sabrium_core *core, sabrium_vault_status *status)
{
    const sabrium_result result = sabrium_reach_vault_(core);
    const uint32_t word = result == SABRIUM_OK ? bus_read(core, SABRIUM_REG_VAULT_STATUS) : 0;
    *status = (sabrium_vault_status){
        .is_locked = word & SABRIUM_VAULT_STATUS_LOCKED,
        .has_device_secret = word & SABRIUM_VAULT_STATUS_HAS_SECRET,
        .is_zeroized = word & SABRIUM_VAULT_STATUS_ZEROIZED,
        .approved_programs = FIELD(word, VAULT_STATUS_APPROVED),
    };
    for (uint32_t full = FIELD(word, VAULT_STATUS_FULL_SLOTS); full; full >>= 1)
        status->open_keys += full & 1;
    return result == SABRIUM_OK ? sabrium_check_orders_(core) : result;
}

sabrium_result sabrium_approve_programs(sabrium_core *core, const uint8_t *digests, size_t count)
{
    sabrium_vault_status status;
    const sabrium_result result = sabrium_read_vault_status(core, &status);
    if (result != SABRIUM_OK)
        return result;
    if (status.is_locked)
        return SABRIUM_LIST_LOCKED;
    if (count > SABRIUM_VAULT_APPROVALS - status.approved_programs)
        return SABRIUM_LIST_FULL;
    for (size_t offset = 0; offset < count * SABRIUM_DIGEST_SIZE; offset += 4)
        bus_write(core, SABRIUM_REG_VAULT_APPROVE, little_endian(digests + offset, 4));
    return sabrium_check_orders_(core);
}

/* A reset has emptied the list, and firmware must hear of that before it hands over. */
sabrium_result sabrium_lock_vault(sabrium_core *core)
{
    const bool was_reset = core->backend.read32 && sabrium_check_accesses_(core) == SABRIUM_CORE_RESET;
    const sabrium_result result = sabrium_reach_vault_(core);
    if (result != SABRIUM_OK || was_reset)
        return result != SABRIUM_OK ? result : SABRIUM_CORE_RESET;
    give_order(core, SABRIUM_VAULT_ORDER_LOCK, 0);
    return sabrium_check_orders_(core);
}

static unsigned manifest_word_of(sabrium_buffer buffer)
{
    switch (buffer.peer) {
    case SABRIUM_PEER_KEY: return buffer.is_output ? SABRIUM_MANIFEST_NEW_KEY : SABRIUM_MANIFEST_KEY;
    case SABRIUM_PEER_ENTROPY: return SABRIUM_MANIFEST_ENTROPY;
    case SABRIUM_PEER_DEVICE_SECRET: return SABRIUM_MANIFEST_DEVICE_SECRET;
    default: return buffer.is_output ? SABRIUM_MANIFEST_OUTPUTS : SABRIUM_MANIFEST_INPUTS;
    }
}

/* A span runs from the first of its buffers to the last. Both its halves count bytes. */
void sabrium_image_manifest(const sabrium_image *image, uint8_t manifest[SABRIUM_MANIFEST_SIZE])
{
    memset(manifest, 0, SABRIUM_MANIFEST_SIZE);
    const uint32_t length_field = (uint32_t)image->instruction_count << SABRIUM_MANIFEST_OUTLINE_LENGTH_SHIFT;
    store_little_endian(manifest, 4, SABRIUM_VAULT_FORMAT | length_field);
    for (unsigned i = 0; i < image->buffer_count; i++) {
        const sabrium_buffer buffer = sabrium_image_buffer(image, i);
        if (!buffer.length)
            continue;
        uint8_t *span = manifest + 8 * manifest_word_of(buffer);
        const uint32_t start = little_endian(span, 4), length = little_endian(span + 4, 4);
        const uint32_t end = (buffer.address + buffer.length + BUFFER_ALIGNMENT - 1) & ~(BUFFER_ALIGNMENT - 1u);
        const uint32_t first = length && start < buffer.address ? start : buffer.address;
        store_little_endian(span, 4, first);
        store_little_endian(span + 4, 4, (start + length > end ? start + length : end) - first);
    }
}
