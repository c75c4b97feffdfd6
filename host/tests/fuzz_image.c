/* Mutates images, seals them again, and gives them to the loader. What it accepts is then run on a mock core.
 *
 *     fuzz_image SEED COUNT IMAGE...
 *
 * It prints how often each result came up. test_fuzz_image.py builds it with the sanitizers. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "sabrium.h"
#include "sabrium_isa.h"
#include "sabrium_registers.h"

#define REQUIRE(condition) ((condition) ? (void)0 : (fprintf(stderr, "violated: %s\n", #condition), abort()))

enum { CAPACITY = 1 << 16, MOST_IMAGES = 16, MOST_RESULTS = 64 };
enum { MOCK_FEATURES = SABRIUM_FEATURE_BASE | SABRIUM_FEATURE_Q24 };
enum { TOTAL_SIZE = 12, CHECKSUM = 16, COUNTS = 20, HEADER_SIZE = 32, NAME_SIZE = 32, REASON_SIZE = 96 };
static const size_t ENTRY_SIZES[3] = {SABRIUM_INSTRUCTION_SIZE, 40, REASON_SIZE}; /* in the order of the counts */

typedef struct { uint8_t bytes[CAPACITY]; size_t size; } draft;

static uint64_t random_state;
static unsigned long outcomes[MOST_RESULTS];

static size_t below(size_t limit)
{
    random_state = random_state * 6364136223846793005u + 1442695040888963407u;
    return limit ? (size_t)(random_state >> 33) % limit : 0;
}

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

static size_t edge_value(void)
{
    return ((size_t)1 << below(17)) + (size_t[]){0, 1, 8, (size_t)-1, (size_t)-8}[below(5)];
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
    switch (below(10)) {
    case 0: store(image, below(image->size), below(256), 1); break;
    case 1: store(image, 2 * below(HEADER_SIZE / 2), below(2) ? edge_value() : below(4), 2); break;
    case 2: store(image, entry + below(ENTRY_SIZES[table]), below(3), 1); break;
    case 3: case 4: store(image, buffer + NAME_SIZE + 2 * below(2), below(2) ? edge_value() : below(40), 2); break;
    case 5: case 6: resize_table(image, table); break;
    case 7: image->size = below(2) ? below(image->size) : below(image->size < 40 ? image->size : 40); break;
    case 8: image->size += image->size + REASON_SIZE < CAPACITY ? below(REASON_SIZE) : 0; break;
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

/* A core that ends each run at once, and passes or gives any reason. Its context is its STATUS. */
static uint32_t mock_read(void *status, uint32_t address)
{
    REQUIRE(address % 4 == 0 && address < SABRIUM_WINDOW_BYTES + SABRIUM_WINDOW_BYTES_SIZE);
    switch (address) {
    case SABRIUM_REG_IDENTITY: return SABRIUM_IDENTITY_VALUE;
    case SABRIUM_REG_VERSION: return SABRIUM_REGISTER_MAP_VERSION << 16 | SABRIUM_ISA_VERSION;
    case SABRIUM_REG_FEATURES: return MOCK_FEATURES;
    case SABRIUM_REG_STATUS: return *(uint32_t *)status;
    case SABRIUM_REG_MESSAGE_ROOM: return 63;
    default: return 0;
    }
}

static void mock_write(void *status, uint32_t address, uint32_t value)
{
    REQUIRE(address % 4 == 0 && address < SABRIUM_WINDOW_BYTES + SABRIUM_WINDOW_BYTES_SIZE);
    if (address != SABRIUM_REG_COMMAND)
        return;
    const uint32_t reason = (uint32_t)below(below(2) ? 4 : 256) << SABRIUM_STATUS_REASON_SHIFT;
    const uint32_t ending = SABRIUM_STATUS_DONE | (below(2) ? SABRIUM_STATUS_PASS : reason);
    *(uint32_t *)status = value == SABRIUM_COMMAND_START ? ending : 0;
}

static void mock_wait(void *status, uint32_t cycles)
{
    (void)status, (void)cycles;
}

/* Every buffer is an allocation of its exact size, so the sanitizer sees one byte too many. */
static void run(sabrium_core *core, const sabrium_image *image)
{
    sabrium_input *inputs = calloc(image->buffer_count, sizeof *inputs);
    sabrium_output *outputs = calloc(image->buffer_count, sizeof *outputs);
    sabrium_job job = {.image = image, .inputs = inputs, .outputs = outputs};
    for (unsigned i = 0; i < image->buffer_count; i++) {
        const sabrium_buffer buffer = sabrium_image_buffer(image, i);
        REQUIRE(strlen(buffer.name) < NAME_SIZE && buffer.address + buffer.length <= SABRIUM_WINDOW_BYTES_SIZE);
        uint8_t *data = calloc(buffer.length, 1);
        if (buffer.is_output)
            outputs[job.output_count++] = (sabrium_output){.name = buffer.name, .data = data, .length = buffer.length};
        else
            inputs[job.input_count++] = (sabrium_input){.name = buffer.name, .data = data, .length = buffer.length};
    }
    const sabrium_result result = sabrium_run(core, &job);
    if (image->features & ~(uint32_t)MOCK_FEATURES)
        REQUIRE(result == SABRIUM_JOB_MISSING_FEATURE);
    else
        REQUIRE(result == SABRIUM_OK || result == SABRIUM_RUN_REFUSED);
    REQUIRE(result != SABRIUM_RUN_REFUSED || strlen(sabrium_last_run(core)->reason) < REASON_SIZE);
    outcomes[result]++;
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
    if (result == SABRIUM_OK)
        run(core, &image);
    else
        outcomes[result]++;
    free(bytes);
}

int main(int count, char **arguments)
{
    static draft originals[MOST_IMAGES], mutant;
    static sabrium_core core;
    REQUIRE(count > 3 && count <= 3 + MOST_IMAGES);
    random_state = strtoull(arguments[1], NULL, 10);
    for (int i = 3; i < count; i++) {
        FILE *file = fopen(arguments[i], "rb");
        REQUIRE(file);
        originals[i - 3].size = fread(originals[i - 3].bytes, 1, CAPACITY, file);
        fclose(file);
    }

    uint32_t status = 0;
    const sabrium_backend mock = {.context = &status, .read32 = mock_read, .write32 = mock_write, .wait = mock_wait};
    REQUIRE(sabrium_open(&core, &mock) == SABRIUM_OK);
    for (unsigned long left = strtoul(arguments[2], NULL, 10); left; left--) {
        const draft *original = &originals[below((size_t)count - 3)];
        memcpy(mutant.bytes, original->bytes, mutant.size = original->size);
        for (size_t changes = 1 + below(3); changes; changes--)
            mutate(&mutant);
        if (below(32))
            seal(&mutant);
        try_image(&core, &mutant);
    }
    for (int result = 0; result < MOST_RESULTS; result++)
        if (outcomes[result])
            printf("%lu %s\n", outcomes[result], sabrium_result_text((sabrium_result)result));
    return 0;
}
