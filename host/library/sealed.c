/* One whole operation on a sealed key, which the vault's slots know by its bytes. */
#include "sealed.h"

#include "../driver/vault.h"

/* Until the run that makes a key has given its bytes. No digest has this tag. */
static const uint64_t NEW_KEY_TAG = (uint64_t)1 << 63;

static sabrium_result missing_key(sabrium_core *core)
{
    core->report.buffer = "sealed";
    return SABRIUM_JOB_MISSING_BUFFER;
}

/* The tag 0 stands for a key that was not given. */
static sabrium_result attempt(sabrium_core *core, call *self, const program *chosen, const operands *given,
                              uint64_t tag)
{
    memset(&core->report, 0, sizeof core->report);
    const sabrium_result result = sabrium_prepare_call_(self, chosen, given, &core->report);
    self->job.slot_tag = tag;
    return result != SABRIUM_OK ? result : tag ? sabrium_run(core, &self->job) : missing_key(core);
}

sabrium_result sabrium_make_sealed_(sabrium_core *core, const sealing *form, const program *chosen,
                                    const operands *given)
{
    call self;
    sabrium_result result = attempt(core, &self, chosen, given, NEW_KEY_TAG);
    if (result == SABRIUM_OK && given->out.sk)
        result = sabrium_retag_key_(core, NEW_KEY_TAG, slot_tag_of(form, given->out.sk));
    /* A key whose bytes the caller does not get could never be closed. */
    const sabrium_result closed = core->vault ? sabrium_close_key(core, NEW_KEY_TAG) : SABRIUM_OK;
    return sabrium_conclude_call_(core, &self, given, result == SABRIUM_OK ? closed : result);
}

/* The driver finds a key missing before it reads any of the message, so a stream needs no rewinding. */
sabrium_result sabrium_use_sealed_(sabrium_core *core, const sealing *form, const program *chosen,
                                   const operands *given)
{
    call self;
    const uint64_t tag = given->sk ? slot_tag_of(form, given->sk) : 0;
    sabrium_result result = attempt(core, &self, chosen, given, tag);
    if (result == SABRIUM_JOB_KEY_NOT_OPEN) {
        result = attempt(core, &self, form->opener, given, tag);
        if (result == SABRIUM_OK)
            result = attempt(core, &self, chosen, given, tag);
        else /* for its outputs, which must become zeros */
            sabrium_prepare_call_(&self, chosen, given, &core->report);
    }
    return sabrium_conclude_call_(core, &self, given, result);
}

sabrium_result sabrium_close_sealed_(sabrium_core *core, const sealing *form, const uint8_t *sealed)
{
    return sealed ? sabrium_close_key(core, slot_tag_of(form, sealed)) : missing_key(core);
}
