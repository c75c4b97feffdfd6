/* An ML-KEM-768 key exchange on the core, from C.
 *
 *     for step in keygen encaps decaps; do sabrium asm programs/ml-kem/$step.sasm -D LEVEL=3 -o $step.img; done
 *     cc key_exchange.c $(pkg-config --cflags --libs sabrium) -o key_exchange
 *     ./key_exchange [SIMULATOR]
 *
 * It runs on the board, unless it is given a simulator's library. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/random.h>

#include <sabrium_simulator.h>
#include <sabrium_uio.h>

static sabrium_core core;

static void require(bool holds, const char *subject, const char *cause)
{
    if (!holds) {
        fprintf(stderr, "error: %s: %s\n", subject, cause);
        sabrium_close(&core);
        exit(EXIT_FAILURE);
    }
}

static void run(const char *path, const sabrium_input *inputs, size_t input_count, const sabrium_output *outputs,
                size_t output_count)
{
    static uint8_t bytes[32768];
    FILE *file = fopen(path, "rb");
    require(file, path, "cannot open it; make it with `sabrium asm`");
    const size_t size = fread(bytes, 1, sizeof bytes, file);
    fclose(file);

    sabrium_image image;
    const sabrium_job job = {.image = &image, .inputs = inputs, .input_count = input_count,
                             .outputs = outputs, .output_count = output_count};
    sabrium_result result = sabrium_image_parse(&image, bytes, size);
    if (result == SABRIUM_OK)
        result = sabrium_run(&core, &job);
    require(result == SABRIUM_OK, path, sabrium_result_text(result));
    printf("%s: %lu cycles\n", path, (unsigned long)sabrium_last_run(&core)->counters.cycles);
}

int main(int argc, char **argv)
{
    sabrium_backend backend;
    const char *cause = argc > 1 ? sabrium_open_simulator(&backend, argv[1], 0) : sabrium_open_uio(&backend, NULL);
    require(!cause, "the back end", cause);
    const sabrium_result opened = sabrium_open(&core, &backend);
    require(opened == SABRIUM_OK, "the core", sabrium_result_text(opened));

    uint8_t seeds[64 + 32], pk[1184], sk[2400], ct[1088], sent[32], received[32];
    require(getentropy(seeds, sizeof seeds) == 0, "the seeds", "the system gives no randomness");

    run("keygen.img", (sabrium_input[]){{"seed", seeds, 64, 0}}, 1,
        (sabrium_output[]){{"pk", pk, sizeof pk}, {"sk", sk, sizeof sk}}, 2);
    run("encaps.img", (sabrium_input[]){{"pk", pk, sizeof pk, 0}, {"seed", seeds + 64, 32, 0}}, 2,
        (sabrium_output[]){{"ct", ct, sizeof ct}, {"ss", sent, sizeof sent}}, 2);
    run("decaps.img", (sabrium_input[]){{"sk", sk, sizeof sk, 0}, {"ct", ct, sizeof ct, 0}}, 2,
        (sabrium_output[]){{"ss", received, sizeof received}}, 1);

    require(memcmp(sent, received, sizeof sent) == 0, "the shared secrets", "they differ");
    puts("Both sides hold the same secret.");
    return sabrium_close(&core) == SABRIUM_OK ? EXIT_SUCCESS : EXIT_FAILURE;
}
