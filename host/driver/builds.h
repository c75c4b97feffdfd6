/* Generated from builds.toml by `make rtl`. Do not edit. */

/* Applies X(name, features) to each build. */
#define BUILD_LIST(X) \
    X("compact", 0x9u) \
    X("fast", 0x9u) \
    X("q24", 0xBu) \
    X("q25", 0xDu) \
    X("server", 0x9u) \
    X("agile", 0x79u) \
    X("tiny", 0x88u) \
    X("secure", 0x109u)
