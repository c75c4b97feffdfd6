// What may happen to a core that holds a secret, and to the slots.

`CLAIM(enclosure_lasts_until_a_whole_wipe, !blank, enclosed)

wire [15:0] host_address = {slave_aw_held, 2'b0};
`CLAIM(enclosure_hosts_write_is_its_own, host_fills, WILL_FIRE_RL_slave_write && host_address[15:14] == 2
  && written_word == host_address[13:3] && controller$bytes_write_data == {2{slave_w_held[35:4]}})
`CLAIM(enclosure_host_writes_only_inputs, enclosed && host_fills, admitted && fresh && `IN(input_span, written_word))
`CLAIM(enclosure_host_reads_only_outputs, enclosed && vault_ports_reads_calls_0$whas,
  admitted && has_passed && `IN(output_span, read_word))
`CLAIM(enclosure_keeps_its_program, enclosed, !controller$EN_writeProgram)

`CLAIM(enclosure_gets_secrets_in_their_spans, supplies, admitted && fresh && (`IN_WRAPPING(key_span, written_word)
  || `IN_WRAPPING(secret_span, written_word) || `IN_WRAPPING(entropy_span, written_word)))
`CLAIM(enclosure_alone_takes_entropy, entropy_ready && entropy_valid,
  supplies && `IN_WRAPPING(entropy_span, written_word) && controller$bytes_write_data == {2{entropy}})

// A start spends `fresh`, so there is one.
`CLAIM(enclosure_starts_a_fresh_core, enclosed && order == START, admitted && fresh && errand == DELIVERED)
`CLAIM(enclosure_runs_only_its_program, enclosed && runs && order != ABORT,
  admitted && controller$configure_settings[53:44] == vault_admission_first
  && (!controller$trace_fetched || `IN_PROGRAM(controller$trace_position)))

`CLAIM(lemma_phases_key_lengths, !vault_sweepsSlots, vault_slots_lengths_0 <= 704 && vault_slots_lengths_1 <= 704
  && vault_slots_lengths_2 <= 704 && vault_slots_lengths_3 <= 704 && vault_slots_lengths_4 <= 704)

`define COLUMN(port) vault_slots_columns_``port
`define IN_SLOT(column, row) (512 * column + row >= 704 * vault_slot && 512 * column + row < 704 * (vault_slot + 1))
`define OF_COLUMN(n) \
  `CLAIM(enclosure_stores_only_after_pass_``n, `COLUMN(n``$write_enable) && `COLUMN(n``$write_data) != 0, \
    enclosed && admitted && has_passed) \
  `CLAIM(enclosure_writes_only_its_slot_``n, `COLUMN(n``$write_enable) && !vault_sweepsSlots, \
    `IN_SLOT(n, `COLUMN(n``$write_address))) \
  `CLAIM(enclosure_reads_only_its_slot_``n, `COLUMN(n``$read_enable) && !vault_sweepsSlots, \
    `IN_SLOT(n, `COLUMN(n``$read_address))) \
  `CLAIM(erasure_sweeps_the_slots_``n, wipes && !wipes_work, \
    `COLUMN(n``$write_enable) && `COLUMN(n``$write_address) == wipe_step && `COLUMN(n``$write_data) == 0)
`OF_COLUMN(0) `OF_COLUMN(1) `OF_COLUMN(2) `OF_COLUMN(3) `OF_COLUMN(4) `OF_COLUMN(5) `OF_COLUMN(6)
