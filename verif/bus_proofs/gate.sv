// One address channel and its gate (Window.bsv). The includer defines GATE, CHANNEL, USERS and `requested`.

wire valid = `CHANNEL(valid);
wire accepted = valid && `CHANNEL(ready);
wire [4:0] id = `CHANNEL(id);
wire [63:0] address = `CHANNEL(addr);
wire [8:0] beats = `CHANNEL(len) + 1;

wire checked = `GATE(checked_full);
wire [4:0] checked_id = `GATE(checked_held)[46:42];
wire [28:0] checked_offset = `GATE(checked_held)[41:13];
wire [11:0] checked_words = `GATE(checked_held)[12:1];
wire checked_fits = `GATE(checked_held)[0];
wire [4:0] turn = `GATE(turn);
wire [4:0] cut_id = `GATE(id);
wire [28:0] cut_offset = `GATE(offset);
wire [11:0] cut_left = `GATE(left);

// There is a place, in words from the window's start, at which the burst begins and from which it fits.
`GHOST(29, place, valid ? place : cut_offset)
wire [60:0] word = {queue_baseHigh, queue_baseLow, 9'b0} + {32'b0, place};
wire is_in_window = address == {word, 3'b0} && 30'(place) + beats <= queue_words;

`CLAIM(lemma_gate_turn, 1, turn < USERS)
`CLAIM(lemma_gate_checked, checked,
  checked_id < USERS && checked_words != 0 && checked_fits == (30'(checked_offset) + checked_words <= queue_words))
`CLAIM(lemma_gate_cut, cut_left != 0, cut_id < USERS && 30'(cut_offset) + cut_left <= queue_words)
`CLAIM(lemma_gate_burst, valid, id < USERS && is_in_window && place[3:0] + beats <= 16)

`HOLDS(master_address_holds, valid, `CHANNEL(ready),
  {id, address, `CHANNEL(len), `CHANNEL(size), `CHANNEL(burst), `CHANNEL(cache), `CHANNEL(prot)})
`CLAIM(master_is_quiet_after_reset, !follows, !valid)
`CLAIM(master_burst_is_of_words, valid, `CHANNEL(burst) == 1 && `CHANNEL(size) == 3 && address[2:0] == 0)
`CLAIM(master_burst_stays_in_its_page, valid, address[11:0] + 8 * beats <= 4096 && address[6:0] + 8 * beats <= 128)
`CLAIM(window_holds_the_burst, valid, active && is_in_window)

wire [2*USERS-1:0] from_turn = {requested, requested} >> turn;
wire [USERS-1:0] turns_away = from_turn[USERS-1:0] & -from_turn[USERS-1:0];
wire [2*USERS+13:0] rank = {requested, turns_away, checked, cut_left, valid};
