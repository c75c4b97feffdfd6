/* A job's named inputs and outputs: checking them against the image, and moving them over the bus. */
#include "internal.h"

static bool find_buffer(const sabrium_image *image, const char *name, bool is_output, sabrium_buffer *found)
{
    for (unsigned i = 0; i < image->buffer_count; i++) {
        *found = sabrium_image_buffer(image, i);
        if (found->peer == SABRIUM_PEER_HOST && found->is_output == is_output && strcmp(found->name, name) == 0)
            return true;
    }
    return false;
}

static sabrium_result check_buffer(const sabrium_image *image, const char *name, bool is_output, size_t length)
{
    sabrium_buffer buffer;
    if (!find_buffer(image, name, is_output, &buffer))
        return SABRIUM_JOB_UNKNOWN_BUFFER;
    return length == buffer.length ? SABRIUM_OK : SABRIUM_JOB_WRONG_LENGTH;
}

static size_t inputs_named(const sabrium_job *job, const char *name)
{
    size_t count = 0;
    for (size_t i = 0; i < job->input_count; i++)
        count += strcmp(job->inputs[i].name, name) == 0;
    return count;
}

/* Whether an input lies at address 0, with no other buffer and no constants over it. A vault would wipe it. */
static bool can_stay_loaded(const sabrium_image *image, const sabrium_input *key)
{
    for (unsigned i = 0; i < image->buffer_count; i++) {
        const sabrium_buffer buffer = sabrium_image_buffer(image, i);
        if (strcmp(buffer.name, key->name) == 0 ? buffer.address != 0 : buffer.address < key->length)
            return false;
    }
    const image_constants constants = sabrium_image_constants_(image);
    return key->length > 0 && !needs_vault(image) && (!constants.length || constants.address >= key->length);
}

static sabrium_result check_against_image(const sabrium_job *job, const char **culprit)
{
    const sabrium_image *image = job->image;
    sabrium_result result = SABRIUM_OK;

    for (size_t i = 0; i < job->input_count && result == SABRIUM_OK; i++) {
        *culprit = job->inputs[i].name;
        result = check_buffer(image, *culprit, false, job->inputs[i].length);
        if (result == SABRIUM_OK && job->inputs[i].key_tag && !can_stay_loaded(image, &job->inputs[i]))
            result = SABRIUM_JOB_BAD_KEY;
    }
    for (size_t i = 0; i < job->output_count && result == SABRIUM_OK; i++) {
        *culprit = job->outputs[i].name;
        result = check_buffer(image, *culprit, true, job->outputs[i].length);
    }
    for (unsigned i = 0; i < image->buffer_count && result == SABRIUM_OK; i++) {
        const sabrium_buffer buffer = sabrium_image_buffer(image, i);
        const size_t given = inputs_named(job, buffer.name);
        *culprit = buffer.name;
        if (buffer.peer == SABRIUM_PEER_HOST && !buffer.is_output && given != 1)
            result = given ? SABRIUM_JOB_REPEATED_BUFFER : SABRIUM_JOB_MISSING_BUFFER;
    }
    if (result != SABRIUM_OK)
        return result;

    *culprit = NULL;
    return !image->reads_message && (job->message_length || job->read_message) ? SABRIUM_JOB_UNREAD_MESSAGE
                                                                               : SABRIUM_OK;
}

sabrium_result sabrium_check_job_(const sabrium_core *core, const sabrium_job *job, sabrium_report *report)
{
    const sabrium_result result = check_against_image(job, &report->buffer);
    if (result != SABRIUM_OK)
        return result;
    if (!(job->image->features & ~core->features))
        return needs_vault(job->image) && !core->vault ? SABRIUM_JOB_NO_VAULT : SABRIUM_OK;
    report->serving_build = sabrium_serving_build_(job->image->features);
    return SABRIUM_JOB_MISSING_FEATURE;
}

uint32_t sabrium_buffer_address_(const sabrium_image *image, const char *name, bool is_output)
{
    sabrium_buffer buffer = {0};
    find_buffer(image, name, is_output, &buffer);
    return buffer.address;
}

void sabrium_write_inputs_(const sabrium_core *core)
{
    const sabrium_image *image = core->job.image;
    const image_constants constants = sabrium_image_constants_(image);
    sabrium_write_bytes_(core, constants.address, constants.data, constants.length);
    for (size_t i = 0; i < core->job.input_count; i++) {
        const sabrium_input *input = &core->job.inputs[i];
        if (!input->key_tag)
            sabrium_write_bytes_(core, sabrium_buffer_address_(image, input->name, false), input->data, input->length);
    }
}

void sabrium_read_outputs_(const sabrium_core *core)
{
    for (size_t i = 0; i < core->job.output_count; i++) {
        const sabrium_output *output = &core->job.outputs[i];
        const uint32_t address = sabrium_buffer_address_(core->job.image, output->name, true);
        sabrium_read_bytes_(core, address, output->data, output->length);
    }
}
