/* A key that stays at the start of byte memory between runs. */
#include "internal.h"

const sabrium_input *sabrium_job_key_(const sabrium_job *job)
{
    for (size_t i = 0; i < job->input_count; i++)
        if (job->inputs[i].key_tag)
            return &job->inputs[i];
    return NULL;
}

static bool holds(const sabrium_core *core, const sabrium_input *key)
{
    return key && key->key_tag == core->key.tag && key->length == core->key.length;
}

/* Writing over the old key would not do: the next program could read what was left of it. */
sabrium_result sabrium_evict_other_key_(sabrium_core *core, const sabrium_input *key)
{
    if (!core->key.tag || holds(core, key))
        return SABRIUM_OK;
    memset(&core->key, 0, sizeof core->key);
    return sabrium_stop_and_wipe_(core, SABRIUM_COMMAND_WIPE_WORK);
}

void sabrium_send_key_(sabrium_core *core, const sabrium_input *key)
{
    if (!key || holds(core, key))
        return;
    sabrium_write_bytes_(core, 0, key->data, key->length);
    core->key = (struct sabrium_kept){key->key_tag, key->length};
}

sabrium_result sabrium_load_key(sabrium_core *core, const sabrium_input *key)
{
    if (!key->key_tag || key->length == 0 || key->length > byte_memory_size(core->features))
        return SABRIUM_JOB_BAD_KEY;
    if (core->queue.calls) /* which core will need it is not known yet */
        return SABRIUM_OK;
    sabrium_result result = sabrium_abort(core);
    if (result == SABRIUM_OK)
        result = sabrium_evict_other_key_(core, key);
    if (result == SABRIUM_OK)
        result = sabrium_notice_reset_(core);
    if (result != SABRIUM_OK)
        return result;

    sabrium_send_key_(core, key);
    result = sabrium_check_accesses_(core);
    /* Part of the key may be missing. */
    if (result != SABRIUM_OK && sabrium_evict_other_key_(core, NULL) == SABRIUM_CORE_GARBLED)
        return SABRIUM_CORE_GARBLED;
    return result;
}

sabrium_result sabrium_unload_key(sabrium_core *core, uint64_t key_tag)
{
    if (core->queue.calls)
        return core->queue.calls->forget_keys(core);
    const sabrium_result result = sabrium_abort(core);
    return result == SABRIUM_OK && core->key.tag == key_tag ? sabrium_evict_other_key_(core, NULL) : result;
}
