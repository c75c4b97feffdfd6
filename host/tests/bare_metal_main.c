/* bare_metal_main DEVICE FILE OFFSET: says whether the bare-metal example takes a firmware. The file holds the public
 * key, the signature and the firmware. They are put at this offset from an aligned place. */
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>

#include "../examples/bare_metal.c"

int main(int argc, char **argv)
{
    static sabrium_core core;
    static uint32_t words[4096];
    FILE *file = argc == 4 ? fopen(argv[2], "rb") : NULL;
    if (!file)
        return 2;
    void *base = mmap(NULL, 0x10000, PROT_READ | PROT_WRITE, MAP_SHARED, open(argv[1], O_RDWR), 0);

    uint8_t *pk = (uint8_t *)words + atoi(argv[3]), *signature = pk + SABRIUM_ML_DSA_44_PUBLIC_KEY_SIZE;
    const uint8_t *firmware = signature + SABRIUM_ML_DSA_44_SIGNATURE_SIZE, *end = pk + fread(pk, 1, 8192, file);
    if (open_core_at(&core, base) != SABRIUM_OK)
        return 1;
    puts(is_signed(&core, firmware, (size_t)(end - firmware), signature, pk) ? "signed" : "refused");
    return 0;
}
