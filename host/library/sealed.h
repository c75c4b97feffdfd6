/* Operations on sealed keys. The generated calls and the provider share this. */
#ifndef SABRIUM_SEALED_H
#define SABRIUM_SEALED_H

#include "call.h"

/* What all operations on one scheme's sealed keys need. */
typedef struct sealing {
    const program *opener;
    size_t size;
} sealing;

/* It depends on every byte and on the scheme, so a key that would not open is never taken for one that is open. */
static inline uint64_t slot_tag_of(const sealing *form, const uint8_t *sealed)
{
    uint32_t digest[4];
    sabrium_digest_(sealed, form->size, digest);
    return (uint64_t)3 << 62 | (uint64_t)digest[1] << 32 | (digest[0] ^ form->opener->image.code_digest_[0]);
}

/* sealed.c: each is a whole operation. The first leaves its new key open, and the second opens its key if need be. */
sabrium_result sabrium_make_sealed_(sabrium_core *core, const sealing *form, const program *chosen,
                                    const operands *given);
sabrium_result sabrium_use_sealed_(sabrium_core *core, const sealing *form, const program *chosen,
                                   const operands *given);
sabrium_result sabrium_close_sealed_(sabrium_core *core, const sealing *form, const uint8_t *sealed);

#endif
