/* A sealed key's file: PEM, hex, base64 or raw, however an editor or a shell left it. */
#include <ctype.h>
#include <openssl/bio.h>
#include <openssl/evp.h>
#include <string.h>

#include "provider.h"

/* As they stand without their white space. */
#define BEGIN "-----BEGINSABRIUMSEALEDKEY-----"
#define END "-----ENDSABRIUMSEALEDKEY-----"
#define ANY_END "-----END"
#define DASHES "-----"

enum { MAGIC_SIZE = 8, FILE_LIMIT = 1 << 16, LONGEST_FORM = 1024 };

typedef struct contents {
    uint8_t opening[MAX_SEALED_KEY_SIZE + 1];
    size_t size;
    char text[FILE_LIMIT + 1]; /* only the visible ASCII, which leaves out a BOM and the other half of UTF-16 */
    size_t length;
} contents;

static bool ends_with(const contents *self, const char *end)
{
    return self->length >= strlen(end) && strcmp(self->text + self->length - strlen(end), end) == 0;
}

/* A byte at a time, since what follows a PEM block is the next object's. */
static void read_one_object(contents *self, BIO *file)
{
    bool is_ending = false, has_ended = false;
    for (uint8_t byte; self->size < FILE_LIMIT && BIO_read(file, &byte, 1) == 1;) {
        if (self->size < sizeof self->opening)
            self->opening[self->size] = byte;
        self->size++;
        if (has_ended && byte == '\n')
            return;
        if (byte <= ' ' || byte > '~')
            continue;
        self->text[self->length++] = (char)byte;
        has_ended |= is_ending && ends_with(self, DASHES);
        is_ending |= byte == 'D' && ends_with(self, ANY_END);
    }
}

static bool has_magic(const uint8_t *bytes, size_t size)
{
    return size >= MAGIC_SIZE && memcmp(bytes, SCHEMES[0]->sealed_header, MAGIC_SIZE) == 0;
}

static ptrdiff_t from_base64(const char *text, size_t length, uint8_t bytes[LONGEST_FORM])
{
    const int count = length <= LONGEST_FORM ? EVP_DecodeBlock(bytes, (const uint8_t *)text, (int)length) : -1;
    return count <= 0 ? count : count - (text[length - 1] == '=') - (text[length - 2] == '=');
}

/* Hex may have separators, and 0x before all of it or before each byte. */
static ptrdiff_t from_spaced_hex(char *text, uint8_t bytes[LONGEST_FORM])
{
    for (char *each = text; *each; each++) {
        if (each[0] == '0' && tolower(each[1]) == 'x')
            each[0] = each[1] = ' ';
        if (*each == ':' || *each == ',')
            *each = ' ';
    }
    return from_hex(text, bytes, LONGEST_FORM);
}

/* Returns the size of the sealed key, 0 if this is something else, or -1 and an error. Both decodings leave what they
 * read before any damage, which shows whose the text is. */
static ptrdiff_t from_text(const provider *owner, contents *self, uint8_t bytes[LONGEST_FORM])
{
    const char *begin = strstr(self->text, BEGIN), *end = begin ? strstr(begin, END) : NULL, *fault;
    const char *body = begin ? begin + strlen(BEGIN) : self->text;
    ptrdiff_t count = from_base64(body, end ? (size_t)(end - body) : strlen(body), bytes);
    if (begin && !end) {
        fault = "its PEM is truncated";
    } else if (begin || has_magic(bytes, LONGEST_FORM)) {
        fault = count < 0 ? "its base64 is truncated or damaged" :
                !has_magic(bytes, (size_t)count) ? "it has lost its opening bytes" : NULL;
    } else {
        count = from_spaced_hex(self->text, bytes);
        if (!has_magic(bytes, LONGEST_FORM))
            return 0;
        fault = count < 0 ? "its hex is truncated or damaged" : NULL;
    }
    if (fault)
        FAIL(owner, BAD_KEY, "the sealed key cannot be read: %s", fault);
    return fault ? -1 : count;
}

/* Other keys pass through here too, so all is cleansed. */
bool read_sealed_file(const provider *self, BIO *file, uint8_t sealed[MAX_SEALED_KEY_SIZE + 1], size_t *size)
{
    contents *read = OPENSSL_zalloc(sizeof *read);
    if (!read)
        return false;
    read_one_object(read, file);
    uint8_t spelt[LONGEST_FORM] = {0};
    const bool is_raw = has_magic(read->opening, read->size);
    const ptrdiff_t count = is_raw ? (ptrdiff_t)read->size : from_text(self, read, spelt);
    *size = count <= 0 ? 0 : (size_t)count < sizeof read->opening ? (size_t)count : sizeof read->opening;
    memcpy(sealed, is_raw ? read->opening : spelt, *size);
    OPENSSL_cleanse(spelt, sizeof spelt);
    OPENSSL_clear_free(read, offsetof(contents, text) + read->length);
    return count >= 0;
}

const scheme *scheme_of_sealed(const provider *self, const uint8_t *sealed, size_t size)
{
    const char *fault = size < SEALED_HEADER_SIZE ? "is truncated" : "is damaged, or of a later version or scheme";
    for (const scheme *const *each = SCHEMES; *each && size >= SEALED_HEADER_SIZE; each++) {
        if (memcmp(sealed, (*each)->sealed_header, SEALED_HEADER_SIZE) != 0)
            continue;
        if (size == (*each)->sealing.size)
            return *each;
        fault = size < (*each)->sealing.size ? "is truncated" : "has bytes after its end";
    }
    FAIL(self, BAD_KEY, "the sealed key %s", fault);
    return NULL;
}
