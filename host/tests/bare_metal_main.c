/* bare_metal_main DEVICE IMAGE: prints the digest of 1,000 zero bytes, by way of the bare-metal example. */
#include <fcntl.h>
#include <stdio.h>
#include <sys/mman.h>

#include "../examples/bare_metal.c"

int main(int argc, char **argv)
{
    static sabrium_core core;
    static uint8_t bytes[4096], message[1000], digest[32];
    FILE *file = argc == 3 ? fopen(argv[2], "rb") : NULL;
    if (!file)
        return 2;
    void *base = mmap(NULL, 0x10000, PROT_READ | PROT_WRITE, MAP_SHARED, open(argv[1], O_RDWR), 0);

    sabrium_image image;
    const sabrium_output output = {"digest", digest, sizeof digest};
    const sabrium_job job = {
        .image = &image, .outputs = &output, .output_count = 1, .message = message, .message_length = sizeof message};
    if (sabrium_image_parse(&image, bytes, fread(bytes, 1, sizeof bytes, file)) || open_core_at(&core, base) ||
        sabrium_run(&core, &job))
        return 1;
    for (size_t i = 0; i < sizeof digest; i++)
        printf("%02x", digest[i]);
    return 0;
}
