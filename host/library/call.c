/* Giving a program its operands, and framing its message. */
#include "call.h"

static bool is(const char *name, const char *wanted)
{
    return name[0] == wanted[0] && name[1] == wanted[1] && strcmp(name, wanted) == 0;
}

static const uint8_t *input_named(const operands *given, const char *name)
{
    return is(name, "pk") ? given->pk : is(name, "ct") ? given->ct : is(name, "mu") ? given->mu :
           is(name, "seed") ? given->seed : is(name, "signature") ? given->signature : given->sk;
}

static uint8_t *output_named(const operands *given, const char *name)
{
    return is(name, "pk") ? given->out.pk : is(name, "ct") ? given->out.ct : is(name, "ss") ? given->out.ss :
           is(name, "signature") ? given->out.signature : given->out.sk;
}

static sabrium_result bind(call *self, const operands *given, sabrium_report *report)
{
    sabrium_job *job = &self->job;
    sabrium_result result = SABRIUM_OK;
    for (unsigned i = 0; i < job->image->buffer_count; i++) {
        const sabrium_buffer buffer = sabrium_image_buffer(job->image, i);
        if (buffer.peer != SABRIUM_PEER_HOST)
            continue;
        if (buffer.is_output) {
            uint8_t *data = output_named(given, buffer.name);
            if (data)
                self->outputs[job->output_count++] = (sabrium_output){buffer.name, data, buffer.length};
            continue;
        }
        const uint8_t *data = input_named(given, buffer.name);
        self->inputs[job->input_count++] = (sabrium_input){buffer.name, data, buffer.length, 0};
        if (is(buffer.name, "signature") && given->signature_length != buffer.length) {
            report->reason = "the signature has the wrong length";
            result = SABRIUM_RUN_REFUSED;
        } else if (!data) {
            report->buffer = buffer.name;
            result = SABRIUM_JOB_MISSING_BUFFER;
        }
    }
    return result;
}

static ptrdiff_t take(call *self, const uint8_t *bytes, size_t left, uint8_t *data, size_t capacity)
{
    const size_t count = left < capacity ? left : capacity;
    memcpy(data, bytes, count);
    self->taken += count;
    return (ptrdiff_t)count;
}

static ptrdiff_t read_after_header(void *context, uint8_t *data, size_t capacity)
{
    call *self = context;
    const sabrium_message *message = self->message;
    if (self->taken < message->context_length)
        return take(self, message->context + self->taken, message->context_length - self->taken, data, capacity);
    const size_t offset = self->taken - message->context_length;
    if (offset < message->length)
        return take(self, message->data + offset, message->length - offset, data, capacity);
    return message->read ? message->read(message->read_context, data, capacity) : 0;
}

/* FIPS 204's M' is a zero, the context's length, the context and the message. */
static sabrium_result frame(call *self, const program *chosen, const sabrium_message *message, sabrium_report *report)
{
    if (!message || (message->length && !message->data) || (message->context_length && !message->context)) {
        report->buffer = message && (message->data || !message->length) ? "context" : "message";
        return SABRIUM_JOB_MISSING_BUFFER;
    }
    const bool has_header = chosen->takes_context && !message->is_internal;
    if (message->context_length > (has_header ? SABRIUM_MAX_CONTEXT_SIZE : 0u))
        return SABRIUM_JOB_BAD_CONTEXT;
    self->header[0] = 0;
    self->header[1] = (uint8_t)message->context_length;
    self->message = message;
    self->taken = 0;
    self->job.message = self->header;
    self->job.message_length = has_header ? sizeof self->header : 0;
    self->job.read_message = read_after_header;
    self->job.message_context = self;
    return SABRIUM_OK;
}

sabrium_result sabrium_prepare_call_(call *self, const program *chosen, const operands *given, sabrium_report *report)
{
    self->job = (sabrium_job){
        .image = &chosen->image, .inputs = self->inputs, .outputs = self->outputs, .timeout = chosen->timeout};
    const sabrium_result result = bind(self, given, report);
    return result == SABRIUM_OK && chosen->image.reads_message ? frame(self, chosen, given->message, report) : result;
}
