/* The vault of a build such as `secure`: approved programs, and the keys that only they can reach.
 *
 * A job whose image has the feature SABRIUM_FEATURE_VAULT runs as any other, once the core has a sabrium_vault. The
 * rules of sabrium.h hold here too. docs/hardware/vault.md says what the system around the core must do.
 * Each call that takes a core abandons an unfinished job. */
#ifndef SABRIUM_VAULT_H
#define SABRIUM_VAULT_H

#include "sabrium.h"
#include "sabrium_vault_map.h"

#ifdef __cplusplus
extern "C" {
#endif

enum { SABRIUM_DIGEST_SIZE = 32, SABRIUM_MANIFEST_SIZE = 56 };

/* What the driver knows of the vault. Declared here only so that you can allocate it. Its members are private. */
typedef struct sabrium_vault {
    const struct sabrium_vault_calls *calls;
    uint64_t tags[5];
    uint8_t ages[5], slot;
    uint16_t admitted_entry;
} sabrium_vault;

typedef struct sabrium_vault_status {
    bool is_locked, has_device_secret, is_zeroized;
    unsigned approved_programs, open_keys;
} sabrium_vault_status;

/* Lets an open core run approved programs. The vault must outlive it. Firmware that never calls this links none of it.
 *
 * A job's slot_tag names the key that its program takes or makes: any number but 0 that you never use for another.
 * If all SABRIUM_VAULT_SLOTS are full, a new key takes the place of the one longest unused. A job whose key has lost
 * its slot in this way, or to a reset, gives SABRIUM_JOB_KEY_NOT_OPEN: open the key again, and repeat the job.
 * For a key that cannot be opened again, set pins_key in the job that makes it: it then keeps its slot until it is
 * closed. If every slot is pinned, a job that makes another key gives SABRIUM_JOB_NO_FREE_SLOT. */
sabrium_result sabrium_use_vault(sabrium_core *core, sabrium_vault *vault);

/* Erases a key from its slot, if it has one, and any key that a failed or abandoned run has left without a tag.
 * sabrium_close erases all. */
sabrium_result sabrium_close_key(sabrium_core *core, uint64_t slot_tag);

sabrium_result sabrium_read_vault_status(sabrium_core *core, sabrium_vault_status *status);

/* For boot firmware: approve each program, then lock. No approved program runs before that, and none is approved after
 * it. Locking twice does no harm. The digests follow each other, SABRIUM_DIGEST_SIZE bytes each. */
sabrium_result sabrium_approve_programs(sabrium_core *core, const uint8_t *digests, size_t count);
sabrium_result sabrium_lock_vault(sabrium_core *core);

/* A program's digest, which `sabrium digest` prints, is SHA3-256 of this and then its instructions. */
void sabrium_image_manifest(const sabrium_image *image, uint8_t manifest[SABRIUM_MANIFEST_SIZE]);

#ifdef __cplusplus
}
#endif

#endif
