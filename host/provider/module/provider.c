/* The OpenSSL provider's entry point: its settings, its errors and the algorithms that it offers. */
#include <stdlib.h>
#include <string.h>

#include "provider.h"

/* The names must be those of OpenSSL's default provider, whose decoders read other keys and certificates. */
#define KEM_NAMES(size, arc) "ML-KEM-" #size ":MLKEM" #size ":id-alg-ml-kem-" #size ":2.16.840.1.101.3.4.4." #arc
#define DSA_NAMES(size, arc) "ML-DSA-" #size ":MLDSA" #size ":id-ml-dsa-" #size ":2.16.840.1.101.3.4.3." #arc
#define ALGORITHM(names, functions) {names, "provider=sabrium", functions, "On the Sabrium core"}
#define DECODER(names, input, functions) {names, "provider=sabrium,input=" input, functions, "Of a sealed key"}
#define KEY_DECODER(names, functions) DECODER(names, "der,structure=" SEALED_STRUCTURE, functions)

static const OSSL_ALGORITHM KEY_MANAGERS[] = {
    ALGORITHM(KEM_NAMES(512, 1), ML_KEM_512_KEYS),
    ALGORITHM(KEM_NAMES(768, 2), ML_KEM_768_KEYS),
    ALGORITHM(KEM_NAMES(1024, 3), ML_KEM_1024_KEYS),
    ALGORITHM(DSA_NAMES(44, 17), ML_DSA_44_KEYS),
    ALGORITHM(DSA_NAMES(65, 18), ML_DSA_65_KEYS),
    ALGORITHM(DSA_NAMES(87, 19), ML_DSA_87_KEYS),
    {0},
};

static const OSSL_ALGORITHM KEMS[] = {
    ALGORITHM(KEM_NAMES(512, 1), KEM_FUNCTIONS),
    ALGORITHM(KEM_NAMES(768, 2), KEM_FUNCTIONS),
    ALGORITHM(KEM_NAMES(1024, 3), KEM_FUNCTIONS),
    {0},
};

static const OSSL_ALGORITHM SIGNATURES[] = {
    ALGORITHM(DSA_NAMES(44, 17), SIGNATURE_FUNCTIONS),
    ALGORITHM(DSA_NAMES(65, 18), SIGNATURE_FUNCTIONS),
    ALGORITHM(DSA_NAMES(87, 19), SIGNATURE_FUNCTIONS),
    {0},
};

static const OSSL_ALGORITHM DECODERS[] = {
    DECODER("DER", "pem", FILE_DECODER),
    KEY_DECODER(KEM_NAMES(512, 1), ML_KEM_512_DECODER),
    KEY_DECODER(KEM_NAMES(768, 2), ML_KEM_768_DECODER),
    KEY_DECODER(KEM_NAMES(1024, 3), ML_KEM_1024_DECODER),
    KEY_DECODER(DSA_NAMES(44, 17), ML_DSA_44_DECODER),
    KEY_DECODER(DSA_NAMES(65, 18), ML_DSA_65_DECODER),
    KEY_DECODER(DSA_NAMES(87, 19), ML_DSA_87_DECODER),
    {0},
};

static const OSSL_ALGORITHM *query_operation(void *self, int kind, int *no_store)
{
    (void)self;
    *no_store = 0;
    switch (kind) {
    case OSSL_OP_KEYMGMT: return KEY_MANAGERS;
    case OSSL_OP_KEM: return KEMS;
    case OSSL_OP_SIGNATURE: return SIGNATURES;
    case OSSL_OP_DECODER: return DECODERS;
    default: return NULL;
    }
}

static const OSSL_ITEM *get_reason_strings(void *self)
{
    static const OSSL_ITEM reasons[] = {
        {BAD_CONFIGURATION, "bad configuration"},
        {NO_CORE, "the core cannot start"},
        {CORE_FAILED, "the core failed"},
        {BAD_KEY, "invalid key"},
        {BAD_ARGUMENT, "invalid argument"},
        {0},
    };
    (void)self;
    return reasons;
}

static const OSSL_PARAM *gettable_parameters(void *self)
{
    static const OSSL_PARAM types[] = {
        OSSL_PARAM_utf8_ptr(OSSL_PROV_PARAM_NAME, NULL, 0),
        OSSL_PARAM_utf8_ptr(OSSL_PROV_PARAM_VERSION, NULL, 0),
        OSSL_PARAM_int(OSSL_PROV_PARAM_STATUS, NULL),
        OSSL_PARAM_END,
    };
    (void)self;
    return types;
}

