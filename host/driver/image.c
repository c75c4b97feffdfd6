/* Reads program images. docs/program/images.md gives the layout. */
#include "internal.h"

static const char MAGIC[8] = "SABRIUM";

enum header_offset {
    FORMAT_VERSION = 8,
    ISA_VERSION = 10,
    TOTAL_SIZE = 12,
    CHECKSUM = 16,
    INSTRUCTION_COUNT = 20, /* the checksum covers all from here on */
    BUFFER_COUNT = 22,
    REASON_COUNT = 24,
    FLAGS = 26,
    FEATURES = 28, /* zero in version 1 */
    HEADER_SIZE = 32
};

enum buffer_offset {
    NAME_SIZE = 32,
    ADDRESS = NAME_SIZE,
    LENGTH = 34,
    DIRECTION = 36,
    ATTRIBUTES = 37, /* twice the peer, and 1 for a secret */
    ADDRESS_HIGH = 38,
    LENGTH_HIGH = 39,
    BUFFER_SIZE = 40
};

enum constants_offset { CONSTANTS_ADDRESS = 0, CONSTANTS_LENGTH = 4, CONSTANTS_DATA = 8 };

enum { INPUT = 1, OUTPUT = 2, READS_MESSAGE = 1, HAS_CONSTANTS = 2, REASON_SIZE = 96, MAX_REASONS = 255 };

static unsigned u16(const uint8_t *bytes)
{
    return little_endian(bytes, 2);
}

static uint32_t u32(const uint8_t *bytes)
{
    return little_endian(bytes, 4);
}

static uint32_t u24(const uint8_t *entry, unsigned low, unsigned high)
{
    return (uint32_t)entry[high] << 16 | u16(entry + low);
}

static uint32_t crc32(const uint8_t *bytes, size_t count)
{
    uint32_t crc = UINT32_MAX;
    while (count--) {
        crc ^= *bytes++;
        for (int bit = 0; bit < 8; bit++)
            crc = crc >> 1 ^ (crc & 1 ? 0xEDB88320u : 0);
    }
    return ~crc;
}

static size_t buffer_offset(const sabrium_image *image, unsigned index)
{
    return HEADER_SIZE + (size_t)image->instruction_count * SABRIUM_INSTRUCTION_SIZE + (size_t)index * BUFFER_SIZE;
}

static size_t reason_offset(const sabrium_image *image, unsigned index)
{
    return buffer_offset(image, image->buffer_count) + (size_t)index * REASON_SIZE;
}

/* Some text, then at least one NUL and nothing else. */
static bool is_padded_text(const uint8_t *field, size_t size)
{
    for (size_t i = 1; i < size; i++)
        if (field[i] && !field[i - 1])
            return false;
    return field[0] && !field[size - 1];
}

static bool is_known(unsigned version, unsigned newest)
{
    return version >= 1 && version <= newest;
}

static sabrium_result check_envelope(const uint8_t *bytes, size_t size)
{
    if (size < sizeof MAGIC || memcmp(bytes, MAGIC, sizeof MAGIC) != 0)
        return SABRIUM_IMAGE_FOREIGN;
    if (size < HEADER_SIZE)
        return SABRIUM_IMAGE_WRONG_SIZE;
    if (!is_known(u16(bytes + FORMAT_VERSION), SABRIUM_NEWEST_FORMAT_VERSION))
        return SABRIUM_IMAGE_OTHER_FORMAT;
    if (!is_known(u16(bytes + ISA_VERSION), SABRIUM_NEWEST_ISA_VERSION))
        return SABRIUM_IMAGE_OTHER_ISA;
    if (u32(bytes + TOTAL_SIZE) != size)
        return SABRIUM_IMAGE_WRONG_SIZE;
    if (u32(bytes + CHECKSUM) != crc32(bytes + INSTRUCTION_COUNT, size - INSTRUCTION_COUNT))
        return SABRIUM_IMAGE_BAD_CHECKSUM;
    return SABRIUM_OK;
}

static bool is_valid_place(const sabrium_image *image, uint32_t address, uint32_t length)
{
    const uint32_t memory = byte_memory_size(image->features);
    return address % BUFFER_ALIGNMENT == 0 && address <= memory && length <= memory - address;
}

/* Whether the constants, or else the reasons, end where the image does. */
static bool is_valid_end(const sabrium_image *image, size_t size)
{
    const size_t start = reason_offset(image, image->reason_count);
    if (!(u16(image->bytes + FLAGS) & HAS_CONSTANTS))
        return start == size;
    if (!(image->features & SABRIUM_FEATURE_INDEXING) || start + CONSTANTS_DATA >= size)
        return false;
    const image_constants constants = sabrium_image_constants_(image);
    return constants.length == size - start - CONSTANTS_DATA &&
           is_valid_place(image, constants.address, constants.length);
}

