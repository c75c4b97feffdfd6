/* Streams a job's message into the core's queue, holding one chunk of it at a time. */
#include "internal.h"

void sabrium_begin_message_(sabrium_core *core)
{
    core->feed.next = core->job.message;
    core->feed.left = core->job.message_length;
    core->feed.ended = !core->job.image->reads_message;
}

/* Returns false if the reader failed. Afterwards nothing is left only at the message's end. */
static bool refill(sabrium_core *core)
{
    struct sabrium_feed *feed = &core->feed;
    if (feed->left || !core->job.read_message)
        return true;
    const ptrdiff_t count = core->job.read_message(core->job.message_context, feed->chunk, sizeof feed->chunk);
    if (count < 0 || (size_t)count > sizeof feed->chunk)
        return false;
    feed->next = feed->chunk;
    feed->left = (size_t)count;
    return true;
}

/* Takes the next four bytes, or fewer at the end. Returns how many, or -1 if the reader failed. */
static int take_word(sabrium_core *core, uint32_t *word)
{
    if (core->feed.left >= 4) {
        *word = little_endian(core->feed.next, 4);
        core->feed.next += 4;
        core->feed.left -= 4;
        return 4;
    }
    int count = 0;
    for (*word = 0; count < 4; count++) {
        if (!refill(core))
            return -1;
        if (!core->feed.left)
            break;
        *word |= (uint32_t)*core->feed.next++ << 8 * count;
        core->feed.left--;
    }
    return count;
}

int sabrium_feed_message_(sabrium_core *core)
{
    if (core->feed.ended)
        return 0;

    /* The cap bounds one step, whatever a broken bus answers. */
    const int room = (int)(bus_read(core, SABRIUM_REG_MESSAGE_ROOM) & 0xFF);
    int writes = 0;
    for (; writes < room && !core->feed.ended; writes++) {
        uint32_t word;
        const int count = take_word(core, &word);
        if (count < 0)
            return -1;
        core->feed.ended = count < 4;
        if (core->feed.ended)
            bus_write(core, SABRIUM_REG_MESSAGE_END, word | (uint32_t)count << SABRIUM_MESSAGE_END_COUNT_SHIFT);
        else
            bus_write(core, SABRIUM_REG_MESSAGE_DATA, word);
    }
    return writes;
}
