// The write half of m_axi. Memory answers a burst only after its address and its last beat, and may otherwise do
// anything.

`define EACH_WRITER(before, after) {before``2``after, before``1``after, before``0``after}
wire [2:0][11:0] write_left = `EACH_WRITER(manager_writer_senders_, _left);
wire [2:0][3:0] write_place = `EACH_WRITER(manager_writer_senders_, _place);
wire [2:0][9:0] unanswered = `EACH_WRITER(manager_writer_senders_, _unanswered);
wire [2:0][40:0] write_spans = `EACH_WRITER(manager_writer_gate_requests_, _held);
wire [2:0] granted = `EACH_WRITER(manager_writer_senders_, _granted);

`define GATE(name) manager_writer_gate_``name
`define CHANNEL(name) m_axi_aw``name
if (1) begin : aw
  localparam USERS = 3;
  wire [2:0] requested = `EACH_WRITER(manager_writer_gate_requests_, _full);
  `include "gate.sv"
end

function automatic [8:0] bursts_of(input [3:0] place, input [11:0] words);
  bursts_of = words == 0 ? 0 : (13'(place) + words + 13'd15) >> 4;
endfunction

wire [1:0] sender = {granted[2], granted[1]};
wire [11:0] unsent = granted[0] ? write_left[0] : granted[1] ? write_left[1] : granted[2] ? write_left[2] : 0;
wire [3:0] unsent_place = granted[0] ? write_place[0] : granted[1] ? write_place[1] : write_place[2];
`CLAIM(lemma_writes_one_sender, 1, granted == 0 || granted == 1 || granted == 2 || granted == 4)

// AXI4's data has no ID, so each beat in the FIFO is labelled with its sender's. master_last_agrees checks the labels.
wire [1:0] queued = {manager_writer_beats_halves_1_full, manager_writer_beats_halves_0_full};
wire [1:0] queued_last = {manager_writer_beats_halves_1_held[0], manager_writer_beats_halves_0_held[0]};
wire [1:0] queued_count = queued[0] + queued[1];
wire head = manager_writer_beats_read;
`GHOST(2, label0, queued[0] ? label0 : sender)
`GHOST(2, label1, queued[1] ? label1 : sender)
wire [4:0] wid = head ? label1 : label0;
wire [4:0] next_wid = head ? label0 : label1;
wire beat_accepted = m_axi_wvalid && m_axi_wready;
`CLAIM(lemma_writes_queued, 1, head == manager_writer_beats_written ? queued[0] == queued[1] : queued == 1 << head)
`CLAIM(lemma_writes_labels, 1, label0 < 3 && label1 < 3)
// Only the span that is still being sent can end in the middle of a burst.
`CLAIM(lemma_writes_tail, queued != 0 && !queued_last[!manager_writer_beats_written],
  granted != 0 && (manager_writer_beats_written ? label0 : label1) == sender)
`CLAIM(lemma_writes_head, queued == 3 && !queued_last[head], label0 == label1)

`HOLDS(master_data_holds, m_axi_wvalid, m_axi_wready, {m_axi_wdata, m_axi_wstrb, m_axi_wlast})
`CLAIM(master_data_is_quiet_after_reset, !follows, !m_axi_wvalid)
`CLAIM(master_takes_every_response, 1, m_axi_bready)