static bool is_valid_header(const sabrium_image *image, size_t size)
{
    return image->instruction_count >= 1 && image->instruction_count <= SABRIUM_PROGRAM_LENGTH &&
           image->buffer_count <= SABRIUM_WINDOW_BYTES_SIZE / BUFFER_ALIGNMENT &&
           image->reason_count <= MAX_REASONS && is_valid_end(image, size) &&
           (u16(image->bytes + FLAGS) & ~(unsigned)(READS_MESSAGE | HAS_CONSTANTS)) == 0 &&
           (u32(image->bytes + FEATURES) == 0) == (u16(image->bytes + FORMAT_VERSION) == 1);
}

static unsigned peer_of(const uint8_t *entry)
{
    return entry[ATTRIBUTES] >> 1;
}

static bool is_valid_peer(const sabrium_image *image, const uint8_t *entry)
{
    const unsigned last = entry[DIRECTION] == INPUT ? SABRIUM_PEER_DEVICE_SECRET : SABRIUM_PEER_KEY;
    return peer_of(entry) <= (needs_vault(image) ? last : SABRIUM_PEER_HOST);
}

static bool clash(const uint8_t *entry, const uint8_t *other)
{
    const bool same_role = peer_of(entry) == peer_of(other) && entry[DIRECTION] == other[DIRECTION];
    return memcmp(entry, other, NAME_SIZE) == 0 || (same_role && peer_of(entry) != SABRIUM_PEER_HOST);
}

static bool is_valid_buffer(const sabrium_image *image, unsigned index)
{
    const uint8_t *entry = image->bytes + buffer_offset(image, index);
    for (unsigned earlier = 0; earlier < index; earlier++)
        if (clash(entry, image->bytes + buffer_offset(image, earlier)))
            return false;
    const uint32_t address = u24(entry, ADDRESS, ADDRESS_HIGH), length = u24(entry, LENGTH, LENGTH_HIGH);
    return is_padded_text(entry, NAME_SIZE) && is_valid_place(image, address, length) &&
           (unsigned)(address | length) == (address | length) && /* an int may have 16 bits */
           (entry[DIRECTION] == INPUT || entry[DIRECTION] == OUTPUT) && is_valid_peer(image, entry);
}

sabrium_result sabrium_image_parse(sabrium_image *image, const uint8_t *bytes, size_t size)
{
    const sabrium_result result = check_envelope(bytes, size);
    if (result != SABRIUM_OK)
        return result;

    const sabrium_image parsed = {
        .bytes = bytes,
        .instruction_count = u16(bytes + INSTRUCTION_COUNT),
        .buffer_count = u16(bytes + BUFFER_COUNT),
        .reason_count = u16(bytes + REASON_COUNT),
        .reads_message = u16(bytes + FLAGS) & READS_MESSAGE,
        .features = u32(bytes + FEATURES) ? u32(bytes + FEATURES) : SABRIUM_FEATURE_BASE,
    };
    if (!is_valid_header(&parsed, size))
        return SABRIUM_IMAGE_BAD_HEADER;
    for (unsigned i = 0; i < parsed.buffer_count; i++)
        if (!is_valid_buffer(&parsed, i))
            return SABRIUM_IMAGE_BAD_BUFFER;
    for (unsigned i = 0; i < parsed.reason_count; i++)
        if (!is_padded_text(bytes + reason_offset(&parsed, i), REASON_SIZE))
            return SABRIUM_IMAGE_BAD_REASON;
    *image = parsed;
    /* To the vault, the same instructions with other buffers are another program. */
    const size_t code_end = buffer_offset(image, needs_vault(image) ? image->buffer_count : 0);
    sabrium_digest_(bytes + HEADER_SIZE, code_end - HEADER_SIZE, image->code_digest_);
    return SABRIUM_OK;
}

sabrium_buffer sabrium_image_buffer(const sabrium_image *image, unsigned index)
{
    const uint8_t *entry = image->bytes + buffer_offset(image, index);
    return (sabrium_buffer){
        .name = (const char *)entry,
        .address = (unsigned)u24(entry, ADDRESS, ADDRESS_HIGH),
        .length = (unsigned)u24(entry, LENGTH, LENGTH_HIGH),
        .is_output = entry[DIRECTION] == OUTPUT,
        .is_secret = entry[ATTRIBUTES] & 1,
        .peer = (sabrium_peer)peer_of(entry),
    };
}

const char *sabrium_image_reason(const sabrium_image *image, unsigned number)
{
    if (number < 1 || number > image->reason_count)
        return NULL;
    return (const char *)image->bytes + reason_offset(image, number - 1);
}

image_constants sabrium_image_constants_(const sabrium_image *image)
{
    const uint8_t *block = image->bytes + reason_offset(image, image->reason_count);
    if (!(u16(image->bytes + FLAGS) & HAS_CONSTANTS))
        return (image_constants){0};
    return (image_constants){block + CONSTANTS_DATA, u32(block + CONSTANTS_ADDRESS), u32(block + CONSTANTS_LENGTH)};
}

const uint8_t *sabrium_image_code_(const sabrium_image *image)
{
    return image->bytes + HEADER_SIZE;
}

const char *sabrium_reason_given_(const sabrium_image *image, unsigned number)
{
    const char *reason = sabrium_image_reason(image, number);
    return reason ? reason : "the program gave no reason";
}
