/* Signs with a key that this program cannot read. It makes the key's file if there is none.
 *
 *     sealed_key FILE              on the board, whose boot firmware has locked the list of programs
 *     sealed_key FILE SIMULATOR    on a simulator of a build with a vault */
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <sabrium_schemes.h>
#include <sabrium_simulator.h>
#include <sabrium_uio.h>

static sabrium_core core;
static sabrium_vault vault;
static uint8_t sealed[SABRIUM_ML_DSA_65_SEALED_KEY_SIZE], pk[SABRIUM_ML_DSA_65_PUBLIC_KEY_SIZE];

static void fail(const char *step, const char *cause)
{
    fprintf(stderr, "cannot %s: %s\n", step, cause);
    sabrium_close(&core);
    exit(EXIT_FAILURE);
}

static void require(const char *step, sabrium_result result)
{
    const sabrium_report *report = sabrium_last_run(&core);
    if (result == SABRIUM_RUN_FAULT)
        fail(step, sabrium_fault_text(report->fault));
    if (result != SABRIUM_OK)
        fail(step, result == SABRIUM_RUN_REFUSED ? report->reason : sabrium_result_text(result));
}

static void make_key(const char *path)
{
    require("make a key", sabrium_ml_dsa_65_sealed_keypair(&core, pk, sealed));
    FILE *file = fopen(path, "wbx");
    if (!file || fwrite(sealed, sizeof sealed, 1, file) != 1 || fclose(file) != 0)
        fail("write the key", strerror(errno));
    printf("Made %s.\n", path);
}

static void open_key(FILE *file, const char *path)
{
    if (fread(sealed, sizeof sealed, 1, file) != 1 || fgetc(file) != EOF)
        fail("read the key", "it has not the length of a raw sealed ML-DSA-65 key");
    fclose(file);
    require("open the key", sabrium_ml_dsa_65_sealed_open(&core, pk, sealed));
    printf("Opened %s.\n", path);
}

int main(int count, char **arguments)
{
    if (count != 2 && count != 3)
        fail("start", "give the key's file, and then a simulator unless there is a board");
    const bool simulates = count == 3;
    sabrium_backend backend;
    const char *cause =
        simulates ? sabrium_open_simulator(&backend, arguments[2], 0) : sabrium_open_uio(&backend, NULL);
    if (cause)
        fail("reach the core", cause);
    require("open the core", sabrium_open(&core, &backend));
    if (simulates) { /* boot firmware's part */
        require("approve the programs", sabrium_approve_sealed_programs(&core));
        require("lock the list", sabrium_lock_vault(&core));
    }
    require("use the vault", sabrium_use_vault(&core, &vault));

    FILE *file = fopen(arguments[1], "rb");
    if (file)
        open_key(file, arguments[1]);
    else if (errno == ENOENT)
        make_key(arguments[1]);
    else
        fail("read the key", strerror(errno));

    static const uint8_t MESSAGE[] = "a message";
    static uint8_t signature[SABRIUM_ML_DSA_65_SIGNATURE_SIZE];
    size_t length;
    require("sign", sabrium_ml_dsa_65_sealed_signature(&core, signature, &length, MESSAGE, sizeof MESSAGE, sealed));
    require("verify", sabrium_ml_dsa_65_verify(&core, signature, length, MESSAGE, sizeof MESSAGE, pk));
    puts("Its signature is valid.");
    return sabrium_close(&core) == SABRIUM_OK ? EXIT_SUCCESS : EXIT_FAILURE;
}
