/* Program memory as a ring of resident programs: a new one overwrites the oldest.
 *
 * The program window is write-only, so the driver keeps a copy. Comparing with the copy, not a checksum,
 * means that it can never take one program for another. */
#include <string.h>

#include "internal.h"

enum { INSTRUCTION_STRIDE = SABRIUM_WINDOW_PROGRAM_SIZE / SABRIUM_PROGRAM_LENGTH };

/* An illegal instruction follows each program, so that one which runs off its end faults
 * instead of entering its neighbour. */
static const uint8_t GUARD[SABRIUM_INSTRUCTION_SIZE] = {0};

static unsigned guarded(unsigned length)
{
    return length < SABRIUM_PROGRAM_LENGTH ? length + 1 : length;
}

static void write_instruction(sabrium_core *core, unsigned address, const uint8_t *instruction)
{
    memcpy(core->residents.code[address], instruction, SABRIUM_INSTRUCTION_SIZE);
    for (unsigned offset = 0; offset < SABRIUM_INSTRUCTION_SIZE; offset += 4)
        bus_write(core, SABRIUM_WINDOW_PROGRAM + INSTRUCTION_STRIDE * address + offset,
                  little_endian(instruction + offset, 4));
}

/* Finds room for a program, and forgets those that it will overwrite. */
static unsigned claim(struct sabrium_residents *residents, unsigned length)
{
    const unsigned entry = residents->next + guarded(length) <= SABRIUM_PROGRAM_LENGTH ? residents->next : 0;
    residents->next = entry + guarded(length);
    for (unsigned other = 0; other < residents->next; other++)
        if (other + guarded(residents->length_at[other]) > entry)
            residents->length_at[other] = 0;
    residents->length_at[entry] = (uint16_t)length;
    return entry;
}

unsigned sabrium_load_program_(sabrium_core *core, const sabrium_image *image)
{
    struct sabrium_residents *residents = &core->residents;
    const uint8_t *code = sabrium_image_code_(image);
    const unsigned length = image->instruction_count;

    for (unsigned entry = 0; entry < SABRIUM_PROGRAM_LENGTH; entry++)
        if (residents->length_at[entry] == length &&
            memcmp(&residents->code[entry], code, length * SABRIUM_INSTRUCTION_SIZE) == 0)
            return entry;

    const unsigned entry = claim(residents, length);
    for (unsigned i = 0; i < guarded(length); i++)
        write_instruction(core, entry + i, i < length ? code + i * SABRIUM_INSTRUCTION_SIZE : GUARD);
    return entry;
}
