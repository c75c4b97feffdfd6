/* Generated from builds.toml by `make rtl`. Do not edit. */

/* Applies X(name, features) to each build. */
#define BUILD_LIST(X) \
    X("compact", 0x1u) \
    X("fast", 0x1u) \
    X("q24", 0x3u) \
    X("q25", 0x5u) \
    X("server", 0x1u)
