/* The core's vault: booting a simulated one, and taking keys out of its slots. */
#include "provider.h"

/* A simulator has no boot firmware. A board's list is never touched: whoever fills it is trusted with the secret. */
static sabrium_result boot(sabrium_core *core)
{
    sabrium_vault_status status;
    sabrium_result result = sabrium_read_vault_status(core, &status);
    if (result != SABRIUM_OK || status.is_locked)
        return result;
    for (const scheme *const *each = SCHEMES; *each && result == SABRIUM_OK; each++)
        result = sabrium_approve_programs(core, (*each)->digests, (*each)->digest_count);
    return result == SABRIUM_OK ? sabrium_lock_vault(core) : result;
}

sabrium_result reach_vault(provider *self)
{
    if (self->core.vault)
        return SABRIUM_OK;
    if (!(sabrium_features(&self->core) & SABRIUM_FEATURE_VAULT)) /* nor may a job queue be disturbed */
        return SABRIUM_JOB_MISSING_FEATURE;
    const sabrium_result result = is_board(self) ? SABRIUM_OK : boot(&self->core);
    return result == SABRIUM_OK ? sabrium_use_vault(&self->core, &self->vault) : result;
}

/* If another process has the core, it has erased every slot. */
void close_sealed_key(provider *self, const scheme *of, const uint8_t *sealed)
{
    if (!of->sealing.opener)
        return;
    int cancellation;
    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &cancellation);
    begin_turn(&self->turns);
    if (self->core.vault && take_core_if_ours(self))
        leave_core(self, sabrium_close_key(&self->core, slot_tag_of(&of->sealing, sealed)) == SABRIUM_OK);
    end_turn(&self->turns);
    pthread_setcancelstate(cancellation, &cancellation);
}
