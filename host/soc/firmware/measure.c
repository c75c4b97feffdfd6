#include "measure.h"

enum { PAINTED_WORDS = 1024, PAINT = 0x5AB12345 };

sabrium_core core;

/* Both sides must draw the same bytes, so these are no secret. Real firmware needs a true generator. */
static uint8_t seeds[128] __attribute__((aligned(4)));
static size_t drawn;

int PQCLEAN_randombytes(uint8_t *bytes, size_t count)
{
    if (count > sizeof seeds - drawn)
        fail("an operation drew too many random bytes");
    memcpy(bytes, seeds + drawn, count);
    drawn += count;
    return 0;
}

static int draw(void *context, uint8_t *bytes, size_t count)
{
    (void)context;
    return PQCLEAN_randombytes(bytes, count);
}

void rewind_randomness(void)
{
    drawn = 0;
}

static void require(sabrium_result result)
{
    if (result != SABRIUM_OK)
        fail(sabrium_result_text(result));
}

void begin(void)
{
    for (size_t i = 0; i < sizeof seeds; i++)
        seeds[i] = (uint8_t)(i * 167 + 13);
    require(open_core(&core));
    sabrium_set_randomness(&core, draw, NULL);
}

/* The first call, which also makes the program resident. Returns the bytes of stack that it used. */
static uint32_t stack_of(const operation *timed)
{
    volatile uint32_t *top;
    __asm__ volatile("mv %0, sp" : "=r"(top));
    for (volatile uint32_t *word = top - PAINTED_WORDS; word < top; word++)
        *word = PAINT;
    const sabrium_result result = timed->on_core();
    const volatile uint32_t *deepest = top - PAINTED_WORDS;
    while (deepest < top && *deepest == PAINT)
        deepest++;
    require(result);
    return (uint32_t)(top - deepest) * sizeof *top;
}

static uint32_t start_timing(void)
{
    rewind_randomness();
    flush_caches();
    return cycles_so_far();
}

static void report(const char *name, uint64_t count)
{
    print(" ");
    print(name);
    print("=");
    print_number((uint32_t)count);
}

void measure(const operation *timed)
{
    rewind_randomness();
    const uint32_t stack = stack_of(timed), earlier_interrupts = core_interrupts;
    memset(timed->ours, 0, timed->size);

    uint32_t began = start_timing();
    const sabrium_result result = timed->on_core();
    const uint32_t on_core = cycles_so_far() - began;
    require(result);
    const sabrium_counters counters = sabrium_last_run(&core)->counters;
    const uint32_t interrupts = core_interrupts - earlier_interrupts;

    run_core_clock(false);
    began = start_timing();
    const int status = timed->in_software();
    const uint32_t in_software = cycles_so_far() - began;
    run_core_clock(true);
    const bool matches = status == 0 && memcmp(timed->ours, timed->theirs, timed->size) == 0;

    print(timed->name);
    report("pqclean", in_software);
    report("sabrium", on_core);
    report("core", counters.cycles + counters.message_wait);
    report("transfers", counters.bus_cycles);
    report("wipe", counters.wipe_cycles);
    report("ram", sizeof core + stack);
    report("interrupts", interrupts);
    report("matches", matches);
    print("\n");
}
