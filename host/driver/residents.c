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

/* Whether a branch aims before the program or past its guard. The assembler writes one only from `.word`. */
static bool can_stray(const uint8_t *code, unsigned length)
{
    static const uint8_t BRANCHES[] = {SABRIUM_BRANCH_OPCODES_};
    for (unsigned address = 0; address < length; address++, code += SABRIUM_INSTRUCTION_SIZE) {
        const uint32_t distance = little_endian(code + SABRIUM_BRANCH_TARGET_OFFSET_, SABRIUM_BRANCH_TARGET_SIZE_);
        for (size_t i = 0; i < sizeof BRANCHES; i++)
            if (code[0] == BRANCHES[i] && (uint16_t)(address + distance) > length)
                return true;
    }
    return false;
}

/* Finds room for so many instructions, and forgets the programs that they will overwrite. */
static unsigned claim(struct sabrium_residents *residents, unsigned room)
{
    const unsigned entry = residents->next + room <= SABRIUM_PROGRAM_LENGTH ? residents->next : 0;
    residents->laps += entry != residents->next;
    residents->next = entry + room;
    for (unsigned other = 0; other < residents->next; other++)
        if (other + guarded(residents->length_at[other]) > entry)
            residents->length_at[other] = 0;
    return entry;
}

static unsigned find(const struct sabrium_residents *residents, const uint8_t *code, unsigned length)
{
    unsigned entry = 0;
    while (entry < SABRIUM_PROGRAM_LENGTH && (residents->length_at[entry] != length ||
                                              memcmp(&residents->code[entry], code, length * SABRIUM_INSTRUCTION_SIZE)))
        entry++;
    return entry;
}

placement sabrium_place_program_(struct sabrium_residents *residents, const sabrium_image *image)
{
    const uint8_t *code = sabrium_image_code_(image);
    const unsigned length = image->instruction_count;
    /* One that can stray gets all of the memory, as on the model. The next program to come overwrites its start. */
    placement place = {.entry = find(residents, code, length),
                       .length = can_stray(code, length) ? SABRIUM_PROGRAM_LENGTH : guarded(length)};
    place.is_new = place.entry == SABRIUM_PROGRAM_LENGTH;
    if (place.is_new) {
        place.entry = claim(residents, place.length);
        residents->length_at[place.entry] = (uint16_t)length;
        for (unsigned i = 0; i < place.length; i++)
            memcpy(residents->code[place.entry + i], i < length ? code + i * SABRIUM_INSTRUCTION_SIZE : GUARD,
                   SABRIUM_INSTRUCTION_SIZE);
    }
    /* A lap of the ring puts at most one program at an entry. Those that it has yet to reach are of the lap before. */
    const uint64_t lap = residents->laps + (place.entry < residents->next);
    place.tag = lap * SABRIUM_PROGRAM_LENGTH + place.entry;
    return place;
}

unsigned sabrium_load_program_(sabrium_core *core, const sabrium_image *image)
{
    const placement place = sabrium_place_program_(&core->residents, image);
    for (unsigned address = place.entry; place.is_new && address < place.entry + place.length; address++)
        for (unsigned offset = 0; offset < SABRIUM_INSTRUCTION_SIZE; offset += 4)
            bus_write(core, SABRIUM_WINDOW_PROGRAM + INSTRUCTION_STRIDE * address + offset,
                      little_endian(core->residents.code[address] + offset, 4));
    return place.entry;
}
