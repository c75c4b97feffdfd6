/* Generated from host/registers/registers.rdl by `make generate`. Do not edit. */
#ifndef SABRIUM_REGISTERS_H
#define SABRIUM_REGISTERS_H

#define SABRIUM_IDENTITY_VALUE 0x53414252u
#define SABRIUM_REGISTER_MAP_VERSION 1u

#define SABRIUM_REG_IDENTITY 0x00u
#define SABRIUM_REG_VERSION 0x04u
#define SABRIUM_VERSION_ISA_MASK 0x0000FFFFu
#define SABRIUM_VERSION_ISA_SHIFT 0
#define SABRIUM_VERSION_REGISTER_MAP_MASK 0xFFFF0000u
#define SABRIUM_VERSION_REGISTER_MAP_SHIFT 16
#define SABRIUM_REG_BUILD 0x08u
#define SABRIUM_BUILD_BUTTERFLIES_MASK 0x000000FFu
#define SABRIUM_BUILD_BUTTERFLIES_SHIFT 0
#define SABRIUM_BUILD_LANES_MASK 0x0000FF00u
#define SABRIUM_BUILD_LANES_SHIFT 8
#define SABRIUM_BUILD_KECCAK_ROUNDS_MASK 0x00FF0000u
#define SABRIUM_BUILD_KECCAK_ROUNDS_SHIFT 16
#define SABRIUM_REG_COMMAND 0x0Cu
#define SABRIUM_REG_STATUS 0x10u
#define SABRIUM_STATUS_RUNNING 0x00000001u
#define SABRIUM_STATUS_WIPING 0x00000002u
#define SABRIUM_STATUS_DONE 0x00000004u
#define SABRIUM_STATUS_PASS 0x00000008u
#define SABRIUM_STATUS_FAULT 0x00000010u
#define SABRIUM_STATUS_MISUSE 0x00000020u
#define SABRIUM_STATUS_HUNGRY 0x00000040u
#define SABRIUM_STATUS_WAS_RESET 0x00000080u
#define SABRIUM_STATUS_REASON_MASK 0x0000FF00u
#define SABRIUM_STATUS_REASON_SHIFT 8
#define SABRIUM_REG_CONFIG 0x14u
#define SABRIUM_CONFIG_DUAL_ISSUE 0x00000001u
#define SABRIUM_REG_ENTRY 0x18u
#define SABRIUM_REG_CYCLE_LIMIT 0x1Cu
#define SABRIUM_REG_KEEP 0x20u
#define SABRIUM_REG_INTERRUPT_ENABLE 0x24u
#define SABRIUM_INTERRUPT_ENABLE_DONE 0x00000001u
#define SABRIUM_INTERRUPT_ENABLE_HUNGRY 0x00000002u
#define SABRIUM_REG_FAULT 0x28u
#define SABRIUM_FAULT_CODE_MASK 0x000000FFu
#define SABRIUM_FAULT_CODE_SHIFT 0
#define SABRIUM_FAULT_ADDRESS_MASK 0x03FF0000u
#define SABRIUM_FAULT_ADDRESS_SHIFT 16
#define SABRIUM_REG_FEATURES 0x2Cu
#define SABRIUM_REG_MESSAGE_DATA 0x30u
#define SABRIUM_REG_MESSAGE_END 0x34u
#define SABRIUM_MESSAGE_END_DATA_MASK 0x00FFFFFFu
#define SABRIUM_MESSAGE_END_DATA_SHIFT 0
#define SABRIUM_MESSAGE_END_COUNT_MASK 0x03000000u
#define SABRIUM_MESSAGE_END_COUNT_SHIFT 24
#define SABRIUM_REG_MESSAGE_ROOM 0x38u
#define SABRIUM_REG_PAGE 0x3Cu
#define SABRIUM_REG_CYCLES 0x40u
#define SABRIUM_REG_STREAM_BUSY 0x44u
#define SABRIUM_REG_ARITHMETIC_BUSY 0x48u
#define SABRIUM_REG_STALLS 0x4Cu
#define SABRIUM_REG_MESSAGE_WAIT 0x50u
#define SABRIUM_REG_ATTEMPTS 0x54u

#define SABRIUM_WINDOW_PROGRAM 0x4000u
#define SABRIUM_WINDOW_PROGRAM_SIZE 0x4000u
#define SABRIUM_WINDOW_BYTES 0x8000u
#define SABRIUM_WINDOW_BYTES_SIZE 0x4000u

#define SABRIUM_COMMAND_START 1u
#define SABRIUM_COMMAND_ABORT 2u
#define SABRIUM_COMMAND_WIPE_WORK 3u
#define SABRIUM_COMMAND_WIPE_ALL 4u
/* Applies X(name, description) to each of the above. */
#define SABRIUM_COMMAND_LIST(X) \
    X(START, "Run the program at ENTRY. Clears DONE, PASS, FAULT, REASON and the counters.") \
    X(ABORT, "Stop the running program with the fault ABORTED.") \
    X(WIPE_WORK, "Clear working state. Spares the programs, byte memory below KEEP, and FAULT.") \
    X(WIPE_ALL, "Clear all memory and state, the programs and FAULT too. Also runs after reset.")

#define SABRIUM_FAULT_CODE_NO_FAULT 0u
#define SABRIUM_FAULT_CODE_ILLEGAL_INSTRUCTION 1u
#define SABRIUM_FAULT_CODE_OUT_OF_RANGE 2u
#define SABRIUM_FAULT_CODE_CALL_OVERFLOW 3u
#define SABRIUM_FAULT_CODE_CALL_UNDERFLOW 4u
#define SABRIUM_FAULT_CODE_SPONGE_ORDER 5u
#define SABRIUM_FAULT_CODE_CYCLE_LIMIT 6u
#define SABRIUM_FAULT_CODE_ABORTED 7u
#define SABRIUM_FAULT_CODE_MESSAGE_OVERFLOW 8u
#define SABRIUM_FAULT_CODE_NOT_APPROVED 9u
#define SABRIUM_FAULT_CODE_NO_DEVICE_SECRET 10u
#define SABRIUM_FAULT_CODE_NO_ENTROPY 11u
#define SABRIUM_FAULT_CODE_NO_KEY 12u
/* Applies X(name, description) to each of the above. */
#define SABRIUM_FAULT_CODE_LIST(X) \
    X(NO_FAULT, "no fault") \
    X(ILLEGAL_INSTRUCTION, "the word is not an instruction") \
    X(OUT_OF_RANGE, "a byte address, a length or the program counter is out of range") \
    X(CALL_OVERFLOW, "a call found the call stack full") \
    X(CALL_UNDERFLOW, "a return found the call stack empty") \
    X(SPONGE_ORDER, "the sponge was in the wrong state for the instruction") \
    X(CYCLE_LIMIT, "the program reached its cycle limit") \
    X(ABORTED, "the host aborted the run") \
    X(MESSAGE_OVERFLOW, "the host wrote to a full message queue") \
    X(NOT_APPROVED, "the program is not on the vault's list, or that is not locked") \
    X(NO_DEVICE_SECRET, "the vault has no device secret: it was zeroized, or reset outside a boot") \
    X(NO_ENTROPY, "the entropy port gave nothing for 65,536 cycles") \
    X(NO_KEY, "the vault's slot holds no key of the length that the program takes")

#endif
