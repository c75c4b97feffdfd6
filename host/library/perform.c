/* One whole operation: its seed, its kept key, its run, and what it leaves behind. */
#include "call.h"

void sabrium_set_randomness(sabrium_core *core, int (*draw)(void *context, uint8_t *bytes, size_t count), void *context)
{
    core->library.draw = draw;
    core->library.draw_context = context;
}

/* Tags from 2^63 on are ours. */
static void take_new_tag(sabrium_input *key)
{
    key->key_tag = (key->key_tag + 1) | (uint64_t)1 << 63;
}

sabrium_result sabrium_keep_key(sabrium_core *core, const uint8_t *key, size_t length)
{
    sabrium_input *kept = &core->library.kept;
    take_new_tag(kept);
    kept->data = key;
    kept->length = key ? length : 0;
    const sabrium_result result = sabrium_load_key(core, kept);
    if (result != SABRIUM_OK)
        sabrium_forget_key(core);
    return result;
}

sabrium_result sabrium_forget_key(sabrium_core *core)
{
    core->library.kept.data = NULL;
    core->library.kept.length = 0;
    return sabrium_unload_key(core, core->key.tag);
}

static bool overlaps(const sabrium_output *output, const sabrium_input *key)
{
    const uintptr_t written = (uintptr_t)output->data, kept = (uintptr_t)key->data;
    return written < kept + key->length && kept < written + output->length;
}

static sabrium_result run(sabrium_core *core, call *self, uint8_t *seed)
{
    const struct sabrium_library *library = &core->library;
    for (sabrium_input *input = self->inputs; input < self->inputs + self->job.input_count; input++) {
        if (input->data == seed && (!library->draw || library->draw(library->draw_context, seed, input->length) != 0))
            return SABRIUM_JOB_NO_RANDOMNESS;
    }
    if (self->inputs[0].data == library->kept.data && self->inputs[0].length == library->kept.length)
        self->inputs[0].key_tag = library->kept.key_tag;
    return sabrium_run(core, &self->job);
}

sabrium_result sabrium_conclude_call_(sabrium_core *core, const call *self, const operands *given,
                                      sabrium_result result)
{
    for (const sabrium_output *output = self->outputs; output < self->outputs + self->job.output_count; output++) {
        if (result != SABRIUM_OK)
            erase(output->data, output->length);
        if (overlaps(output, &core->library.kept)) /* so the next use sends the new bytes */
            take_new_tag(&core->library.kept);
    }
    if (given->out.signature_length)
        *given->out.signature_length = result == SABRIUM_OK && given->out.signature ? self->outputs[0].length : 0;
    return result;
}

sabrium_result sabrium_perform_(sabrium_core *core, const program *chosen, operands *given)
{
    call self;
    uint8_t seed[MAX_SEED_SIZE];
    if (given->draws_seed)
        given->seed = seed;
    memset(&core->report, 0, sizeof core->report);
    sabrium_result result = sabrium_prepare_call_(&self, chosen, given, &core->report);
    if (result == SABRIUM_OK)
        result = run(core, &self, seed);

    if (given->draws_seed)
        erase(seed, sizeof seed);
    return sabrium_conclude_call_(core, &self, given, result);
}
