#include <stddef.h>

int memcmp(const void *one, const void *other, size_t count);
void *memcpy(void *target, const void *source, size_t count);
void *memset(void *target, int value, size_t count);
int strcmp(const char *one, const char *other);
