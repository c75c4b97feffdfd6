/* OpenSSL skips a provider whose file does not load, even under config_diagnostics, and goes on in software. A
 * configuration module that does not load is an error. So the configuration names this file as one of those too. */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <openssl/opensslv.h>
#include <stdio.h>
#include <string.h>

/* Of the libcrypto that holds this code. One that is linked into its program cannot be asked, and is taken to match. */
static unsigned major_version_at(const void *code)
{
    Dl_info place;
    void *library = dladdr(code, &place) ? dlopen(place.dli_fname, RTLD_LAZY | RTLD_NOLOAD) : NULL;
    if (!library)
        return OPENSSL_VERSION_MAJOR;
    const void *symbol = dlsym(library, "OPENSSL_version_major");
    unsigned (*ask)(void);
    memcpy(&ask, &symbol, sizeof ask); /* ISO C has no cast from an object pointer to a function pointer */
    const unsigned major = symbol ? ask() : OPENSSL_VERSION_MAJOR;
    dlclose(library);
    return major;
}

/* The entry point of a configuration module. crypto.h gives this name to another function, so it is left out. */
__attribute__((visibility("default"))) int OPENSSL_init(void *module, const void *configuration)
{
    (void)module;
    (void)configuration;
    /* Under another major version this file brings a second libcrypto along, and the program crashes as it exits. */
    const unsigned caller = major_version_at(__builtin_return_address(0));
    if (caller == OPENSSL_VERSION_MAJOR)
        return 1;
    fprintf(stderr, "sabrium.so was built for OpenSSL %d, but this program uses OpenSSL %u\n", OPENSSL_VERSION_MAJOR,
            caller);
    return 0;
}
