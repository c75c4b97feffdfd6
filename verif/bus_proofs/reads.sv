// The read half of m_axi. Memory gives no beat that it was not asked for, and may otherwise do anything.

`define EACH_READER(before, after) \
  {before``4``after, before``3``after, before``2``after, before``1``after, before``0``after}
wire [4:0][11:0] read_left = `EACH_READER(manager_reader_readers_, _left);
wire [4:0][40:0] read_spans = `EACH_READER(manager_reader_gate_requests_, _held);
wire [4:0] read_broken = `EACH_READER(manager_reader_readers_, _broken);

`define GATE(name) manager_reader_gate_``name
`define CHANNEL(name) m_axi_ar``name
if (1) begin : ar
  localparam USERS = 5;
  wire [4:0] requested = `EACH_READER(manager_reader_gate_requests_, _full);
  `include "gate.sv"
end
`undef GATE
`undef CHANNEL

wire [1:0] arrived = {manager_reader_beats_halves_1_full, manager_reader_beats_halves_0_full};
wire [1:0][4:0] arrived_id = {manager_reader_beats_halves_1_held[69:65], manager_reader_beats_halves_0_held[69:65]};
`CLAIM(lemma_reads_arrived, 1,
  manager_reader_beats_read == manager_reader_beats_written ? arrived[0] == arrived[1]
    : arrived == 1 << manager_reader_beats_read)
`CLAIM(lemma_reads_arrived_ids, 1, (!arrived[0] || arrived_id[0] < 5) && (!arrived[1] || arrived_id[1] < 5))

wire [4:0][11:0] beats_owed;
for (genvar i = 0; i < 5; i++) begin : reader
  `GHOST(12, owed, owed + (ar.accepted && ar.id == i ? ar.beats : 0) - (m_axi_rvalid && m_axi_rready && m_axi_rid == i))
  assign beats_owed[i] = owed;
  `ASSUME(m_axi_rvalid && m_axi_rid == i, owed != 0)

  // Each word that a port lacks is in one place: the gate, memory or the FIFO.
  wire is_checked = ar.checked && ar.checked_id == i;
  wire [11:0] uncut = ar.cut_id == i ? ar.cut_left : 0;
  wire [4:0] offered = ar.valid && ar.id == i ? ar.beats : 0;
  wire [1:0] buffered = (arrived[0] && arrived_id[0] == i) + (arrived[1] && arrived_id[1] == i);
  wire is_granted = uncut != 0 || offered != 0 || owed != 0 || buffered != 0;
  `CLAIM(lemma_reads_requested, ar.requested[i],
    read_left[i] == read_spans[i][11:0] && read_left[i] != 0 && !is_checked && !is_granted)
  `CLAIM(lemma_reads_checked, is_checked, read_left[i] == ar.checked_words && !is_granted)
  `CLAIM(lemma_reads_granted, !ar.requested[i] && !is_checked, read_left[i] == 14'(uncut) + offered + owed + buffered)
end
`ASSUME(m_axi_rvalid, m_axi_rid < 5)

wire awaits_reads = m_axi_arvalid || (beats_owed != 0 && m_axi_rready);
wire reads_move = ar.accepted || (m_axi_rvalid && m_axi_rready);
wire [83:0] reads_rank = {ar.rank, beats_owed};
