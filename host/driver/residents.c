/* Program memory as a ring of resident programs: a new one overwrites the oldest.
 *
 * The program window is write-only, so the driver knows each by a digest of its code. That is a cryptographic one, not
 * the image's checksum, so that nobody can make one program pass for another. */
#include "internal.h"

enum { INSTRUCTION_STRIDE = SABRIUM_WINDOW_PROGRAM_SIZE / SABRIUM_PROGRAM_LENGTH };
enum { HASHER_LENGTH = 3 }; /* instructions that the vault runs at a program's entry, to admit it */

typedef struct sabrium_resident resident; /* an unused record has the length 0 */

/* Zeros, an illegal instruction, follow each program, so that one which runs off its end faults
 * instead of entering its neighbour. */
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

static resident *find(struct sabrium_residents *residents, const sabrium_image *image)
{
    for (resident *each = residents->programs; each < residents->programs + COUNT(residents->programs); each++)
        if (each->digest[0] == image->code_digest_[0] && each->length &&
            memcmp(each->digest, image->code_digest_, sizeof each->digest) == 0)
            return each;
    return NULL;
}

/* Finds room for so many instructions, and forgets the programs that they will overwrite. If that frees no record,
 * it also forgets the one that would go next. */
static resident *claim(struct sabrium_residents *residents, unsigned room)
{
    const unsigned entry = residents->next + room <= SABRIUM_PROGRAM_LENGTH ? residents->next : 0;
    residents->laps += entry != residents->next;
    residents->next = entry + room;
    resident *record = residents->programs;
    for (resident *each = residents->programs; each < residents->programs + COUNT(residents->programs); each++) {
        if (each->entry < residents->next && (unsigned)each->entry + each->length > entry)
            each->length = 0;
        const bool goes_sooner = life_left(residents, each->entry) < life_left(residents, record->entry);
        if (!each->length || (record->length && goes_sooner))
            record = each;
    }
    record->entry = (uint16_t)entry;
    record->length = (uint16_t)room;
    return record;
}

placement sabrium_place_program_(struct sabrium_residents *residents, const sabrium_image *image)
{
    resident *record = find(residents, image);
    const bool is_new = !record;
    if (is_new) {
        /* One that can stray gets all of the memory, as on the model. The next program overwrites its start. */
        const bool strays = can_stray(sabrium_image_code_(image), image->instruction_count);
        const unsigned length = image->instruction_count;
        const unsigned least = needs_vault(image) && length < HASHER_LENGTH ? HASHER_LENGTH : length;
        record = claim(residents, strays ? SABRIUM_PROGRAM_LENGTH : guarded(least));
        memcpy(record->digest, image->code_digest_, sizeof record->digest);
    }
    /* A lap of the ring puts at most one program at an entry. Those that it has yet to reach are of the lap before. */
    const uint64_t lap = residents->laps + (record->entry < residents->next);
    return (placement){.entry = record->entry, .length = record->length, .is_new = is_new,
                       .tag = lap * SABRIUM_PROGRAM_LENGTH + record->entry,
                       .record = (unsigned)(record - residents->programs)};
}

unsigned sabrium_load_program_(sabrium_core *core, const sabrium_image *image)
{
    const placement place = sabrium_place_program_(&core->residents, image);
    const uint8_t *code = sabrium_image_code_(image);
    for (unsigned i = 0; place.is_new && i < place.length; i++)
        for (unsigned offset = 0; offset < SABRIUM_INSTRUCTION_SIZE; offset += 4) {
            const unsigned at = i * SABRIUM_INSTRUCTION_SIZE + offset;
            bus_write(core, SABRIUM_WINDOW_PROGRAM + INSTRUCTION_STRIDE * (place.entry + i) + offset,
                      i < image->instruction_count ? little_endian(code + at, 4) : 0);
        }
    return place.entry;
}
