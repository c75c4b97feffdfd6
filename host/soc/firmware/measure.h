/* Timing one operation both ways. */
#include <string.h>

#include "board.h"
#include "scheme.h"

extern sabrium_core core;

/* Each side does its operation on buffers of its own, and gives 0 if that succeeds. */
typedef struct operation {
    const char *name;
    sabrium_result (*on_core)(void);
    int (*in_software)(void);
    void *ours, *theirs; /* the results */
    size_t size;
} operation;

void begin(void);

/* Gives the next call the same random bytes as the last. */
void rewind_randomness(void);

/* Prints a line for ../results.py. */
void measure(const operation *timed);

#define RESULTS(member) &ours.member, &theirs.member, sizeof ours.member
