/* PQClean includes this for size_t. */
#include <stddef.h>
