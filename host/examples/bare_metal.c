/* The three callbacks for a processor with no operating system, which needs neither a timer nor the interrupt. */
#include <sabrium.h>
#include <sabrium_registers.h>

static uint32_t read32(void *base, uint32_t address)
{
    return ((volatile uint32_t *)base)[address / 4];
}

static void write32(void *base, uint32_t address, uint32_t value)
{
    ((volatile uint32_t *)base)[address / 4] = value;
}

/* A read takes at least one of the core's cycles, so this never gives up too early. */
static void wait(void *base, uint32_t cycles)
{
    const uint32_t enabled = read32(base, SABRIUM_REG_INTERRUPT_ENABLE);
    const uint32_t awaited = (enabled & SABRIUM_INTERRUPT_ENABLE_DONE ? SABRIUM_STATUS_DONE : 0) |
                             (enabled & SABRIUM_INTERRUPT_ENABLE_HUNGRY ? SABRIUM_STATUS_HUNGRY : 0);
    while (cycles > 0 && !(read32(base, SABRIUM_REG_STATUS) & awaited))
        cycles--;
}

/* The base is where the core lies on the bus, mapped as device memory: 0xA0000000 in the ZCU102 design. */
sabrium_result open_core_at(sabrium_core *core, void *base)
{
    const sabrium_backend backend = {.context = base, .read32 = read32, .write32 = write32, .wait = wait};
    return sabrium_open(core, &backend);
}
