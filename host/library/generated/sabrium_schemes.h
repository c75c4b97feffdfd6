/* Generated from programs/ and host/library/calls.py by `make generate`. Do not edit. */
#ifndef SABRIUM_SCHEMES_H
#define SABRIUM_SCHEMES_H

#include "sabrium_library.h"

#ifdef __cplusplus
extern "C" {
#endif

#define SABRIUM_LIGHTSABER_PUBLIC_KEY_SIZE 672
#define SABRIUM_LIGHTSABER_SECRET_KEY_SIZE 1568
#define SABRIUM_LIGHTSABER_CIPHERTEXT_SIZE 736
#define SABRIUM_LIGHTSABER_SHARED_SECRET_SIZE 32
#define SABRIUM_LIGHTSABER_KEYPAIR_SEED_SIZE 96
#define SABRIUM_LIGHTSABER_ENC_SEED_SIZE 32
sabrium_result sabrium_lightsaber_keypair(sabrium_core *core, uint8_t *pk, uint8_t *sk);
sabrium_result sabrium_lightsaber_keypair_derand(sabrium_core *core, uint8_t *pk, uint8_t *sk, const uint8_t *seed);
sabrium_result sabrium_lightsaber_pk_from_sk(sabrium_core *core, uint8_t *pk, const uint8_t *sk);
sabrium_result sabrium_lightsaber_enc(sabrium_core *core, uint8_t *ct, uint8_t *ss, const uint8_t *pk);
sabrium_result sabrium_lightsaber_enc_derand(sabrium_core *core, uint8_t *ct, uint8_t *ss, const uint8_t *pk,
    const uint8_t *seed);
sabrium_result sabrium_lightsaber_dec(sabrium_core *core, uint8_t *ss, const uint8_t *ct, const uint8_t *sk);

#define SABRIUM_SABER_PUBLIC_KEY_SIZE 992
#define SABRIUM_SABER_SECRET_KEY_SIZE 2304
#define SABRIUM_SABER_CIPHERTEXT_SIZE 1088
#define SABRIUM_SABER_SHARED_SECRET_SIZE 32
#define SABRIUM_SABER_KEYPAIR_SEED_SIZE 96
#define SABRIUM_SABER_ENC_SEED_SIZE 32
sabrium_result sabrium_saber_keypair(sabrium_core *core, uint8_t *pk, uint8_t *sk);
sabrium_result sabrium_saber_keypair_derand(sabrium_core *core, uint8_t *pk, uint8_t *sk, const uint8_t *seed);
sabrium_result sabrium_saber_pk_from_sk(sabrium_core *core, uint8_t *pk, const uint8_t *sk);
sabrium_result sabrium_saber_enc(sabrium_core *core, uint8_t *ct, uint8_t *ss, const uint8_t *pk);
sabrium_result sabrium_saber_enc_derand(sabrium_core *core, uint8_t *ct, uint8_t *ss, const uint8_t *pk,
    const uint8_t *seed);
sabrium_result sabrium_saber_dec(sabrium_core *core, uint8_t *ss, const uint8_t *ct, const uint8_t *sk);

#define SABRIUM_FIRESABER_PUBLIC_KEY_SIZE 1312
#define SABRIUM_FIRESABER_SECRET_KEY_SIZE 3040
#define SABRIUM_FIRESABER_CIPHERTEXT_SIZE 1472
#define SABRIUM_FIRESABER_SHARED_SECRET_SIZE 32
#define SABRIUM_FIRESABER_KEYPAIR_SEED_SIZE 96
#define SABRIUM_FIRESABER_ENC_SEED_SIZE 32
sabrium_result sabrium_firesaber_keypair(sabrium_core *core, uint8_t *pk, uint8_t *sk);
sabrium_result sabrium_firesaber_keypair_derand(sabrium_core *core, uint8_t *pk, uint8_t *sk, const uint8_t *seed);
sabrium_result sabrium_firesaber_pk_from_sk(sabrium_core *core, uint8_t *pk, const uint8_t *sk);
sabrium_result sabrium_firesaber_enc(sabrium_core *core, uint8_t *ct, uint8_t *ss, const uint8_t *pk);
sabrium_result sabrium_firesaber_enc_derand(sabrium_core *core, uint8_t *ct, uint8_t *ss, const uint8_t *pk,
    const uint8_t *seed);
sabrium_result sabrium_firesaber_dec(sabrium_core *core, uint8_t *ss, const uint8_t *ct, const uint8_t *sk);

#define SABRIUM_DILITHIUM2_PUBLIC_KEY_SIZE 1312
#define SABRIUM_DILITHIUM2_SECRET_KEY_SIZE 2528
#define SABRIUM_DILITHIUM2_SIGNATURE_SIZE 2420
#define SABRIUM_DILITHIUM2_KEYPAIR_SEED_SIZE 32
sabrium_result sabrium_dilithium2_keypair(sabrium_core *core, uint8_t *pk, uint8_t *sk);
sabrium_result sabrium_dilithium2_keypair_derand(sabrium_core *core, uint8_t *pk, uint8_t *sk, const uint8_t *seed);
sabrium_result sabrium_dilithium2_pk_from_sk(sabrium_core *core, uint8_t *pk, const uint8_t *sk);
sabrium_result sabrium_dilithium2_signature(sabrium_core *core, uint8_t *sig, size_t *siglen, const uint8_t *m,
    size_t mlen, const uint8_t *sk);
sabrium_result sabrium_dilithium2_verify(sabrium_core *core, const uint8_t *sig, size_t siglen, const uint8_t *m,
    size_t mlen, const uint8_t *pk);
sabrium_result sabrium_dilithium2_signature_stream(sabrium_core *core, uint8_t *sig, size_t *siglen,
    const sabrium_message *message, const uint8_t *sk);
sabrium_result sabrium_dilithium2_verify_stream(sabrium_core *core, const uint8_t *sig, size_t siglen,
    const sabrium_message *message, const uint8_t *pk);

#define SABRIUM_DILITHIUM3_PUBLIC_KEY_SIZE 1952
#define SABRIUM_DILITHIUM3_SECRET_KEY_SIZE 4000
#define SABRIUM_DILITHIUM3_SIGNATURE_SIZE 3293
#define SABRIUM_DILITHIUM3_KEYPAIR_SEED_SIZE 32
sabrium_result sabrium_dilithium3_keypair(sabrium_core *core, uint8_t *pk, uint8_t *sk);
sabrium_result sabrium_dilithium3_keypair_derand(sabrium_core *core, uint8_t *pk, uint8_t *sk, const uint8_t *seed);
sabrium_result sabrium_dilithium3_pk_from_sk(sabrium_core *core, uint8_t *pk, const uint8_t *sk);
sabrium_result sabrium_dilithium3_signature(sabrium_core *core, uint8_t *sig, size_t *siglen, const uint8_t *m,
    size_t mlen, const uint8_t *sk);
sabrium_result sabrium_dilithium3_verify(sabrium_core *core, const uint8_t *sig, size_t siglen, const uint8_t *m,
    size_t mlen, const uint8_t *pk);
sabrium_result sabrium_dilithium3_signature_stream(sabrium_core *core, uint8_t *sig, size_t *siglen,
    const sabrium_message *message, const uint8_t *sk);
sabrium_result sabrium_dilithium3_verify_stream(sabrium_core *core, const uint8_t *sig, size_t siglen,
    const sabrium_message *message, const uint8_t *pk);

#define SABRIUM_DILITHIUM5_PUBLIC_KEY_SIZE 2592
#define SABRIUM_DILITHIUM5_SECRET_KEY_SIZE 4864
#define SABRIUM_DILITHIUM5_SIGNATURE_SIZE 4595
#define SABRIUM_DILITHIUM5_KEYPAIR_SEED_SIZE 32
sabrium_result sabrium_dilithium5_keypair(sabrium_core *core, uint8_t *pk, uint8_t *sk);
sabrium_result sabrium_dilithium5_keypair_derand(sabrium_core *core, uint8_t *pk, uint8_t *sk, const uint8_t *seed);
sabrium_result sabrium_dilithium5_pk_from_sk(sabrium_core *core, uint8_t *pk, const uint8_t *sk);
sabrium_result sabrium_dilithium5_signature(sabrium_core *core, uint8_t *sig, size_t *siglen, const uint8_t *m,
    size_t mlen, const uint8_t *sk);
sabrium_result sabrium_dilithium5_verify(sabrium_core *core, const uint8_t *sig, size_t siglen, const uint8_t *m,
    size_t mlen, const uint8_t *pk);
sabrium_result sabrium_dilithium5_signature_stream(sabrium_core *core, uint8_t *sig, size_t *siglen,
    const sabrium_message *message, const uint8_t *sk);
sabrium_result sabrium_dilithium5_verify_stream(sabrium_core *core, const uint8_t *sig, size_t siglen,
    const sabrium_message *message, const uint8_t *pk);

#define SABRIUM_ML_KEM_512_PUBLIC_KEY_SIZE 800
#define SABRIUM_ML_KEM_512_SECRET_KEY_SIZE 1632
#define SABRIUM_ML_KEM_512_CIPHERTEXT_SIZE 768
#define SABRIUM_ML_KEM_512_SHARED_SECRET_SIZE 32
#define SABRIUM_ML_KEM_512_KEYPAIR_SEED_SIZE 64
#define SABRIUM_ML_KEM_512_ENC_SEED_SIZE 32
sabrium_result sabrium_ml_kem_512_keypair(sabrium_core *core, uint8_t *pk, uint8_t *sk);
sabrium_result sabrium_ml_kem_512_keypair_derand(sabrium_core *core, uint8_t *pk, uint8_t *sk, const uint8_t *seed);
sabrium_result sabrium_ml_kem_512_pk_from_sk(sabrium_core *core, uint8_t *pk, const uint8_t *sk);
sabrium_result sabrium_ml_kem_512_pk_from_sk_derand(sabrium_core *core, uint8_t *pk, const uint8_t *sk,
    const uint8_t *seed);
sabrium_result sabrium_ml_kem_512_enc(sabrium_core *core, uint8_t *ct, uint8_t *ss, const uint8_t *pk);
sabrium_result sabrium_ml_kem_512_enc_derand(sabrium_core *core, uint8_t *ct, uint8_t *ss, const uint8_t *pk,
    const uint8_t *seed);
sabrium_result sabrium_ml_kem_512_dec(sabrium_core *core, uint8_t *ss, const uint8_t *ct, const uint8_t *sk);

#define SABRIUM_ML_KEM_768_PUBLIC_KEY_SIZE 1184
#define SABRIUM_ML_KEM_768_SECRET_KEY_SIZE 2400
#define SABRIUM_ML_KEM_768_CIPHERTEXT_SIZE 1088
#define SABRIUM_ML_KEM_768_SHARED_SECRET_SIZE 32
#define SABRIUM_ML_KEM_768_KEYPAIR_SEED_SIZE 64
#define SABRIUM_ML_KEM_768_ENC_SEED_SIZE 32
sabrium_result sabrium_ml_kem_768_keypair(sabrium_core *core, uint8_t *pk, uint8_t *sk);
sabrium_result sabrium_ml_kem_768_keypair_derand(sabrium_core *core, uint8_t *pk, uint8_t *sk, const uint8_t *seed);
sabrium_result sabrium_ml_kem_768_pk_from_sk(sabrium_core *core, uint8_t *pk, const uint8_t *sk);
sabrium_result sabrium_ml_kem_768_pk_from_sk_derand(sabrium_core *core, uint8_t *pk, const uint8_t *sk,
    const uint8_t *seed);
sabrium_result sabrium_ml_kem_768_enc(sabrium_core *core, uint8_t *ct, uint8_t *ss, const uint8_t *pk);
sabrium_result sabrium_ml_kem_768_enc_derand(sabrium_core *core, uint8_t *ct, uint8_t *ss, const uint8_t *pk,
    const uint8_t *seed);
sabrium_result sabrium_ml_kem_768_dec(sabrium_core *core, uint8_t *ss, const uint8_t *ct, const uint8_t *sk);

#define SABRIUM_ML_KEM_1024_PUBLIC_KEY_SIZE 1568
#define SABRIUM_ML_KEM_1024_SECRET_KEY_SIZE 3168
#define SABRIUM_ML_KEM_1024_CIPHERTEXT_SIZE 1568
#define SABRIUM_ML_KEM_1024_SHARED_SECRET_SIZE 32
#define SABRIUM_ML_KEM_1024_KEYPAIR_SEED_SIZE 64
#define SABRIUM_ML_KEM_1024_ENC_SEED_SIZE 32
sabrium_result sabrium_ml_kem_1024_keypair(sabrium_core *core, uint8_t *pk, uint8_t *sk);
sabrium_result sabrium_ml_kem_1024_keypair_derand(sabrium_core *core, uint8_t *pk, uint8_t *sk, const uint8_t *seed);
sabrium_result sabrium_ml_kem_1024_pk_from_sk(sabrium_core *core, uint8_t *pk, const uint8_t *sk);
sabrium_result sabrium_ml_kem_1024_pk_from_sk_derand(sabrium_core *core, uint8_t *pk, const uint8_t *sk,
    const uint8_t *seed);
sabrium_result sabrium_ml_kem_1024_enc(sabrium_core *core, uint8_t *ct, uint8_t *ss, const uint8_t *pk);
sabrium_result sabrium_ml_kem_1024_enc_derand(sabrium_core *core, uint8_t *ct, uint8_t *ss, const uint8_t *pk,
    const uint8_t *seed);
sabrium_result sabrium_ml_kem_1024_dec(sabrium_core *core, uint8_t *ss, const uint8_t *ct, const uint8_t *sk);

#define SABRIUM_ML_DSA_44_PUBLIC_KEY_SIZE 1312
#define SABRIUM_ML_DSA_44_SECRET_KEY_SIZE 2560
#define SABRIUM_ML_DSA_44_SIGNATURE_SIZE 2420
#define SABRIUM_ML_DSA_44_KEYPAIR_SEED_SIZE 32
#define SABRIUM_ML_DSA_44_SIGNATURE_SEED_SIZE 32
sabrium_result sabrium_ml_dsa_44_keypair(sabrium_core *core, uint8_t *pk, uint8_t *sk);
sabrium_result sabrium_ml_dsa_44_keypair_derand(sabrium_core *core, uint8_t *pk, uint8_t *sk, const uint8_t *seed);
sabrium_result sabrium_ml_dsa_44_pk_from_sk(sabrium_core *core, uint8_t *pk, const uint8_t *sk);
sabrium_result sabrium_ml_dsa_44_signature(sabrium_core *core, uint8_t *sig, size_t *siglen, const uint8_t *m,
    size_t mlen, const uint8_t *sk);
sabrium_result sabrium_ml_dsa_44_signature_derand(sabrium_core *core, uint8_t *sig, size_t *siglen, const uint8_t *m,
    size_t mlen, const uint8_t *sk, const uint8_t *seed);
sabrium_result sabrium_ml_dsa_44_verify(sabrium_core *core, const uint8_t *sig, size_t siglen, const uint8_t *m,
    size_t mlen, const uint8_t *pk);
sabrium_result sabrium_ml_dsa_44_signature_ctx(sabrium_core *core, uint8_t *sig, size_t *siglen, const uint8_t *m,
    size_t mlen, const uint8_t *ctx, size_t ctxlen, const uint8_t *sk);
sabrium_result sabrium_ml_dsa_44_signature_ctx_derand(sabrium_core *core, uint8_t *sig, size_t *siglen,
    const uint8_t *m, size_t mlen, const uint8_t *ctx, size_t ctxlen, const uint8_t *sk, const uint8_t *seed);
sabrium_result sabrium_ml_dsa_44_verify_ctx(sabrium_core *core, const uint8_t *sig, size_t siglen, const uint8_t *m,
    size_t mlen, const uint8_t *ctx, size_t ctxlen, const uint8_t *pk);
sabrium_result sabrium_ml_dsa_44_signature_stream(sabrium_core *core, uint8_t *sig, size_t *siglen,
    const sabrium_message *message, const uint8_t *sk);
sabrium_result sabrium_ml_dsa_44_signature_stream_derand(sabrium_core *core, uint8_t *sig, size_t *siglen,
    const sabrium_message *message, const uint8_t *sk, const uint8_t *seed);
sabrium_result sabrium_ml_dsa_44_verify_stream(sabrium_core *core, const uint8_t *sig, size_t siglen,
    const sabrium_message *message, const uint8_t *pk);
sabrium_result sabrium_ml_dsa_44_signature_extmu(sabrium_core *core, uint8_t *sig, size_t *siglen, const uint8_t *mu,
    const uint8_t *sk);
sabrium_result sabrium_ml_dsa_44_signature_extmu_derand(sabrium_core *core, uint8_t *sig, size_t *siglen,
    const uint8_t *mu, const uint8_t *sk, const uint8_t *seed);
sabrium_result sabrium_ml_dsa_44_verify_extmu(sabrium_core *core, const uint8_t *sig, size_t siglen, const uint8_t *mu,
    const uint8_t *pk);

#define SABRIUM_ML_DSA_65_PUBLIC_KEY_SIZE 1952
#define SABRIUM_ML_DSA_65_SECRET_KEY_SIZE 4032
#define SABRIUM_ML_DSA_65_SIGNATURE_SIZE 3309
#define SABRIUM_ML_DSA_65_KEYPAIR_SEED_SIZE 32
#define SABRIUM_ML_DSA_65_SIGNATURE_SEED_SIZE 32
sabrium_result sabrium_ml_dsa_65_keypair(sabrium_core *core, uint8_t *pk, uint8_t *sk);
sabrium_result sabrium_ml_dsa_65_keypair_derand(sabrium_core *core, uint8_t *pk, uint8_t *sk, const uint8_t *seed);
sabrium_result sabrium_ml_dsa_65_pk_from_sk(sabrium_core *core, uint8_t *pk, const uint8_t *sk);
sabrium_result sabrium_ml_dsa_65_signature(sabrium_core *core, uint8_t *sig, size_t *siglen, const uint8_t *m,
    size_t mlen, const uint8_t *sk);
sabrium_result sabrium_ml_dsa_65_signature_derand(sabrium_core *core, uint8_t *sig, size_t *siglen, const uint8_t *m,
    size_t mlen, const uint8_t *sk, const uint8_t *seed);
sabrium_result sabrium_ml_dsa_65_verify(sabrium_core *core, const uint8_t *sig, size_t siglen, const uint8_t *m,
    size_t mlen, const uint8_t *pk);
sabrium_result sabrium_ml_dsa_65_signature_ctx(sabrium_core *core, uint8_t *sig, size_t *siglen, const uint8_t *m,
    size_t mlen, const uint8_t *ctx, size_t ctxlen, const uint8_t *sk);
sabrium_result sabrium_ml_dsa_65_signature_ctx_derand(sabrium_core *core, uint8_t *sig, size_t *siglen,
    const uint8_t *m, size_t mlen, const uint8_t *ctx, size_t ctxlen, const uint8_t *sk, const uint8_t *seed);
sabrium_result sabrium_ml_dsa_65_verify_ctx(sabrium_core *core, const uint8_t *sig, size_t siglen, const uint8_t *m,
    size_t mlen, const uint8_t *ctx, size_t ctxlen, const uint8_t *pk);
sabrium_result sabrium_ml_dsa_65_signature_stream(sabrium_core *core, uint8_t *sig, size_t *siglen,
    const sabrium_message *message, const uint8_t *sk);
sabrium_result sabrium_ml_dsa_65_signature_stream_derand(sabrium_core *core, uint8_t *sig, size_t *siglen,
    const sabrium_message *message, const uint8_t *sk, const uint8_t *seed);
sabrium_result sabrium_ml_dsa_65_verify_stream(sabrium_core *core, const uint8_t *sig, size_t siglen,
    const sabrium_message *message, const uint8_t *pk);
sabrium_result sabrium_ml_dsa_65_signature_extmu(sabrium_core *core, uint8_t *sig, size_t *siglen, const uint8_t *mu,
    const uint8_t *sk);
sabrium_result sabrium_ml_dsa_65_signature_extmu_derand(sabrium_core *core, uint8_t *sig, size_t *siglen,
    const uint8_t *mu, const uint8_t *sk, const uint8_t *seed);
sabrium_result sabrium_ml_dsa_65_verify_extmu(sabrium_core *core, const uint8_t *sig, size_t siglen, const uint8_t *mu,
    const uint8_t *pk);

#define SABRIUM_ML_DSA_87_PUBLIC_KEY_SIZE 2592
#define SABRIUM_ML_DSA_87_SECRET_KEY_SIZE 4896
#define SABRIUM_ML_DSA_87_SIGNATURE_SIZE 4627
#define SABRIUM_ML_DSA_87_KEYPAIR_SEED_SIZE 32
#define SABRIUM_ML_DSA_87_SIGNATURE_SEED_SIZE 32
sabrium_result sabrium_ml_dsa_87_keypair(sabrium_core *core, uint8_t *pk, uint8_t *sk);
sabrium_result sabrium_ml_dsa_87_keypair_derand(sabrium_core *core, uint8_t *pk, uint8_t *sk, const uint8_t *seed);
sabrium_result sabrium_ml_dsa_87_pk_from_sk(sabrium_core *core, uint8_t *pk, const uint8_t *sk);
sabrium_result sabrium_ml_dsa_87_signature(sabrium_core *core, uint8_t *sig, size_t *siglen, const uint8_t *m,
    size_t mlen, const uint8_t *sk);
sabrium_result sabrium_ml_dsa_87_signature_derand(sabrium_core *core, uint8_t *sig, size_t *siglen, const uint8_t *m,
    size_t mlen, const uint8_t *sk, const uint8_t *seed);
sabrium_result sabrium_ml_dsa_87_verify(sabrium_core *core, const uint8_t *sig, size_t siglen, const uint8_t *m,
    size_t mlen, const uint8_t *pk);
sabrium_result sabrium_ml_dsa_87_signature_ctx(sabrium_core *core, uint8_t *sig, size_t *siglen, const uint8_t *m,
    size_t mlen, const uint8_t *ctx, size_t ctxlen, const uint8_t *sk);
sabrium_result sabrium_ml_dsa_87_signature_ctx_derand(sabrium_core *core, uint8_t *sig, size_t *siglen,
    const uint8_t *m, size_t mlen, const uint8_t *ctx, size_t ctxlen, const uint8_t *sk, const uint8_t *seed);
sabrium_result sabrium_ml_dsa_87_verify_ctx(sabrium_core *core, const uint8_t *sig, size_t siglen, const uint8_t *m,
    size_t mlen, const uint8_t *ctx, size_t ctxlen, const uint8_t *pk);
sabrium_result sabrium_ml_dsa_87_signature_stream(sabrium_core *core, uint8_t *sig, size_t *siglen,
    const sabrium_message *message, const uint8_t *sk);
sabrium_result sabrium_ml_dsa_87_signature_stream_derand(sabrium_core *core, uint8_t *sig, size_t *siglen,
    const sabrium_message *message, const uint8_t *sk, const uint8_t *seed);
sabrium_result sabrium_ml_dsa_87_verify_stream(sabrium_core *core, const uint8_t *sig, size_t siglen,
    const sabrium_message *message, const uint8_t *pk);
sabrium_result sabrium_ml_dsa_87_signature_extmu(sabrium_core *core, uint8_t *sig, size_t *siglen, const uint8_t *mu,
    const uint8_t *sk);
sabrium_result sabrium_ml_dsa_87_signature_extmu_derand(sabrium_core *core, uint8_t *sig, size_t *siglen,
    const uint8_t *mu, const uint8_t *sk, const uint8_t *seed);
sabrium_result sabrium_ml_dsa_87_verify_extmu(sabrium_core *core, const uint8_t *sig, size_t siglen, const uint8_t *mu,
    const uint8_t *pk);

#define SABRIUM_ML_DSA_44_SEALED_KEY_SIZE 76
sabrium_result sabrium_ml_dsa_44_sealed_keypair(sabrium_core *core, uint8_t *pk, uint8_t *sealed);
sabrium_result sabrium_ml_dsa_44_sealed_import(sabrium_core *core, uint8_t *pk, uint8_t *sealed, const uint8_t *seed);
sabrium_result sabrium_ml_dsa_44_sealed_open(sabrium_core *core, uint8_t *pk, const uint8_t *sealed);
sabrium_result sabrium_ml_dsa_44_sealed_signature(sabrium_core *core, uint8_t *sig, size_t *siglen, const uint8_t *m,
    size_t mlen, const uint8_t *sealed);
sabrium_result sabrium_ml_dsa_44_sealed_signature_ctx(sabrium_core *core, uint8_t *sig, size_t *siglen,
    const uint8_t *m, size_t mlen, const uint8_t *ctx, size_t ctxlen, const uint8_t *sealed);
sabrium_result sabrium_ml_dsa_44_sealed_signature_stream(sabrium_core *core, uint8_t *sig, size_t *siglen,
    const sabrium_message *message, const uint8_t *sealed);
sabrium_result sabrium_ml_dsa_44_sealed_signature_extmu(sabrium_core *core, uint8_t *sig, size_t *siglen,
    const uint8_t *mu, const uint8_t *sealed);
sabrium_result sabrium_ml_dsa_44_sealed_close(sabrium_core *core, const uint8_t *sealed);

#define SABRIUM_ML_DSA_65_SEALED_KEY_SIZE 76
sabrium_result sabrium_ml_dsa_65_sealed_keypair(sabrium_core *core, uint8_t *pk, uint8_t *sealed);
sabrium_result sabrium_ml_dsa_65_sealed_import(sabrium_core *core, uint8_t *pk, uint8_t *sealed, const uint8_t *seed);
sabrium_result sabrium_ml_dsa_65_sealed_open(sabrium_core *core, uint8_t *pk, const uint8_t *sealed);
sabrium_result sabrium_ml_dsa_65_sealed_signature(sabrium_core *core, uint8_t *sig, size_t *siglen, const uint8_t *m,
    size_t mlen, const uint8_t *sealed);
sabrium_result sabrium_ml_dsa_65_sealed_signature_ctx(sabrium_core *core, uint8_t *sig, size_t *siglen,
    const uint8_t *m, size_t mlen, const uint8_t *ctx, size_t ctxlen, const uint8_t *sealed);
sabrium_result sabrium_ml_dsa_65_sealed_signature_stream(sabrium_core *core, uint8_t *sig, size_t *siglen,
    const sabrium_message *message, const uint8_t *sealed);
sabrium_result sabrium_ml_dsa_65_sealed_signature_extmu(sabrium_core *core, uint8_t *sig, size_t *siglen,
    const uint8_t *mu, const uint8_t *sealed);
sabrium_result sabrium_ml_dsa_65_sealed_close(sabrium_core *core, const uint8_t *sealed);

#define SABRIUM_ML_DSA_87_SEALED_KEY_SIZE 76
sabrium_result sabrium_ml_dsa_87_sealed_keypair(sabrium_core *core, uint8_t *pk, uint8_t *sealed);
sabrium_result sabrium_ml_dsa_87_sealed_import(sabrium_core *core, uint8_t *pk, uint8_t *sealed, const uint8_t *seed);
sabrium_result sabrium_ml_dsa_87_sealed_open(sabrium_core *core, uint8_t *pk, const uint8_t *sealed);
sabrium_result sabrium_ml_dsa_87_sealed_signature(sabrium_core *core, uint8_t *sig, size_t *siglen, const uint8_t *m,
    size_t mlen, const uint8_t *sealed);
sabrium_result sabrium_ml_dsa_87_sealed_signature_ctx(sabrium_core *core, uint8_t *sig, size_t *siglen,
    const uint8_t *m, size_t mlen, const uint8_t *ctx, size_t ctxlen, const uint8_t *sealed);
sabrium_result sabrium_ml_dsa_87_sealed_signature_stream(sabrium_core *core, uint8_t *sig, size_t *siglen,
    const sabrium_message *message, const uint8_t *sealed);
sabrium_result sabrium_ml_dsa_87_sealed_signature_extmu(sabrium_core *core, uint8_t *sig, size_t *siglen,
    const uint8_t *mu, const uint8_t *sealed);
sabrium_result sabrium_ml_dsa_87_sealed_close(sabrium_core *core, const uint8_t *sealed);

#define SABRIUM_ML_KEM_512_SEALED_KEY_SIZE 108
sabrium_result sabrium_ml_kem_512_sealed_keypair(sabrium_core *core, uint8_t *pk, uint8_t *sealed);
sabrium_result sabrium_ml_kem_512_sealed_import(sabrium_core *core, uint8_t *pk, uint8_t *sealed, const uint8_t *seed);
sabrium_result sabrium_ml_kem_512_sealed_open(sabrium_core *core, uint8_t *pk, const uint8_t *sealed);
sabrium_result sabrium_ml_kem_512_sealed_dec(sabrium_core *core, uint8_t *ss, const uint8_t *ct, const uint8_t *sealed);
sabrium_result sabrium_ml_kem_512_sealed_close(sabrium_core *core, const uint8_t *sealed);

#define SABRIUM_ML_KEM_768_SEALED_KEY_SIZE 108
sabrium_result sabrium_ml_kem_768_sealed_keypair(sabrium_core *core, uint8_t *pk, uint8_t *sealed);
sabrium_result sabrium_ml_kem_768_sealed_import(sabrium_core *core, uint8_t *pk, uint8_t *sealed, const uint8_t *seed);
sabrium_result sabrium_ml_kem_768_sealed_open(sabrium_core *core, uint8_t *pk, const uint8_t *sealed);
sabrium_result sabrium_ml_kem_768_sealed_dec(sabrium_core *core, uint8_t *ss, const uint8_t *ct, const uint8_t *sealed);
sabrium_result sabrium_ml_kem_768_sealed_close(sabrium_core *core, const uint8_t *sealed);

#define SABRIUM_ML_KEM_1024_SEALED_KEY_SIZE 108
sabrium_result sabrium_ml_kem_1024_sealed_keypair(sabrium_core *core, uint8_t *pk, uint8_t *sealed);
sabrium_result sabrium_ml_kem_1024_sealed_import(sabrium_core *core, uint8_t *pk, uint8_t *sealed, const uint8_t *seed);
sabrium_result sabrium_ml_kem_1024_sealed_open(sabrium_core *core, uint8_t *pk, const uint8_t *sealed);
sabrium_result sabrium_ml_kem_1024_sealed_dec(sabrium_core *core, uint8_t *ss, const uint8_t *ct,
    const uint8_t *sealed);
sabrium_result sabrium_ml_kem_1024_sealed_close(sabrium_core *core, const uint8_t *sealed);

/* The programs of the calls with _sealed_, for boot firmware, and a call that approves them all. */
#define SABRIUM_SEALED_PROGRAM_COUNT 27
extern const uint8_t sabrium_sealed_digests[SABRIUM_SEALED_PROGRAM_COUNT * SABRIUM_DIGEST_SIZE];
sabrium_result sabrium_approve_sealed_programs(sabrium_core *core);

#ifdef __cplusplus
}
#endif

#endif
