/* The system's devices, as the firmware uses them. */
#include <sabrium_schemes.h>

#define READ_CSR(name, target) __asm__ volatile("csrr %0, " #name : "=r"(target)::"memory")
#define WRITE_CSR(name, value) __asm__ volatile("csrw " #name ", %0" ::"r"(value) : "memory")

extern volatile uint32_t core_interrupts; /* so far */

static inline uint32_t cycles_so_far(void)
{
    uint32_t cycles;
    READ_CSR(mcycle, cycles);
    return cycles;
}

/* The second instruction is VexRiscv's own, for its data cache. */
static inline void flush_caches(void)
{
    __asm__ volatile("fence.i\n.word 0x500F" ::: "memory");
}

/* Its back end sleeps until the interrupt. */
sabrium_result open_core(sabrium_core *core);

/* Only for a core that is idle, and gets no access meanwhile. */
void run_core_clock(bool runs);

void print(const char *text);
void print_number(uint32_t number);
__attribute__((noreturn)) void fail(const char *cause);

/* The firmware's own work. */
void compare(void);
