/* A queued job's place in the window, and the descriptor that points there. */
#include "queue.h"

/* A bit for each word of byte memory. */
typedef struct word_set {
    uint8_t bits[MIRROR_WORDS / 8];
} word_set;

static uint32_t words_for(uint64_t bytes)
{
    return (uint32_t)((bytes + 7) / 8);
}

static uint32_t mirror_of(const sabrium_ticket *ticket)
{
    return SLOTS + ticket->slot * SLOT_WORDS;
}

static uint32_t code_of(const sabrium_ticket *ticket)
{
    return mirror_of(ticket) + MIRROR_WORDS;
}

static uint32_t part_of(const sabrium_ticket *ticket)
{
    return code_of(ticket) + CODE_WORDS;
}

static uint32_t word_address(const sabrium_ticket *ticket, const char *name, bool is_output)
{
    return sabrium_buffer_address_(ticket->job.image, name, is_output) / 8;
}

static uint64_t transfer(const sabrium_ticket *ticket, uint32_t address, uint32_t words)
{
    return PLACE(mirror_of(ticket) + address, DESCRIPTOR_TRANSFER_OFFSET) |
           PLACE(address, DESCRIPTOR_TRANSFER_ADDRESS) | PLACE(words, DESCRIPTOR_TRANSFER_WORDS);
}

static void erase_transfer(const sabrium_core *core, uint64_t described)
{
    sabrium_erase_words_(core, (uint32_t)FIELD(described, DESCRIPTOR_TRANSFER_OFFSET),
                         (uint32_t)FIELD(described, DESCRIPTOR_TRANSFER_WORDS));
}

static void add_words(word_set *set, uint32_t address, size_t bytes)
{
    for (uint32_t word = address; word < address + words_for(bytes); word++)
        set->bits[word / 8] |= (uint8_t)(1u << word % 8);
}

/* A transfer for each run of words. If there are too many, the last takes in the rest, and the gaps between them. */
static void cover(const sabrium_ticket *ticket, const word_set *set, uint64_t *transfers, unsigned count)
{
    uint32_t start = 0, end = 0;
    for (uint32_t word = 0, used = 0; word < MIRROR_WORDS; word++) {
        if (!(set->bits[word / 8] >> word % 8 & 1))
            continue;
        if (used == 0 || (word != end && used < count)) {
            start = word;
            used++;
        }
        end = word + 1;
        transfers[used - 1] = transfer(ticket, start, end - start);
    }
}

static void stage_inputs(const sabrium_core *core, sabrium_ticket *ticket)
{
    const sabrium_job *job = &ticket->job;
    uint64_t *inputs = &ticket->descriptor[SABRIUM_DESCRIPTOR_INPUTS];
    word_set words = {{0}};
    for (const sabrium_input *input = job->inputs; input < job->inputs + job->input_count; input++) {
        if (input->key_tag) {
            ticket->descriptor[SABRIUM_DESCRIPTOR_KEY] = transfer(ticket, 0, words_for(input->length));
            ticket->descriptor[SABRIUM_DESCRIPTOR_KEY_TAG] = input->key_tag;
        } else {
            add_words(&words, word_address(ticket, input->name, false), input->length);
        }
    }
    cover(ticket, &words, inputs, SABRIUM_DESCRIPTOR_INPUTS_COUNT);
    erase_transfer(core, inputs[SABRIUM_DESCRIPTOR_INPUTS_COUNT - 1]); /* its gaps enter the core too */
    for (const sabrium_input *input = job->inputs; input < job->inputs + job->input_count; input++)
        sabrium_put_bytes_(core, mirror_of(ticket) + word_address(ticket, input->name, false), input->data,
                           input->length);
}

static void stage_outputs(sabrium_ticket *ticket)
{
    word_set words = {{0}};
    for (size_t i = 0; i < ticket->job.output_count; i++)
        add_words(&words, word_address(ticket, ticket->job.outputs[i].name, true), ticket->job.outputs[i].length);
    cover(ticket, &words, &ticket->descriptor[SABRIUM_DESCRIPTOR_OUTPUTS], SABRIUM_DESCRIPTOR_OUTPUTS_COUNT);
}

/* A slot notes its code by the resident's record plus one, and none by zero. */
static unsigned worth(const sabrium_core *core, unsigned slot)
{
    const unsigned code = core->queue.code_in_slot[slot];
    const struct sabrium_resident *resident = code ? &core->residents.programs[code - 1] : NULL;
    return resident && resident->length ? 1 + life_left(&core->residents, resident->entry) : 0;
}

/* One that holds the code of this record already, if there is one. */
static unsigned free_slot(const sabrium_core *core, unsigned record)
{
    const struct sabrium_queue *queue = &core->queue;
    uint64_t in_use = 0;
    for (const sabrium_ticket *each = queue->tickets; each; each = each->next)
        in_use |= (uint64_t)1 << each->slot;
    unsigned oldest = SABRIUM_QUEUE_DEPTH;
    for (unsigned slot = 0; slot < queue->slot_count; slot++, in_use >>= 1) {
        if (in_use & 1)
            continue;
        if (queue->code_in_slot[slot] == record + 1)
            return slot;
        if (oldest == SABRIUM_QUEUE_DEPTH || worth(core, slot) < worth(core, oldest))
            oldest = slot;
    }
    return oldest;
}