wire [2:0] answers_owed;
wire [2:0] is_settled;
wire [2:0][9:0] data_complete;
wire [2:0][9:0] bursts_to_come;
for (genvar i = 0; i < 3; i++) begin : writer
  wire answers = m_axi_bvalid && m_axi_bid == i;
  `GHOST(10, addressed, addressed + (aw.accepted && aw.id == i) - answers)
  `GHOST(10, complete, complete + (beat_accepted && m_axi_wlast && wid == i) - answers)
  assign answers_owed[i] = addressed != 0 && complete != 0;
  assign is_settled[i] = addressed == 0 && complete == 0 && !(aw.valid && aw.id == i);
  assign data_complete[i] = complete;
  `ASSUME(answers, answers_owed[i])

  wire is_checked = aw.checked && aw.checked_id == i;
  wire is_answered = manager_writer_response[6] && manager_writer_response[5:1] == i;
  wire [1:0] ends_queued = (queued[0] && queued_last[0] && label0 == i) + (queued[1] && queued_last[1] && label1 == i);
  wire [8:0] uncut = aw.cut_id == i ? bursts_of(aw.cut_offset[3:0], aw.cut_left) : 0;
  assign bursts_to_come[i] = bursts_of(write_place[i], write_left[i]);
  `CLAIM(lemma_writes_stage, 1, 2'(write_left[i] != 0) == 2'(aw.requested[i]) + is_checked + granted[i])
  `CLAIM(lemma_writes_requested, aw.requested[i], {write_place[i], write_left[i]} == write_spans[i][15:0])
  `CLAIM(lemma_writes_checked, is_checked,
    write_left[i] == aw.checked_words && write_place[i] == aw.checked_offset[3:0])
  `CLAIM(lemma_writes_data, 1, unanswered[i] == 11'(complete) + ends_queued + is_answered)
  // The bursts that were granted and not yet answered, as the sender counts them and as the gate does.
  wire is_granted = is_checked && aw.checked_fits && aw.cut_left == 0 && granted == 0;
  `GHOST(11, due, due + (is_granted ? bursts_to_come[i] : 9'd0) - is_answered)
  `CLAIM(lemma_due_at_the_sender, 1, due == 11'(unanswered[i]) + (granted[i] ? bursts_to_come[i] : 9'd0))
  `CLAIM(lemma_due_at_the_gate, 1, due == 11'(addressed) + uncut + (aw.valid && aw.id == i) + is_answered)
end
`ASSUME(m_axi_bvalid, m_axi_bid < 3)

// Both channels describe one row of beats, and either may be ahead. The solver picks a place in that row, which
// recurs every 2^14 beats. Each channel counts down to it, and they must say the same of the beat there.
(* anyseq *) wire [13:0] picked;
reg [13:0] address_to_go, data_to_go;
always @(posedge CLK) begin
  address_to_go <= !RST_N ? picked : address_to_go - (aw.accepted ? aw.beats : 0);
  data_to_go <= !RST_N ? picked : data_to_go - beat_accepted;
end
wire address_passes = aw.accepted && address_to_go < aw.beats;
wire data_passes = beat_accepted && data_to_go == 0;
wire [5:0] address_says = {aw.id, address_to_go + 14'd1 == aw.beats};
wire [5:0] data_says = {wid, m_axi_wlast};
`GHOST(1, address_passed, (address_passed || address_passes) && !(data_passed || data_passes))
`GHOST(1, data_passed, (data_passed || data_passes) && !(address_passed || address_passes))
`GHOST(6, said, address_passes ? address_says : data_passes ? data_says : said)
`CLAIM(master_last_agrees, (address_passed || address_passes) && (data_passed || data_passes),
  (address_passed ? said : address_says) == (data_passed ? said : data_says))
`CLAIM(master_neither_channel_runs_away, 1, !(address_passed && address_passes) && !(data_passed && data_passes))

// What each channel will say, if the picked beat is among those that it has yet to give.
wire [4:0] offered = aw.valid ? aw.beats : 0;
wire [13:0] past_offered = address_to_go - offered;
wire [13:0] past_queued = data_to_go - queued_count;
wire address_will_pass = address_to_go < offered || past_offered < aw.cut_left;
wire data_will_pass = data_to_go < queued_count || past_queued < unsent;
wire [5:0] address_will_say = address_to_go < offered ? address_says
  : {aw.cut_id, past_offered + 14'd1 == aw.cut_left || 4'(aw.cut_offset[3:0] + past_offered[3:0]) == 15};
wire [5:0] data_will_say = data_to_go >= queued_count
  ? {5'(sender), past_queued + 14'd1 == unsent || 4'(unsent_place + past_queued[3:0]) == 15}
  : data_to_go == 0 ? data_says : {next_wid, queued_last[!head]};
`CLAIM(lemma_row_ends_once, 1, 14'(past_offered - aw.cut_left) == 14'(past_queued - unsent))
`CLAIM(lemma_row_who_passed, 1,
  address_passed == (data_will_pass && !address_will_pass) && data_passed == (address_will_pass && !data_will_pass))
`CLAIM(lemma_row_agrees, address_will_pass || data_will_pass,
  (address_passed ? said : address_will_say) == (data_passed ? said : data_will_say))

// Memory may wait for both the address and the data of a burst before it takes either.
wire signed [13:0] address_lead = data_to_go - address_to_go;
wire awaits_writes = answers_owed != 0 || ((address_lead > 0 || m_axi_awvalid) && (address_lead < 0 || m_axi_wvalid));
wire writes_move = aw.accepted || beat_accepted || m_axi_bvalid;
wire [88:0] writes_rank = {write_left, aw.rank, queued_count, data_complete, manager_writer_response[6]};
