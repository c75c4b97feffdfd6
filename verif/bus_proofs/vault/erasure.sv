// Who gets the device secret, and what follows zeroize and a reset.

`GHOST(1, valid_has_lapsed, valid_has_lapsed || (!locked && !device_secret_valid))
`GHOST(1, zeroizes, zeroize)
`GHOST(1, has_zeroized, has_zeroized || zeroizes)

`CLAIM(lemma_phases_zeroize_pin, 1, vault_zeroizing == zeroizes)
`CLAIM(lemma_phases_booting, vault_secret_booting, !locked && !valid_has_lapsed && !has_zeroized)
`CLAIM(erasure_secret_needs_an_unbroken_boot, has_secret || vault_secret_copy != 0,
  has_secret && locked && !valid_has_lapsed && !has_zeroized)

// A wipe-all has ended that began after the last reset or zeroize.
`GHOST(1, awaits_wipe_all, zeroizes || (awaits_wipe_all && order != WIPE_ALL))
wire erases = wipes && !wipes_work && !awaits_wipe_all;
`GHOST(1, is_erased, !zeroizes && (is_erased || (erases && wipe_step == 511)))

`CLAIM(lemma_phases_erasing, !is_erased, phase == ZEROIZING || (phase == RELEASING && erases))
`CLAIM(erasure_comes_before_all_else, !is_erased, !reaches_memory && order != START && !entropy_ready)
`CLAIM(erasure_waits_for_nothing, phase == ZEROIZING && !wipes, order == (runs ? ABORT : WIPE_ALL))
