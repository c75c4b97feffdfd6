/* Generated from compiler/sabrium_compiler/instruction_set.toml by `make generate`. Do not edit. */
#ifndef SABRIUM_ISA_H
#define SABRIUM_ISA_H

/* The bits of sabrium_image.features and of the FEATURES register. */
#define SABRIUM_FEATURE_BASE 0x1u /* Saber, Dilithium, ML-DSA and ML-KEM */
#define SABRIUM_FEATURE_Q24 0x2u /* The modulus 2^24 - 2^14 + 1 */
#define SABRIUM_FEATURE_Q25 0x4u /* The modulus 2^25 - 2^14 + 1 */
#define SABRIUM_FEATURE_STRINGS 0x8u /* cSHAKE, and XOR of bytes */
#define SABRIUM_FEATURE_INDEXING 0x10u /* Scalars of 32 bits, indices, 128 KiB of bytes, and constants in the image */
#define SABRIUM_FEATURE_RINGS 0x20u /* A modulus and a degree that the program sets */
#define SABRIUM_FEATURE_ITEMS 0x40u /* Samplers and conversions for any number of fields */
#define SABRIUM_FEATURE_CONVOLUTION 0x80u /* Products modulo 2^13, on a small machine that has only a part of `base` */
#define SABRIUM_FEATURE_VAULT 0x100u /* A vault, which gives approved programs keys, entropy and the device secret */

/* The driver's own: the first bytes of the instructions that have a target, and the bytes that hold it. */
#define SABRIUM_BRANCH_OPCODES_ 0x03, 0x04, 0x05, 0x06, 0x08, 0xAC, 0xAD, 0xAE, 0xAF
#define SABRIUM_BRANCH_TARGET_OFFSET_ 2
#define SABRIUM_BRANCH_TARGET_SIZE_ 2

#define SABRIUM_SMALL_BYTES_ 4096u /* of byte memory, with the feature `convolution` */

#endif
