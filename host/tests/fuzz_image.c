/* Mutates images, seals them again, and gives them to the loader. What it accepts is then run on a mock core,
 * with pages or with a vault.
 *
 *     fuzz_image SEED COUNT IMAGE...
 *
 * It prints how often each result came up. test_fuzz_image.py builds it with the sanitizers. */
#include <string.h>

#include "fuzz_core.h"

enum { CAPACITY = 1 << 16, MOST_IMAGES = 16, MOST_RESULTS = 64 };
enum { TOTAL_SIZE = 12, CHECKSUM = 16, COUNTS = 20, HEADER_SIZE = 32, NAME_SIZE = 32, REASON_SIZE = 96 };
enum { ATTRIBUTES = 37 }; /* in a buffer's entry: its peer, and whether it is secret */
static const size_t ENTRY_SIZES[3] = {SABRIUM_INSTRUCTION_SIZE, 40, REASON_SIZE}; /* in the order of the counts */

typedef struct { uint8_t bytes[CAPACITY]; size_t size; } draft;

static unsigned long outcomes[MOST_RESULTS];

static void store(draft *image, size_t offset, size_t value, size_t width)
{
    for (size_t i = 0; i < width && offset + i < image->size; i++)
        image->bytes[offset + i] = (uint8_t)(value >> 8 * i);
}

static size_t count_of(const draft *image, size_t table)
{
    return image->bytes[COUNTS + 2 * table] | (size_t)image->bytes[COUNTS + 2 * table + 1] << 8;
}

static size_t entry_at(const draft *image, size_t table, size_t index)
{
    size_t offset = HEADER_SIZE + index * ENTRY_SIZES[table];
    while (table--)
        offset += count_of(image, table) * ENTRY_SIZES[table];
    return offset;
}

static size_t constants_at(const draft *image)
{
    return entry_at(image, 2, count_of(image, 2));
}

static size_t edge_value(void)
{
    return ((size_t)1 << below(18)) + (size_t[]){0, 1, 8, (size_t)-1, (size_t)-8}[below(5)];
}

/* Repeats or drops an entry and corrects its table's count, so that the sizes still add up. */
static void resize_table(draft *image, size_t table)
{
    const size_t count = count_of(image, table), step = ENTRY_SIZES[table], at = entry_at(image, table, below(count));
    if (!count || at + step > image->size || image->size + step > CAPACITY)
        return;
    const bool grows = below(2);
    const size_t from = grows ? at : at + step, to = grows ? at + step : at;
    memmove(image->bytes + to, image->bytes + from, image->size - from);
    image->size = image->size + to - from;
    store(image, COUNTS + 2 * table, grows ? count + 1 : count - 1, 2);
    if (grows && below(4))
        store(image, at, 1 + below(255), 1);
}

static void mutate(draft *image)
{
    const size_t table = below(3), entry = entry_at(image, table, below(count_of(image, table)));
    const size_t buffer = entry_at(image, 1, below(count_of(image, 1)));
    switch (below(13)) {
    case 0: store(image, below(image->size), below(256), 1); break;
    case 1: store(image, 2 * below(HEADER_SIZE / 2), below(2) ? edge_value() : below(4), 2); break;
    case 2: store(image, entry + below(ENTRY_SIZES[table]), below(3), 1); break;
    case 3: case 4: store(image, buffer + NAME_SIZE + 2 * below(2), below(2) ? edge_value() : below(40), 2); break;
    case 5: case 6: resize_table(image, table); break;
    case 7: image->size = below(2) ? below(image->size) : below(image->size < 40 ? image->size : 40); break;
    case 8: image->size += image->size + REASON_SIZE < CAPACITY ? below(REASON_SIZE) : 0; break;
    case 9: store(image, buffer + ENTRY_SIZES[1] - 1 - below(2), below(3), 1); break; /* the high bytes */
    case 10: store(image, constants_at(image) + 4 * below(2), below(4) ? edge_value() : -edge_value(), 4); break;
    case 11: store(image, buffer + ATTRIBUTES, below(10), 1); break;
    default:
        for (size_t i = 0, length = (table == 1 ? NAME_SIZE : ENTRY_SIZES[table]) - below(2); i < length; i++)
            store(image, entry + i, 1 + below(255), 1);
    }
}

static void seal(draft *image)
{
    uint32_t crc = UINT32_MAX;
    for (size_t i = COUNTS; i < image->size; i++) {
        crc ^= image->bytes[i];
        for (int bit = 0; bit < 8; bit++)
            crc = crc & 1 ? crc >> 1 ^ 0xEDB88320u : crc >> 1;
    }
    store(image, TOTAL_SIZE, image->size, 4);
    store(image, CHECKSUM, ~crc, 4);
}

/* What follows the reasons, if anything does. */
static void expect_constants(mock_core *mock, const draft *image)
{
    const size_t at = constants_at(image);
    mock->words_due = mock->constants_length = 0;
    if (at == image->size)
        return;
    memcpy(&mock->constants_address, image->bytes + at, 4);
    mock->constants = image->bytes + at + 8;
    mock->constants_length = image->size - at - 8;
    mock->words_due = (mock->constants_length + 3) / 4;
}

/* Only an image for a vault has other peers than the host, each at most once, and only a key is an output. */
static void check_peer(const sabrium_image *image, sabrium_buffer buffer, unsigned *roles)
{
    REQUIRE(image->features & SABRIUM_FEATURE_VAULT);
    REQUIRE(buffer.peer <= (buffer.is_output ? SABRIUM_PEER_KEY : SABRIUM_PEER_DEVICE_SECRET));
    const unsigned role = 1u << (2 * buffer.peer + buffer.is_output);
    REQUIRE(!(*roles & role));
    *roles |= role;
}

