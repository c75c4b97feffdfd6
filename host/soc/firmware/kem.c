/* A KEM's operations. */
#include "measure.h"

static struct {
    struct {
        uint8_t pk[SIZE(PUBLIC_KEY)], sk[SIZE(SECRET_KEY)];
    } keys;
    struct {
        uint8_t ct[SIZE(CIPHERTEXT)], ss[SIZE(SHARED_SECRET)];
    } sent;
    uint8_t received[SIZE(SHARED_SECRET)];
} ours __attribute__((aligned(4))), theirs __attribute__((aligned(4)));

static sabrium_result our_keypair(void) { return SABRIUM(keypair)(&core, ours.keys.pk, ours.keys.sk); }
static sabrium_result our_enc(void) { return SABRIUM(enc)(&core, ours.sent.ct, ours.sent.ss, ours.keys.pk); }
static sabrium_result our_dec(void) { return SABRIUM(dec)(&core, ours.received, ours.sent.ct, ours.keys.sk); }

static int their_keypair(void) { return PQCLEAN(keypair)(theirs.keys.pk, theirs.keys.sk); }
static int their_enc(void) { return PQCLEAN(enc)(theirs.sent.ct, theirs.sent.ss, theirs.keys.pk); }
static int their_dec(void) { return PQCLEAN(dec)(theirs.received, theirs.sent.ct, theirs.keys.sk); }

void compare(void)
{
    begin();
    measure(&(operation){"keygen", our_keypair, their_keypair, RESULTS(keys)});
    measure(&(operation){"encaps", our_enc, their_enc, RESULTS(sent)});
    measure(&(operation){"decaps", our_dec, their_dec, RESULTS(received)});
}
