/* What the vault's files share. */
#ifndef SABRIUM_DRIVER_VAULT_H
#define SABRIUM_DRIVER_VAULT_H

#include "internal.h"

static inline void give_order(const sabrium_core *core, uint32_t order, unsigned slot)
{
    bus_write(core, SABRIUM_REG_VAULT_COMMAND, order | (uint32_t)slot << SABRIUM_VAULT_COMMAND_SLOT_SHIFT);
}

/* approvals.c: readies an idle core for an order, or says why there is no vault to take it. */
sabrium_result sabrium_reach_vault_(sabrium_core *core);
/* Whether the core took the accesses since then. */
sabrium_result sabrium_check_orders_(sabrium_core *core);

/* key_slots.c */
sabrium_result sabrium_choose_slot_(sabrium_core *core);
void sabrium_note_new_key_(sabrium_core *core);
/* A key that has the new tag already is erased. */
sabrium_result sabrium_retag_key_(sabrium_core *core, uint64_t old_tag, uint64_t new_tag);

#endif
