/* The C library that the firmware needs. Debian's cross compiler has none, and its picolibc takes a gigabyte. */
#include <stdlib.h>
#include <string.h>

#include "../board.h"

typedef uint32_t __attribute__((may_alias)) word;

void *memcpy(void *target, const void *source, size_t count)
{
    uint8_t *to = target;
    const uint8_t *from = source, *end = from + count;
    if (((uintptr_t)to | (uintptr_t)from) % 4 == 0)
        for (const uint8_t *last = end - count % 4; from != last; to += 4, from += 4)
            *(word *)to = *(const word *)from;
    while (from != end)
        *to++ = *from++;
    return target;
}

void *memset(void *target, int value, size_t count)
{
    uint8_t *to = target, *end = to + count;
    if ((uintptr_t)to % 4 == 0)
        for (const uint8_t *last = end - count % 4; to != last; to += 4)
            *(word *)to = (uint8_t)value * 0x01010101u;
    while (to != end)
        *to++ = (uint8_t)value;
    return target;
}

int memcmp(const void *one, const void *other, size_t count)
{
    for (const uint8_t *a = one, *b = other; count; count--, a++, b++)
        if (*a != *b)
            return *a - *b;
    return 0;
}

int strcmp(const char *one, const char *other)
{
    for (; *one && *one == *other; one++)
        other++;
    return (uint8_t)*one - (uint8_t)*other;
}

/* Only PQClean allocates, and only the states of its sponges. */
static struct block {
    uint64_t state[26];
    bool is_used;
} blocks[8];

void *malloc(size_t size)
{
    for (struct block *each = blocks; size <= sizeof each->state && each < blocks + 8; each++)
        if (!each->is_used) {
            each->is_used = true;
            return each;
        }
    return NULL;
}

void free(void *block)
{
    if (block)
        ((struct block *)block)->is_used = false;
}

void exit(int status)
{
    (void)status;
    fail("PQClean is out of memory");
}
