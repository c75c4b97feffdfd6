/* Uses every function, type and member of release 0.1's four headers, and drives the core by its registers too.
 * Its arguments are a simulator's library and images/own-literal.img. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <sabrium.h>
#include <sabrium_registers.h>
#include <sabrium_simulator.h>
#include <sabrium_uio.h>

#define CHECK(holds) ((holds) ? (void)0 : (fprintf(stderr, "line %d: %s\n", __LINE__, #holds), exit(1)))
#define FIELD(word, name) (((word) & SABRIUM_##name##_MASK) >> SABRIUM_##name##_SHIFT)

static sabrium_backend simulator;
static sabrium_core core;
static bool closed;

static uint32_t get(uint32_t address) { return simulator.read32(simulator.context, address); }
static void put(uint32_t address, uint32_t value) { simulator.write32(simulator.context, address, value); }

/* A back end of the user's own, over the simulator. */
static uint32_t own_read(void *context, uint32_t address) { (void)context; return get(address); }
static void own_write(void *context, uint32_t address, uint32_t value) { (void)context; put(address, value); }
static void own_wait(void *context, uint32_t cycles) { (void)context; simulator.wait(simulator.context, cycles); }
static uint64_t own_clock(void *context) { (void)context; return simulator.clock(simulator.context); }
static void own_close(void *context) { *(bool *)context = true; simulator.close(simulator.context); }

static uint32_t status_once(uint32_t mask, uint32_t value)
{
    for (int polls = 0; polls < 100000; polls++) {
        const uint32_t status = get(SABRIUM_REG_STATUS);
        if ((status & mask) == value)
            return status;
    }
    CHECK(!"the status comes");
    return 0;
}

static void command(uint32_t code)
{
    put(SABRIUM_REG_COMMAND, code);
    status_once(SABRIUM_STATUS_WIPING, 0);
}

static void by_registers(void)
{
    /* attempt; begin shake256; absorb.message; finish; squeeze 4 bytes to address 0; halt */
    static const uint32_t words[6][3] = {{0x0B}, {0x22, 3u << 21}, {0x24}, {0x25}, {0x26, 4u << 4}, {0x01}};
    CHECK(get(SABRIUM_REG_IDENTITY) == SABRIUM_IDENTITY_VALUE);
    CHECK(FIELD(get(SABRIUM_REG_VERSION), VERSION_ISA) >= 1 && FIELD(get(SABRIUM_REG_VERSION), VERSION_REGISTER_MAP) >= 1);
    const uint32_t build = get(SABRIUM_REG_BUILD);
    CHECK(FIELD(build, BUILD_BUTTERFLIES) && FIELD(build, BUILD_LANES) && FIELD(build, BUILD_KECCAK_ROUNDS));
    CHECK(status_once(SABRIUM_STATUS_WIPING, 0) == SABRIUM_STATUS_WAS_RESET);
    CHECK(get(SABRIUM_REG_CONFIG) == SABRIUM_CONFIG_DUAL_ISSUE && get(SABRIUM_REG_MESSAGE_ROOM) == 63);
    put(SABRIUM_REG_STATUS, SABRIUM_STATUS_WAS_RESET);

    for (uint32_t i = 0; i < 18; i++)
        put(SABRIUM_WINDOW_PROGRAM + 16 * (7 + i / 3) + 4 * (i % 3), words[i / 3][i % 3]);
    put(SABRIUM_REG_ENTRY, 7);
    put(SABRIUM_REG_CYCLE_LIMIT, 10000);
    put(SABRIUM_REG_INTERRUPT_ENABLE, SABRIUM_INTERRUPT_ENABLE_DONE | SABRIUM_INTERRUPT_ENABLE_HUNGRY);
    command(SABRIUM_COMMAND_START);
    CHECK(status_once(SABRIUM_STATUS_HUNGRY, SABRIUM_STATUS_HUNGRY) & SABRIUM_STATUS_RUNNING);
    put(SABRIUM_REG_MESSAGE_DATA, 0x6C6C6568); /* "hell" */
    put(SABRIUM_REG_MESSAGE_END, 1u << SABRIUM_MESSAGE_END_COUNT_SHIFT | 'o' << SABRIUM_MESSAGE_END_DATA_SHIFT);
    CHECK(status_once(SABRIUM_STATUS_DONE, SABRIUM_STATUS_DONE) == (SABRIUM_STATUS_DONE | SABRIUM_STATUS_PASS));
    CHECK(get(SABRIUM_WINDOW_BYTES) == 0x5A073412 && get(SABRIUM_REG_ATTEMPTS) == 1);
    CHECK(get(SABRIUM_REG_CYCLES) && get(SABRIUM_REG_STREAM_BUSY) && get(SABRIUM_REG_MESSAGE_WAIT));
    CHECK(get(SABRIUM_REG_ARITHMETIC_BUSY) == 0 && get(SABRIUM_REG_STALLS) < get(SABRIUM_REG_CYCLES));

    put(SABRIUM_REG_KEEP, 8);
    command(SABRIUM_COMMAND_WIPE_WORK);
    CHECK(get(SABRIUM_WINDOW_BYTES) == 0x5A073412);
    command(SABRIUM_COMMAND_START);
    command(SABRIUM_COMMAND_ABORT);
    CHECK(status_once(SABRIUM_STATUS_DONE, SABRIUM_STATUS_DONE) & SABRIUM_STATUS_FAULT);
    CHECK(FIELD(get(SABRIUM_REG_FAULT), FAULT_CODE) == SABRIUM_FAULT_CODE_ABORTED);
    command(SABRIUM_COMMAND_WIPE_ALL);
    CHECK(get(SABRIUM_WINDOW_BYTES) == 0 && get(SABRIUM_REG_FAULT) == SABRIUM_FAULT_CODE_NO_FAULT);
    command(SABRIUM_COMMAND_START);
    status_once(SABRIUM_STATUS_DONE, SABRIUM_STATUS_DONE);
    CHECK(FIELD(get(SABRIUM_REG_FAULT), FAULT_CODE) == SABRIUM_FAULT_CODE_ILLEGAL_INSTRUCTION);
    CHECK(FIELD(get(SABRIUM_REG_FAULT), FAULT_ADDRESS) == 7);
    put(SABRIUM_REG_IDENTITY, 0);
    CHECK(get(SABRIUM_REG_STATUS) & SABRIUM_STATUS_MISUSE);
}

