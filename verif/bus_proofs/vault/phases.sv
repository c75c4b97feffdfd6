// What each phase knows of the core and the courier, and what the vault owes the core.

wire will_be_fresh = (fresh || spares_nothing) && !runs;

`CLAIM(lemma_phases_exist, 1, phase <= ZEROIZING && vault_slot < 5)
`CLAIM(lemma_phases_wipe_step, !wipes, wipe_step == 0)
`CLAIM(lemma_phases_sweep, 1,
  vault_sweepsSlots == (wipes && !wipes_work) && vault_sweepStep == (vault_sweepsSlots ? wipe_step : 0))
`CLAIM(lemma_phases_sweepers, vault_sweepsSlots, phase == OPEN || phase >= RELEASING)
`CLAIM(lemma_phases_fresh, fresh, !runs && !has_passed)

`CLAIM(lemma_phases_blank, phase <= CLEANING, blank)
`CLAIM(lemma_phases_clean, vault_clean && (phase == OPEN || phase == EMPTYING), will_be_fresh)
`CLAIM(lemma_phases_cleaning, phase == CLEANING, will_be_fresh)
`CLAIM(lemma_phases_releasing, phase == RELEASING, will_be_fresh && (blank || spares_nothing))
`CLAIM(lemma_phases_before_the_run, phase == AWAITING || phase == SUPPLYING, fresh && is_idle)
`CLAIM(lemma_phases_idle, phase == EMPTYING || phase == OVER, is_idle)
`CLAIM(lemma_phases_storing, phase == STORING, has_passed)
`CLAIM(lemma_phases_failing, phase == FAILING, !runs)
`CLAIM(lemma_phases_admitted, phase >= CLEANING && phase <= OVER, admitted)

localparam RESTING = 0, GIVING_KEY = 1, PAUSING = 2, GIVING_SECRET = 3, GIVING_ENTROPY = 4, TAKING_KEY = 5;
localparam EMPTYING_SLOT = 6, DELIVERED = 7;
wire [2:0] errand = vault_courier_errand;
wire [11:0] carried = vault_courier_index;
wire gives = phase == AWAITING || phase == SUPPLYING, takes = phase == STORING || phase == EMPTYING;

`CLAIM(lemma_phases_errand_before_start, phase == AWAITING, errand <= PAUSING && (errand != RESTING || vault_courier_lack == 0))
`CLAIM(lemma_phases_errand_after_start, phase == SUPPLYING, errand != RESTING && errand != TAKING_KEY && errand != EMPTYING_SLOT)
`CLAIM(lemma_phases_errand_to_a_slot, takes,
  errand == RESTING || errand == DELIVERED || (errand == (phase == STORING ? TAKING_KEY : EMPTYING_SLOT) && carried <= 705))
`CLAIM(lemma_phases_key_given, gives && errand == GIVING_KEY, carried <= key_span[11:0])
`CLAIM(lemma_phases_secret_given, gives && errand == GIVING_SECRET, carried <= secret_span[11:0])
`CLAIM(lemma_phases_entropy_given, gives && errand == GIVING_ENTROPY, carried <= entropy_span[11:0])

wire reaches_memory = controller$EN_bytes_request || controller$EN_bytes_write || controller$EN_writeProgram;
`CLAIM(core_takes_the_command, commanded, order >= START && order <= WIPE_ALL && !wipes && runs == (order == ABORT))
`CLAIM(core_is_idle_for_transfers, reaches_memory, is_idle)
