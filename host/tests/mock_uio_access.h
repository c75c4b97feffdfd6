/* Decodes the instruction that trapped. Only a plain load or store of 32 or 64 bits is accepted. */
#include <stdbool.h>
#include <stdint.h>
#include <ucontext.h>

typedef struct word_access {
    bool is_store;
    unsigned bytes;
    unsigned long long *operand;
} word_access;

static unsigned long long constant_operand;

/* Also steps over the instruction. */
static bool take_word_access(ucontext_t *machine, word_access *access);

#if defined(__x86_64__)

static bool take_word_access(ucontext_t *machine, word_access *access)
{
    enum { STORE = 0x89, LOAD = 0x8B, STORE_CONSTANT = 0xC7, REX_WIDE = 8, REX_REGISTER = 4 };
    static const int REGISTERS[] = {REG_RAX, REG_RCX, REG_RDX, REG_RBX, REG_RSP, REG_RBP, REG_RSI, REG_RDI,
                                    REG_R8,  REG_R9,  REG_R10, REG_R11, REG_R12, REG_R13, REG_R14, REG_R15};
    greg_t *saved = machine->uc_mcontext.gregs;
    const uint8_t *code = (const uint8_t *)saved[REG_RIP];
    const unsigned rex = *code >> 4 == 4 ? *code++ : 0;
    const unsigned opcode = *code++;
    if (opcode != STORE && opcode != LOAD && opcode != STORE_CONSTANT)
        return false;

    const unsigned modrm = *code++, mode = modrm >> 6;
    const unsigned base = (modrm & 7) == 4 ? *code++ & 7 : modrm & 7;
    code += mode == 1 ? 1 : mode == 2 || base == 5 ? 4 : 0;
    access->is_store = opcode != LOAD;
    access->bytes = rex & REX_WIDE ? 8 : 4;
    access->operand = (unsigned long long *)&saved[REGISTERS[(modrm >> 3 & 7) + (rex & REX_REGISTER ? 8 : 0)]];
    if (opcode == STORE_CONSTANT) {
        int32_t constant;
        __builtin_memcpy(&constant, code, 4);
        constant_operand = (unsigned long long)constant;
        access->operand = &constant_operand;
        code += 4;
    }
    saved[REG_RIP] = (greg_t)code;
    return true;
}

#elif defined(__aarch64__)

static bool take_word_access(ucontext_t *machine, word_access *access)
{
    const uint32_t code = *(const uint32_t *)machine->uc_mcontext.pc;
    const bool by_offset = (code & 0xBF800000) == 0xB9000000, by_register = (code & 0xBFA00C00) == 0xB8200800;
    const bool steps_its_base = (code & 0xBFA00400) == 0xB8000400, is_unscaled = (code & 0xBFA00C00) == 0xB8000000;
    const unsigned number = code & 31; /* 31 is the zero register */
    if (steps_its_base)
        machine->uc_mcontext.regs[code >> 5 & 31] += (unsigned long long)((int32_t)(code << 11) >> 23);
    constant_operand = 0;
    access->is_store = !(code >> 22 & 1);
    access->bytes = code >> 30 & 1 ? 8 : 4;
    access->operand = number == 31 ? &constant_operand : &machine->uc_mcontext.regs[number];
    machine->uc_mcontext.pc += 4;
    return by_offset || by_register || steps_its_base || is_unscaled;
}

#else
#error "the mock UIO device decodes only x86-64 and AArch64"
#endif