static ptrdiff_t no_message(void *context, uint8_t *data, size_t capacity)
{
    (void)context, (void)data, (void)capacity;
    return 0;
}

static void by_the_driver(const uint8_t *bytes, size_t size)
{
    sabrium_image image;
    CHECK(sabrium_image_parse(&image, bytes, size - 1) == SABRIUM_IMAGE_WRONG_SIZE);
    CHECK(sabrium_image_parse(&image, bytes, size) == SABRIUM_OK && image.bytes == bytes && !image.reads_message);
    CHECK(image.instruction_count == 4 && image.buffer_count == 2 && image.reason_count == 0);
    const sabrium_buffer buffer = sabrium_image_buffer(&image, 1);
    CHECK(!strcmp(buffer.name, "twice") && buffer.address == 128 && buffer.length == 160);
    CHECK(buffer.is_output && !buffer.is_secret && !sabrium_image_reason(&image, 1));

    const sabrium_backend backend = {.context = &closed, .read32 = own_read, .write32 = own_write, .wait = own_wait,
                                     .clock = own_clock, .close = own_close};
    CHECK(sabrium_open(&core, &backend) == SABRIUM_OK);
    uint8_t data[128] = {0x21}, twice[160];
    const sabrium_input input = {"data", data, sizeof data, 5};
    const sabrium_output output = {"twice", twice, sizeof twice};
    CHECK(input.name && input.data == data && input.length == 128 && input.key_tag == 5);
    CHECK(output.name && output.data == twice && output.length == 160);
    sabrium_job job = {.image = &image, .inputs = &input, .input_count = 1, .outputs = &output, .output_count = 1,
                       .message = NULL, .message_length = 0, .message_context = NULL, .single_issue = true,
                       .cycle_limit = 10000, .timeout = SABRIUM_DEFAULT_TIMEOUT};
    CHECK(sabrium_load_key(&core, &input) == SABRIUM_OK && sabrium_run(&core, &job) == SABRIUM_OK && twice[0] == 0x82);
    const sabrium_report *report = sabrium_last_run(&core);
    const sabrium_counters counters = report->counters;
    CHECK(counters.cycles > counters.stalls && counters.stream_busy && counters.arithmetic_busy);
    CHECK(!counters.attempts && !counters.message_wait && counters.bus_cycles && counters.wipe_cycles && !report->reason);
    CHECK(sabrium_unload_key(&core, 5) == SABRIUM_OK);

    CHECK(sabrium_start(&core, &job) == SABRIUM_PENDING && sabrium_abort(&core) == SABRIUM_OK);
    CHECK(sabrium_poll(&core) == SABRIUM_RUN_NOT_STARTED);
    job.cycle_limit = 5;
    sabrium_result result = sabrium_start(&core, &job);
    while (result == SABRIUM_PENDING)
        result = sabrium_poll(&core);
    report = sabrium_last_run(&core);
    CHECK(result == SABRIUM_RUN_FAULT && report->fault == SABRIUM_FAULT_CODE_CYCLE_LIMIT && report->fault_address < 4);
    job.input_count = 0;
    CHECK(sabrium_run(&core, &job) == SABRIUM_JOB_MISSING_BUFFER && !strcmp(sabrium_last_run(&core)->buffer, "data"));
    job.input_count = 1;
    job.read_message = no_message;
    CHECK(sabrium_run(&core, &job) == SABRIUM_JOB_UNREAD_MESSAGE && *sabrium_result_text(SABRIUM_JOB_UNREAD_MESSAGE));
    CHECK(sabrium_close(&core) == SABRIUM_OK && closed);
}

int main(int argc, char **argv)
{
#define NAMED_FAULT(name, text) \
    CHECK(!strcmp(sabrium_fault_name(SABRIUM_FAULT_CODE_##name), #name) && *sabrium_fault_text(SABRIUM_FAULT_CODE_##name));
#define NAMED_COMMAND(name, text) CHECK(SABRIUM_COMMAND_##name > 0 && sizeof text > 1);
    SABRIUM_FAULT_CODE_LIST(NAMED_FAULT)
    SABRIUM_COMMAND_LIST(NAMED_COMMAND)

    CHECK(argc == 3);
    sabrium_backend board;
    CHECK(sabrium_open_uio(&board, "no such device") && sabrium_open_uio_within(&board, "no such device", 1));
    CHECK(!sabrium_open_simulator(&simulator, argv[1], 0));
    by_registers();

    static uint8_t bytes[1024];
    FILE *file = fopen(argv[2], "rb");
    CHECK(file);
    by_the_driver(bytes, fread(bytes, 1, sizeof bytes, file));
    fclose(file);
    puts("passed");
    return 0;
}
