/* BLAKE2s of RFC 7693, with no key and 16 bytes of output. It only tells programs apart: no scheme uses it. */
#include "internal.h"

enum { BLOCK_SIZE = 64, PARAMETERS = 0x01010010 };

static const uint32_t INITIAL[8] = {0x6A09E667, 0xBB67AE85, 0x3C6EF372, 0xA54FF53A,
                                    0x510E527F, 0x9B05688C, 0x1F83D9AB, 0x5BE0CD19};

/* The order in which each round takes the block's words, a digit for each. */
static const uint64_t SCHEDULES[10] = {0x0123456789ABCDEF, 0xEA489FD61C02B753, 0xB8C052FDAE367194, 0x7931DCBE265A40F8,
                                       0x905724AFE1BC683D, 0x2C6A0B834D75FE19, 0xC51FED4A0763928B, 0xDB7EC13950F4862A,
                                       0x6FE9B308C2D714A5, 0xA2847615FB9E3CD0};

static uint32_t rotated(uint32_t word, unsigned right)
{
    return word >> right | word << (32 - right);
}

/* `total` counts the bytes up to the block's end. */
static void compress(uint32_t state[8], const uint8_t *block, size_t size, uint32_t total, bool is_last)
{
    uint32_t v[16];
    memcpy(v, state, sizeof INITIAL);
    memcpy(v + 8, INITIAL, sizeof INITIAL);
    v[12] ^= total;
    v[14] ^= is_last ? UINT32_MAX : 0;
    for (size_t round = 0; round < COUNT(SCHEDULES); round++) {
        uint64_t schedule = SCHEDULES[round];
        /* Each step is half of the function G: first on the four columns, then on the four diagonals. */
        for (unsigned step = 0; step < 16; step++, schedule <<= 4) {
            const unsigned a = step / 2 % 4, slant = step / 8;
            const unsigned b = 4 + (a + slant) % 4, c = 8 + (a + 2 * slant) % 4, d = 12 + (a + 3 * slant) % 4;
            const size_t offset = 4 * (size_t)(schedule >> 60);
            v[a] += v[b] + (offset < size ? little_endian(block + offset, size - offset) : 0);
            v[d] = rotated(v[d] ^ v[a], step % 2 ? 8 : 16);
            v[c] += v[d];
            v[b] = rotated(v[b] ^ v[c], step % 2 ? 7 : 12);
        }
    }
    for (unsigned i = 0; i < 8; i++)
        state[i] ^= v[i] ^ v[8 + i];
}

void sabrium_digest_(const uint8_t *bytes, size_t count, uint32_t digest[4])
{
    uint32_t state[8];
    memcpy(state, INITIAL, sizeof state);
    state[0] ^= PARAMETERS;
    size_t done = 0;
    for (; count - done > BLOCK_SIZE; done += BLOCK_SIZE)
        compress(state, bytes + done, BLOCK_SIZE, (uint32_t)(done + BLOCK_SIZE), false);
    compress(state, bytes + done, count - done, (uint32_t)count, true);
    memcpy(digest, state, 4 * sizeof *digest);
}
