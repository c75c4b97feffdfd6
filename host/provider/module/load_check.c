/* OpenSSL skips a provider whose file does not load, even under config_diagnostics, and goes on in software. A
 * configuration module that does not load is an error. So the configuration names this file as one of those too. */

/* The entry point of a configuration module. OpenSSL's headers give this name to another function, so none is used. */
__attribute__((visibility("default"))) int OPENSSL_init(void *module, const void *configuration)
{
    (void)module;
    (void)configuration;
    return 1;
}
