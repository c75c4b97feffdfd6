#include <stddef.h>

void *malloc(size_t size);
void free(void *block);
__attribute__((noreturn)) void exit(int status);
