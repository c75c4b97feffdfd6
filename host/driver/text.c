/* Words for results, faults and builds. */
#include "builds.h"
#include "internal.h"
#include "sabrium_queue_map.h"

const char *sabrium_result_text(sabrium_result result)
{
    switch (result) {
    case SABRIUM_OK: return "success";
    case SABRIUM_PENDING: return "the program is still running";
    case SABRIUM_RUN_REFUSED: return "the program refused its input";
    case SABRIUM_RUN_FAULT: return "the core stopped with a fault";
    case SABRIUM_RUN_TIMEOUT: return "the program did not end in time, and was stopped";
    case SABRIUM_RUN_STARVED: return "the program waited for message bytes after the message's end, and was stopped";
    case SABRIUM_RUN_MESSAGE_FAILED: return "the message could not be read";
    case SABRIUM_RUN_NOT_STARTED: return "no program is running";
    case SABRIUM_RUN_CANCELLED: return "the job was cancelled";
    case SABRIUM_RUN_TRANSFER_FAILED: return "the job queue could not move the job's data";
    case SABRIUM_JOB_MISSING_BUFFER: return "an input of the program is missing";
    case SABRIUM_JOB_UNKNOWN_BUFFER: return "the program has no input or output of that name";
    case SABRIUM_JOB_REPEATED_BUFFER: return "an input is given twice";
    case SABRIUM_JOB_WRONG_LENGTH: return "an input or output has the wrong length";
    case SABRIUM_JOB_UNREAD_MESSAGE: return "the program reads no message, but one was given";
    case SABRIUM_JOB_BAD_KEY: return "a loaded key needs a tag, and a place of its own at the start of byte memory";
    case SABRIUM_JOB_MISSING_FEATURE: return "the image needs a feature that this build of the core lacks";
    case SABRIUM_JOB_BAD_CONTEXT: return "the context is longer than this scheme or interface allows";
    case SABRIUM_JOB_NO_RANDOMNESS: return "there is no source of randomness, or it failed";
    case SABRIUM_JOB_NO_VAULT: return "the image needs the vault, and sabrium_use_vault has not been called";
    case SABRIUM_JOB_NO_SLOT_TAG: return "the program takes or makes a key in the vault, and the job names none";
    case SABRIUM_JOB_KEY_NOT_OPEN: return "the key is not open in the vault";
    case SABRIUM_JOB_NO_FREE_SLOT: return "every slot of the vault holds a key that cannot be opened again; close one";
    case SABRIUM_IMAGE_FOREIGN: return "this is not a Sabrium image";
    case SABRIUM_IMAGE_OTHER_FORMAT: return "the image has a format version that this driver does not know";
    case SABRIUM_IMAGE_OTHER_ISA: return "the image is for an instruction set version that this driver does not know";
    case SABRIUM_IMAGE_WRONG_SIZE: return "the image is truncated, or has bytes after its end";
    case SABRIUM_IMAGE_BAD_CHECKSUM: return "the image is damaged: its checksum does not match";
    case SABRIUM_IMAGE_BAD_HEADER: return "the image is damaged: its header is inconsistent";
    case SABRIUM_IMAGE_BAD_BUFFER: return "the image is damaged: an input or output is malformed";
    case SABRIUM_IMAGE_BAD_REASON: return "the image is damaged: a reason for refusal is malformed";
    case SABRIUM_CORE_FOREIGN: return "the device is not a Sabrium core";
    case SABRIUM_CORE_OTHER_VERSION:
        return "the core's instruction set or register map is older than this driver needs";
    case SABRIUM_CORE_SILENT: return "the core does not respond";
    case SABRIUM_CORE_MISUSED: return "the core ignored an access: something else may be using it";
    case SABRIUM_CORE_RESET: return "the core was reset during the operation";
    case SABRIUM_CORE_BAD_MEMORY: return "the back end's memory is too small, misaligned, or without a job queue";
    case SABRIUM_CORE_GARBLED: return "a frame between the host and the core was cut or garbled";
    case SABRIUM_LIST_LOCKED: return "the list of approved programs is locked until the core is reset";
    case SABRIUM_LIST_FULL: return "the list of approved programs has no room for so many";
    }
    return "unknown result";
}

#define NAME(name, text) [SABRIUM_FAULT_CODE_##name] = #name,
#define TEXT(name, text) [SABRIUM_FAULT_CODE_##name] = text,
static const char *const FAULT_NAMES[] = {SABRIUM_FAULT_CODE_LIST(NAME)};
static const char *const FAULT_TEXTS[] = {SABRIUM_FAULT_CODE_LIST(TEXT)};

const char *sabrium_fault_name(unsigned code)
{
    return code < COUNT(FAULT_NAMES) ? FAULT_NAMES[code] : "UNKNOWN";
}

const char *sabrium_fault_text(unsigned code)
{
    return code < COUNT(FAULT_TEXTS) ? FAULT_TEXTS[code] : "a fault that this driver does not know";
}

const char *sabrium_job_code_name(unsigned code)
{
#define RETURN_NAME(name, text) if (code == SABRIUM_JOB_CODE_##name) return #name;
    SABRIUM_JOB_CODE_LIST(RETURN_NAME)
    return "UNKNOWN";
}

const char *sabrium_job_code_text(unsigned code)
{
#define RETURN_TEXT(name, text) if (code == SABRIUM_JOB_CODE_##name) return text;
    SABRIUM_JOB_CODE_LIST(RETURN_TEXT)
    return "a code that this driver does not know";
}

const char *sabrium_serving_build_(uint32_t features)
{
#define RETURN_IF_SERVING(name, has) if (!(features & ~(has))) return name;
    BUILD_LIST(RETURN_IF_SERVING)
    return NULL;
}
