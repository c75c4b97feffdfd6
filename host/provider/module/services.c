/* What every operation asks of OpenSSL: raising an error, randomness, and reading a parameter or hex. */
#include <ctype.h>
#include <openssl/rand.h>
#include <stdarg.h>
#include <string.h>

#include "provider.h"

bool raise_error(const provider *self, const char *function, failure reason, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    self->new_error(self->handle);
    self->set_error_debug(self->handle, NULL, 0, function);
    self->vset_error(self->handle, reason, format, arguments);
    va_end(arguments);
    return false;
}

bool draw_random(const provider *self, uint8_t *bytes, size_t count)
{
    enum { STRENGTH = 256 };
    return RAND_priv_bytes_ex(self->library, bytes, count, STRENGTH) > 0;
}

bool take_bytes(const provider *self, const OSSL_PARAM parameters[], const char *name, uint8_t *bytes, size_t size,
                bool *found)
{
    const OSSL_PARAM *parameter = OSSL_PARAM_locate_const(parameters, name);
    if (!parameter)
        return true;
    if (parameter->data_type != OSSL_PARAM_OCTET_STRING || !parameter->data || parameter->data_size != size)
        return FAIL(self, BAD_ARGUMENT, "%s must be %zu bytes, not %zu", name, size, parameter->data_size);
    memcpy(bytes, parameter->data, size);
    *found = true;
    return true;
}

ptrdiff_t from_hex(const char *text, uint8_t *bytes, size_t capacity)
{
    size_t digits = 0;
    for (; *text; text++) {
        if (isspace((unsigned char)*text))
            continue;
        const int value = OPENSSL_hexchar2int((unsigned char)*text);
        if (value < 0 || digits == 2 * capacity)
            return -1;
        bytes[digits / 2] = (uint8_t)(digits % 2 ? bytes[digits / 2] << 4 | value : value);
        digits++;
    }
    return digits % 2 ? -1 : (ptrdiff_t)(digits / 2);
}
