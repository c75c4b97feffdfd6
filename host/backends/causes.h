/* Why a back end cannot be opened under Linux. Each text is valid until this thread's next call. */
#ifndef SABRIUM_BACKENDS_CAUSES_H
#define SABRIUM_BACKENDS_CAUSES_H

/* An earlier text must not be among the arguments. */
__attribute__((format(printf, 1, 2))) const char *sabrium_cause_(const char *format, ...);

/* For a device on which `open` or `flock` has just failed. */
const char *sabrium_cause_of_failed_open_(const char *path);
const char *sabrium_cause_of_failed_lock_(const char *path);

/* What dlopen would not tell of a simulator's library, or NULL. */
const char *sabrium_cause_not_to_load_(const char *library);

#endif