static void stage_code(sabrium_core *core, sabrium_ticket *ticket)
{
    const sabrium_image *image = ticket->job.image;
    const placement code = sabrium_place_program_(&core->residents, image);
    uint8_t *code_in_slot = core->queue.code_in_slot;
    for (unsigned slot = 0; code.is_new && slot < SABRIUM_QUEUE_DEPTH; slot++)
        if (code_in_slot[slot] == code.record + 1)
            code_in_slot[slot] = 0;

    ticket->slot = free_slot(core, code.record);
    if (code_in_slot[ticket->slot] != code.record + 1) {
        const size_t size = image->instruction_count * SABRIUM_INSTRUCTION_SIZE;
        const uint32_t words = words_for(size), guarded_words = words_for(code.length * SABRIUM_INSTRUCTION_SIZE);
        sabrium_put_bytes_(core, code_of(ticket), sabrium_image_code_(image), size);
        sabrium_erase_words_(core, code_of(ticket) + words, guarded_words - words);
        code_in_slot[ticket->slot] = (uint8_t)(code.record + 1);
    }
    ticket->descriptor[SABRIUM_DESCRIPTOR_CODE] =
        PLACE(code_of(ticket), DESCRIPTOR_CODE_OFFSET) | PLACE(code.entry, DESCRIPTOR_CODE_ENTRY) |
        PLACE(code.length, DESCRIPTOR_CODE_LENGTH);
    ticket->descriptor[SABRIUM_DESCRIPTOR_CODE_TAG] = code.tag;
}

/* Fills the chunk, unless the message ends first. Returns its bytes, or -1. The job's own fields are the cursor. */
static ptrdiff_t read_chunk(sabrium_job *job, uint8_t *chunk, size_t size)
{
    size_t filled = job->message_length < size ? job->message_length : size;
    if (filled) {
        memcpy(chunk, job->message, filled);
        job->message += filled;
        job->message_length -= filled;
    }
    while (filled < size && job->read_message) {
        const ptrdiff_t count = job->read_message(job->message_context, chunk + filled, size - filled);
        if (count < 0 || (size_t)count > size - filled)
            return -1;
        if (count == 0)
            break;
        filled += (size_t)count;
    }
    return (ptrdiff_t)filled;
}

ptrdiff_t sabrium_stage_part_(sabrium_core *core, sabrium_ticket *ticket)
{
    uint8_t *chunk = core->feed.chunk;
    ptrdiff_t total = 0, count = sizeof core->feed.chunk;
    while (total < PART_SIZE && count == sizeof core->feed.chunk) {
        count = read_chunk(&ticket->job, chunk, sizeof core->feed.chunk);
        if (count > 0) {
            sabrium_put_bytes_(core, part_of(ticket) + (uint32_t)total / 8, chunk, (size_t)count);
            total += count;
        }
    }
    erase(chunk, sizeof core->feed.chunk);
    if (count < 0)
        sabrium_erase_words_(core, part_of(ticket), words_for((uint64_t)total));
    return count < 0 ? -1 : total;
}

bool sabrium_stage_(sabrium_core *core, sabrium_ticket *ticket)
{
    const sabrium_job *job = &ticket->job;
    stage_code(core, ticket);
    const ptrdiff_t part = job->image->reads_message ? sabrium_stage_part_(core, ticket) : 0;
    if (part < 0)
        return false;
    stage_inputs(core, ticket);
    stage_outputs(ticket);

    const uint64_t timeout = job_timeout(job);
    uint64_t *descriptor = ticket->descriptor;
    descriptor[SABRIUM_DESCRIPTOR_HEADER] = PLACE(SABRIUM_QUEUE_FORMAT, DESCRIPTOR_HEADER_FORMAT) |
                                            (job->single_issue ? SABRIUM_DESCRIPTOR_HEADER_SINGLE_ISSUE : 0) |
                                            (job->image->reads_message ? SABRIUM_DESCRIPTOR_HEADER_HAS_MESSAGE : 0) |
                                            (part == PART_SIZE ? SABRIUM_DESCRIPTOR_HEADER_MESSAGE_CONTINUES : 0);
    descriptor[SABRIUM_DESCRIPTOR_LIMITS] =
        PLACE(job->cycle_limit, DESCRIPTOR_LIMITS_CYCLES) |
        PLACE(timeout < UINT32_MAX ? timeout : UINT32_MAX, DESCRIPTOR_LIMITS_TIMEOUT);
    descriptor[SABRIUM_DESCRIPTOR_MESSAGE] =
        PLACE(part_of(ticket), DESCRIPTOR_MESSAGE_OFFSET) | PLACE(part, DESCRIPTOR_MESSAGE_LENGTH);
    return true;
}

void sabrium_deliver_outputs_(const sabrium_core *core, const sabrium_ticket *ticket)
{
    for (size_t i = 0; i < ticket->job.output_count; i++) {
        const sabrium_output *output = &ticket->job.outputs[i];
        sabrium_get_bytes_(core, mirror_of(ticket) + word_address(ticket, output->name, true), output->data,
                           output->length);
    }
}

void sabrium_erase_slot_(const sabrium_core *core, const sabrium_ticket *ticket)
{
    const uint64_t *descriptor = ticket->descriptor;
    erase_transfer(core, descriptor[SABRIUM_DESCRIPTOR_KEY]);
    for (unsigned i = 0; i < SABRIUM_DESCRIPTOR_INPUTS_COUNT; i++)
        erase_transfer(core, descriptor[SABRIUM_DESCRIPTOR_INPUTS + i]);
    for (unsigned i = 0; i < SABRIUM_DESCRIPTOR_OUTPUTS_COUNT; i++)
        erase_transfer(core, descriptor[SABRIUM_DESCRIPTOR_OUTPUTS + i]);
    const uint64_t longest_part = FIELD(descriptor[SABRIUM_DESCRIPTOR_MESSAGE], DESCRIPTOR_MESSAGE_LENGTH);
    sabrium_erase_words_(core, part_of(ticket), words_for(longest_part));
}
