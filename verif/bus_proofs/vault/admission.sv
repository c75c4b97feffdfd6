// The list, and what it takes to be admitted.

`GHOST(1, was_locked, locked)
`GHOST(11, last_halves, vault_list_halves)
`CLAIM(lemma_admission_list, 1,
  vault_list_halves <= 1024 && (!vault_sweepsList || (vault_sweepsSlots && !locked)) && (!was_locked || locked))
`CLAIM(admission_list_stays_locked, was_locked, locked && vault_list_halves == last_halves)
`CLAIM(admission_list_is_not_written, locked, vault_list_digests$write_enable == 0)

localparam IDLE = 0, READING = 1, HASHING = 4, SEARCHING = 5, COPYING = 6;
wire [2:0] step = cancelled ? IDLE : vault_admission_step;
wire [11:0] reads = vault_admission_reads;
wire [9:0] listed_words = vault_list_halves[10:3] * 4;

// The hasher leaves its digest in the last four words. `agreed` counts those that, read in turn, equal one entry's.
wire [8:0] entry_word = vault_list_digests$read_address;
wire asks = has_passed && locked && controller$EN_bytes_request && vault_list_digests$read_enable
  && read_word == 2044 + entry_word[1:0] && entry_word < listed_words;
`GHOST(1, asked, asks)
`GHOST(9, asked_word, entry_word)
`GHOST(9, word_before, asked_word)
wire continues = asked_word[1:0] == 0 || (agreed == asked_word[1:0] && asked_word == word_before + 1);
`GHOST(3, agreed, asked && continues && controller$bytes_response == vault_list_digests$read_data ? asked_word[1:0] + 1 : 0)
`GHOST(1, is_listed, step != READING && (is_listed || agreed == 4))

wire is_sound = format == 1 && length != 0 && 12'(vault_admission_first) + length <= 1024 && new_key_span[11:0] <= 704;

`CLAIM(lemma_admission_steps, step != IDLE, step <= COPYING && phase == ADMITTING && !admitted)
`CLAIM(lemma_admission_idle_core, phase == ADMITTING && step != HASHING, is_idle)
`CLAIM(lemma_admission_hashed, step >= SEARCHING, locked && has_passed && is_sound)
`CLAIM(lemma_admission_search, step == SEARCHING, reads <= listed_words + 1 && (reads != 1 || !vault_admission_matching))
`CLAIM(lemma_admission_asked, step == SEARCHING && reads != 0,
  asked_word == 9'(reads - 1) && (asked || reads > listed_words) && (reads == 1 || word_before == 9'(reads - 2)))
`CLAIM(lemma_admission_agreed, step == SEARCHING && reads >= 2 && vault_admission_matching, agreed == 2'(reads - 2) + 1)
`CLAIM(lemma_admission_found, step == COPYING || admitted, is_listed && locked && is_sound)

`CLAIM(admission_needs_a_listed_digest, admitted, is_listed && locked && is_sound)
`CLAIM(admission_is_undisturbed, step != IDLE,
  !controller$EN_bytes_write && !vault_ports_parts_calls_0$whas && !vault_commanded$whas)

`GHOST(1, was_overwritten, controller$EN_writeProgram && `IN_PROGRAM(controller$writeProgram_address) && step != COPYING)
`CLAIM(admission_ends_with_a_write, was_overwritten, !admitted)

`GHOST(176, last_admission, {admitted, vault_admission_first, vault_admission_stated})
`CLAIM(admission_fixes_the_manifest, admitted && last_admission[175],
  {vault_admission_first, vault_admission_stated} == last_admission[174:0])
