/* A signature scheme's operations. */
#include "measure.h"

static struct {
    struct {
        uint8_t pk[SIZE(PUBLIC_KEY)], sk[SIZE(SECRET_KEY)];
    } keys;
    struct {
        size_t length;
        uint8_t bytes[SIZE(SIGNATURE)];
    } sig;
    bool is_valid;
} ours, theirs;

static uint8_t m[32];

static sabrium_result our_keypair(void) { return SABRIUM(keypair)(&core, ours.keys.pk, ours.keys.sk); }
static int their_keypair(void) { return PQCLEAN(keypair)(theirs.keys.pk, theirs.keys.sk); }

static sabrium_result our_signature(void)
{
    return SABRIUM(signature)(&core, ours.sig.bytes, &ours.sig.length, m, sizeof m, ours.keys.sk);
}

static int their_signature(void)
{
    return PQCLEAN(signature)(theirs.sig.bytes, &theirs.sig.length, m, sizeof m, theirs.keys.sk);
}

static sabrium_result our_verify(void)
{
    const sabrium_result result = SABRIUM(verify)(&core, ours.sig.bytes, ours.sig.length, m, sizeof m, ours.keys.pk);
    ours.is_valid = result == SABRIUM_OK;
    return result;
}

static int their_verify(void)
{
    const int status = PQCLEAN(verify)(theirs.sig.bytes, theirs.sig.length, m, sizeof m, theirs.keys.pk);
    theirs.is_valid = status == 0;
    return status;
}

/* That is the case in which the transfers weigh most. */
static void choose_message_signed_at_first_attempt(void)
{
    do {
        m[0]++;
        rewind_randomness();
    } while (our_signature() == SABRIUM_OK && sabrium_last_run(&core)->counters.attempts > 1);
}

void compare(void)
{
    begin();
    measure(&(operation){"keygen", our_keypair, their_keypair, RESULTS(keys)});
    choose_message_signed_at_first_attempt();
    measure(&(operation){"sign", our_signature, their_signature, RESULTS(sig)});
    measure(&(operation){"verify", our_verify, their_verify, RESULTS(is_valid)});
    m[0]++;
    if (our_verify() != SABRIUM_RUN_REFUSED)
        fail("the signature passed for another message");
}
