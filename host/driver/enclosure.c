/* Readying the vault for an approved program: admitting it, and enclosing the core around it. */
#include "vault.h"

/* The program goes through byte memory, where the core can hash it. The vault says if it is on the list. */
static sabrium_result admit(sabrium_core *core)
{
    const sabrium_image *image = core->job.image;
    uint8_t manifest[SABRIUM_MANIFEST_SIZE];
    sabrium_image_manifest(image, manifest);
    sabrium_write_bytes_(core, 0, manifest, sizeof manifest);
    sabrium_write_bytes_(core, sizeof manifest, sabrium_image_code_(image),
                         (size_t)image->instruction_count * SABRIUM_INSTRUCTION_SIZE);
    bus_write(core, SABRIUM_REG_ENTRY, core->entry);
    bus_write(core, SABRIUM_REG_INTERRUPT_ENABLE, 0);
    give_order(core, SABRIUM_VAULT_ORDER_ADMIT, 0);
    core->vault->admitted_entry = (uint16_t)core->entry;

    sabrium_result result = sabrium_check_accesses_(core);
    if (result == SABRIUM_OK)
        result = sabrium_settle_(core, SABRIUM_STATUS_DONE, 0);
    const unsigned fault = FIELD(bus_read(core, SABRIUM_REG_FAULT), FAULT_CODE);
    if (result == SABRIUM_OK)
        result = sabrium_check_accesses_(core);
    if (result != SABRIUM_OK || !fault)
        return result;
    core->report.fault = fault;
    return SABRIUM_RUN_FAULT;
}

static sabrium_result enclose(sabrium_core *core)
{
    sabrium_result result = sabrium_choose_slot_(core);
    if (result != SABRIUM_OK)
        return result;
    const placement place = sabrium_place_program_(&core->residents, core->job.image);
    core->entry = place.entry;
    if (place.is_new || core->vault->admitted_entry != place.entry ||
        !(bus_read(core, SABRIUM_REG_VAULT_STATUS) & SABRIUM_VAULT_STATUS_ADMITTED))
        result = admit(core);
    if (result != SABRIUM_OK) {
        core->vault->admitted_entry = SABRIUM_PROGRAM_LENGTH; /* whatever the vault has admitted, it is not this */
        return result;
    }

    give_order(core, SABRIUM_VAULT_ORDER_ENCLOSE, core->vault->slot);
    return bus_read(core, SABRIUM_REG_STATUS) & SABRIUM_STATUS_WIPING ? sabrium_settle_(core, 0, 0) : SABRIUM_OK;
}

sabrium_result sabrium_use_vault(sabrium_core *core, sabrium_vault *vault)
{
    static const struct sabrium_vault_calls CALLS = {enclose, sabrium_note_new_key_};
    const sabrium_result result = sabrium_reach_vault_(core);
    if (result != SABRIUM_OK)
        return result;
    if (core->vault) {
        *vault = *core->vault;
    } else {
        *vault = (sabrium_vault){.calls = &CALLS, .admitted_entry = SABRIUM_PROGRAM_LENGTH};
        for (uint8_t slot = 0; slot < SABRIUM_VAULT_SLOTS; slot++)
            vault->ages[slot] = slot;
    }
    core->vault = vault;
    return SABRIUM_OK;
}