static int get_parameters(void *self, OSSL_PARAM parameters[])
{
    OSSL_PARAM *name = OSSL_PARAM_locate(parameters, OSSL_PROV_PARAM_NAME);
    OSSL_PARAM *version = OSSL_PARAM_locate(parameters, OSSL_PROV_PARAM_VERSION);
    OSSL_PARAM *status = OSSL_PARAM_locate(parameters, OSSL_PROV_PARAM_STATUS);
    (void)self;
    return (!name || OSSL_PARAM_set_utf8_ptr(name, "Sabrium")) &&
           (!version || OSSL_PARAM_set_utf8_ptr(version, PROVIDER_VERSION)) &&
           (!status || OSSL_PARAM_set_int(status, 1));
}

static void teardown(provider *self)
{
    stop_watching_forks(self);
    let_go_of_core(self);
    OSSL_LIB_CTX_free(self->library);
    destroy_turns(&self->turns);
    OPENSSL_free(self->backend);
    OPENSSL_free(self->device);
    OPENSSL_free(self->wait_seconds);
    OPENSSL_free(self->log);
    OPENSSL_clear_free(self->device_secret, self->device_secret ? strlen(self->device_secret) : 0);
    OPENSSL_clear_free(self, sizeof *self);
}

static const OSSL_DISPATCH *find(const OSSL_DISPATCH *functions, int id)
{
    while (functions->function_id && functions->function_id != id)
        functions++;
    return functions;
}

static bool read_setting(const provider *self, const OSSL_DISPATCH *upcalls, const char *name, char **value)
{
    OSSL_FUNC_core_get_params_fn *get = OSSL_FUNC_core_get_params(find(upcalls, OSSL_FUNC_CORE_GET_PARAMS));
    char *text = NULL;
    OSSL_PARAM request[] = {OSSL_PARAM_utf8_ptr(name, &text, 0), OSSL_PARAM_END};
    return get && get(self->handle, request) && (!text || (*value = OPENSSL_strdup(text)));
}

/* The environment is read now, since a server may clear that of its workers. */
static bool read_device_secret(provider *self, const OSSL_DISPATCH *upcalls)
{
    if (!read_setting(self, upcalls, "device_secret", &self->device_secret))
        return false;
    const char *text = self->device_secret || is_board(self) ? NULL : getenv("SABRIUM_DEVICE_SECRET");
    return !text || !*text || (self->device_secret = OPENSSL_strdup(text));
}

/* Neither the settings nor the core are checked here. OpenSSL can go on in software without a provider that fails to
 * load, but it cannot go on after an operation that fails. */
__attribute__((visibility("default"))) int OSSL_provider_init(const OSSL_CORE_HANDLE *handle,
                                                              const OSSL_DISPATCH *upcalls,
                                                              const OSSL_DISPATCH **functions, void **context)
{
    static const OSSL_DISPATCH offered[] = {
        DISPATCH(PROVIDER_TEARDOWN, teardown),
        DISPATCH(PROVIDER_GETTABLE_PARAMS, gettable_parameters),
        DISPATCH(PROVIDER_GET_PARAMS, get_parameters),
        DISPATCH(PROVIDER_QUERY_OPERATION, query_operation),
        DISPATCH(PROVIDER_GET_REASON_STRINGS, get_reason_strings),
        DISPATCH(PROVIDER_GET_CAPABILITIES, get_capabilities),
        OSSL_DISPATCH_END,
    };
    provider *self = OPENSSL_zalloc(sizeof *self);
    if (!self || !init_turns(&self->turns)) {
        OPENSSL_free(self);
        return 0;
    }
    self->handle = handle;
    self->new_error = OSSL_FUNC_core_new_error(find(upcalls, OSSL_FUNC_CORE_NEW_ERROR));
    self->set_error_debug = OSSL_FUNC_core_set_error_debug(find(upcalls, OSSL_FUNC_CORE_SET_ERROR_DEBUG));
    self->vset_error = OSSL_FUNC_core_vset_error(find(upcalls, OSSL_FUNC_CORE_VSET_ERROR));
    self->library = OSSL_LIB_CTX_new_child(handle, upcalls);
    if (!self->new_error || !self->set_error_debug || !self->vset_error || !self->library ||
        !read_setting(self, upcalls, "backend", &self->backend) ||
        !read_setting(self, upcalls, "device", &self->device) ||
        !read_setting(self, upcalls, "wait_seconds", &self->wait_seconds) ||
        !read_setting(self, upcalls, "log", &self->log) || !read_device_secret(self, upcalls) ||
        !watch_forks(self)) {
        teardown(self);
        return 0;
    }
    *functions = offered;
    *context = self;
    return 1;
}
