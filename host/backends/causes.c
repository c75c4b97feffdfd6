#define _GNU_SOURCE
#include "causes.h"

#include <errno.h>
#include <link.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/statvfs.h>

const char *sabrium_cause_(const char *format, ...)
{
    static __thread char cause[1024];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(cause, sizeof cause, format, arguments);
    va_end(arguments);
    return cause;
}

const char *sabrium_cause_of_failed_open_(const char *path)
{
    const char *advice = errno == EACCES ? "; run as root, or give your user access to it" : "";
    return sabrium_cause_("cannot open %s: %s%s", path, strerror(errno), advice);
}

const char *sabrium_cause_of_failed_lock_(const char *path)
{
    if (errno == EWOULDBLOCK)
        return sabrium_cause_("%s is in use, by this process or another; a core has one user at a time", path);
    return sabrium_cause_("cannot lock %s: %s", path, strerror(errno));
}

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

const char *sabrium_cause_not_to_load_(const char *library)
{
    if (is_on_noexec_mount(library))
        return "the library is on a file system that is mounted noexec";
    return is_truncated(library) ? "the library is truncated" : NULL;
}
