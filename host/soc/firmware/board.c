/* Starting and finishing, the console, and sleeping on the core's interrupt. */
#include "board.h"

#include "../requests.h"
#include "system.h"

#define REGISTER(name) (*(volatile uint32_t *)CSR_##name##_ADDR)

enum { MSTATUS_MIE = 1 << 3, MIE_EXTERNAL = 1 << 11 };

volatile uint32_t core_interrupts;

void print(const char *text)
{
    for (; *text; text++) {
        while (REGISTER(UART_TXFULL))
            continue;
        REGISTER(UART_RXTX) = (uint8_t)*text;
    }
}

void print_number(uint32_t number)
{
    if (number >= 10)
        print_number(number / 10);
    print((char[]){(char)('0' + number % 10), 0});
}

__attribute__((noreturn)) static void finish(uint32_t requests)
{
    for (unsigned empty = 0; empty < 2;) /* the flag lags the last byte */
        empty += REGISTER(UART_TXEMPTY);
    for (;;)
        REGISTER(REQUESTS_OUT) = requests;
}

void fail(const char *cause)
{
    print(cause);
    print("\n");
    finish(FINISH | FAIL);
}

void run_core_clock(bool runs)
{
    REGISTER(REQUESTS_OUT) = runs ? 0 : STOP_CORE_CLOCK;
}

/* The core's interrupt is a level, which stays until the driver has answered it. So this masks it.
 * VexRiscv has the mask of its interrupts in CSR 0xBC0, and shows those that are pending in 0xFC0. */
__attribute__((interrupt("machine"), aligned(4))) static void on_trap(void)
{
    int32_t cause;
    uint32_t pending;
    READ_CSR(mcause, cause);
    if (cause >= 0)
        fail("the processor took an exception");
    READ_CSR(0xFC0, pending);
    core_interrupts += pending >> SABRIUM_INTERRUPT & 1;
    WRITE_CSR(0xBC0, 0);
}

/* Interrupts are taken only after the wfi, so none can slip in just before it. */
static void sleep_until_interrupt(void *base, uint32_t cycles)
{
    (void)base;
    REGISTER(TIMER0_EN) = 0;
    REGISTER(TIMER0_LOAD) = cycles ? cycles : 1;
    REGISTER(TIMER0_EV_PENDING) = 1;
    REGISTER(TIMER0_EN) = 1;
    WRITE_CSR(0xBC0, 1u << SABRIUM_INTERRUPT | 1u << TIMER0_INTERRUPT);
    __asm__ volatile("wfi\ncsrs mstatus, %0\nnop\nnop\nnop\nnop\ncsrc mstatus, %0" ::"r"(MSTATUS_MIE) : "memory");
}

static uint64_t read_clock(void *base)
{
    (void)base;
    return cycles_so_far();
}

sabrium_result open_core(sabrium_core *core)
{
    REGISTER(SABRIUM_EV_ENABLE) = 1;
    REGISTER(TIMER0_EV_ENABLE) = 1;
    WRITE_CSR(mie, MIE_EXTERNAL);

    sabrium_backend backend;
    sabrium_open_mapped(&backend, (void *)SABRIUM_BASE);
    backend.wait = sleep_until_interrupt;
    backend.clock = read_clock;
    return sabrium_open(core, &backend);
}

__attribute__((used)) static void run(void)
{
    WRITE_CSR(mtvec, on_trap);
    compare();
    finish(FINISH);
}

__attribute__((naked, section(".text.start"))) void start(void)
{
    __asm__("la sp, stack_top\nj run");
}
