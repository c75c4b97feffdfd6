/* Loading a simulator's library. */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <link.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/statvfs.h>

#include "sabrium_simulator.h"
#include "simulator.h"

/* dlopen maps such a file all the same, and the process dies of SIGBUS. An ELF file ends with its section headers. */
static bool is_truncated(const char *library)
{
    FILE *file = fopen(library, "rbe");
    if (!file)
        return false;
    ElfW(Ehdr) header;
    struct stat status;
    const bool truncated = fread(&header, sizeof header, 1, file) == 1 && !memcmp(header.e_ident, ELFMAG, SELFMAG) &&
                           fstat(fileno(file), &status) == 0 &&
                           (uint64_t)status.st_size < header.e_shoff + (uint64_t)header.e_shnum * header.e_shentsize;
    fclose(file);
    return truncated;
}

/* dlopen says only that it "failed to map segment". */
static bool is_on_noexec_mount(const char *library)
{
    struct statvfs mount;
    return statvfs(library, &mount) == 0 && mount.f_flag & ST_NOEXEC;
}

const char *sabrium_open_simulator(sabrium_backend *backend, const char *library, uint32_t seed)
{
    static const sabrium_system PLAIN;
    return sabrium_open_simulator_in(backend, library, seed, &PLAIN);
}

const char *sabrium_open_simulator_in(sabrium_backend *backend, const char *library, uint32_t seed,
                                      const sabrium_system *system)
{
    if (is_on_noexec_mount(library))
        return "the library is on a file system that is mounted noexec";
    if (is_truncated(library))
        return "the library is truncated";

    /* The library is never unloaded: both simulators keep process-wide state. */
    void *handle = dlopen(library, RTLD_NOW | RTLD_LOCAL);
    void *symbol = handle ? dlsym(handle, "sabrium_power_up") : NULL;
    if (!symbol) {
        const char *cause = dlerror();
        return cause ? cause : "the library is not a Sabrium simulator";
    }

    sabrium_power_up_function *power_up;
    memcpy(&power_up, &symbol, sizeof power_up); /* ISO C has no cast from an object pointer to a function pointer */
    return power_up(backend, seed, system) ? NULL : "the simulator could not be started";
}