/* Every buffer is an allocation of its exact size, so the sanitizer sees one byte too many. */
static void run(sabrium_core *core, const sabrium_image *image)
{
    mock_core *mock = core->backend.context;
    sabrium_input *inputs = calloc(image->buffer_count, sizeof *inputs);
    sabrium_output *outputs = calloc(image->buffer_count, sizeof *outputs);
    sabrium_job job = {.image = image, .inputs = inputs, .outputs = outputs, .slot_tag = 1 + below(8)};
    unsigned roles = 0;
    for (unsigned i = 0; i < image->buffer_count; i++) {
        const sabrium_buffer buffer = sabrium_image_buffer(image, i);
        REQUIRE(strlen(buffer.name) < NAME_SIZE && buffer.address + buffer.length <= memory_size(image->features));
        if (buffer.peer != SABRIUM_PEER_HOST) {
            check_peer(image, buffer, &roles);
            continue;
        }
        uint8_t *data = calloc(buffer.length, 1);
        for (unsigned offset = 0; !buffer.is_output && offset < buffer.length; offset++)
            data[offset] = byte_for(buffer.address + offset);
        mock->words_due += buffer.is_output ? 0 : (buffer.length + 3) / 4;
        if (buffer.is_output)
            outputs[job.output_count++] = (sabrium_output){.name = buffer.name, .data = data, .length = buffer.length};
        else
            inputs[job.input_count++] = (sabrium_input){.name = buffer.name, .data = data, .length = buffer.length};
    }
    mock->admits = image->features & SABRIUM_FEATURE_VAULT;
    const sabrium_result result = sabrium_run(core, &job);
    const bool takes_key = roles & 1u << 2 * SABRIUM_PEER_KEY;
    if (image->features & ~mock->features)
        REQUIRE(result == SABRIUM_JOB_MISSING_FEATURE);
    else
        REQUIRE(result == SABRIUM_OK || result == SABRIUM_RUN_REFUSED ||
                (takes_key && result == SABRIUM_JOB_KEY_NOT_OPEN));
    REQUIRE(result != SABRIUM_RUN_REFUSED || strlen(sabrium_last_run(core)->reason) < REASON_SIZE);
    REQUIRE(mock->page == 0);
    outcomes[result]++;
    for (unsigned i = 0, output = 0; result == SABRIUM_OK && i < image->buffer_count; i++) {
        const sabrium_buffer buffer = sabrium_image_buffer(image, i);
        const bool is_ours = buffer.is_output && buffer.peer == SABRIUM_PEER_HOST;
        for (unsigned offset = 0; is_ours && offset < buffer.length; offset++)
            REQUIRE(outputs[output].data[offset] == byte_for(buffer.address + offset));
        output += is_ours;
    }
    for (unsigned i = 0; i < image->buffer_count; i++) {
        free((void *)inputs[i].data);
        free(outputs[i].data);
    }
    free(inputs);
    free(outputs);
}

static void try_image(sabrium_core *core, const draft *mutant)
{
    uint8_t *bytes = memcpy(malloc(mutant->size), mutant->bytes, mutant->size);
    sabrium_image image;
    const sabrium_result result = sabrium_image_parse(&image, bytes, mutant->size);
    if (result == SABRIUM_OK) {
        expect_constants(core->backend.context, mutant);
        run(core, &image);
    } else {
        outcomes[result]++;
    }
    free(bytes);
}

int main(int count, char **arguments)
{
    static draft originals[MOST_IMAGES], mutant;
    static sabrium_core cores[2];
    REQUIRE(count > 3 && count <= 3 + MOST_IMAGES);
    random_state = strtoull(arguments[1], NULL, 10);
    for (int i = 3; i < count; i++) {
        FILE *file = fopen(arguments[i], "rb");
        REQUIRE(file);
        originals[i - 3].size = fread(originals[i - 3].bytes, 1, CAPACITY, file);
        fclose(file);
    }

    /* The last user of the second has died in a transfer. */
    mock_core mocks[2] = {{.features = SABRIUM_FEATURE_BASE | SABRIUM_FEATURE_Q24 | SABRIUM_FEATURE_VAULT},
                          {.features = SABRIUM_FEATURE_BASE | SABRIUM_FEATURE_INDEXING, .page = 5}};
    for (int i = 0; i < 2; i++) {
        const sabrium_backend mock = {
            .context = &mocks[i], .read32 = mock_read, .write32 = mock_write, .wait = mock_wait};
        REQUIRE(sabrium_open(&cores[i], &mock) == SABRIUM_OK && mocks[i].page == 0);
    }
    static sabrium_vault vault;
    REQUIRE(sabrium_use_vault(&cores[0], &vault) == SABRIUM_OK);
    for (unsigned long left = strtoul(arguments[2], NULL, 10); left; left--) {
        const draft *original = &originals[below((size_t)count - 3)];
        memcpy(mutant.bytes, original->bytes, mutant.size = original->size);
        for (size_t changes = 1 + below(3); changes; changes--)
            mutate(&mutant);
        if (below(32))
            seal(&mutant);
        try_image(&cores[below(2)], &mutant);
    }
    for (int result = 0; result < MOST_RESULTS; result++)
        if (outcomes[result])
            printf("%lu %s\n", outcomes[result], sabrium_result_text((sabrium_result)result));
    return 0;
}
