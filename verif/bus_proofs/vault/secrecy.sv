// A twin gets the same bus and pins, but another device secret, other entropy and other words from its slots. Its core
// keeps the same time, and gives other words from byte memory unless they are public. The host must see no difference.

(* anyseq *) wire [255:0] other_secret;
(* anyseq *) wire [31:0] other_entropy;
wire [1023:0] state_view, host_view, orders_view, written_view, answers_view, read_view;
wire [1023:0] other_state, other_host, other_orders, other_written, other_answers, other_read;
`include "views.sv"

twin other (
  .CLK, .RST_N, .s_axi_awvalid, .s_axi_awaddr, .s_axi_awprot, .s_axi_wvalid, .s_axi_wdata, .s_axi_wstrb, .s_axi_bready,
  .s_axi_arvalid, .s_axi_araddr, .s_axi_arprot, .s_axi_rready, .device_secret_valid, .entropy_valid, .zeroize,
  .device_secret(other_secret), .entropy(other_entropy), .state_view(other_state), .host_view(other_host),
  .orders_view(other_orders), .written_view(other_written), .answers_view(other_answers), .read_view(other_read));

`GHOST(1, word_is_public, controller$EN_bytes_request && (blank || (has_passed && `IN(output_span, read_word))))
always @* assume (other_answers == answers_view);
always @* if (word_is_public || !was_reset) assume (other_read == read_view);
always @* if (!was_reset) assume (other_state == state_view);

`CLAIM(lemma_twin_hosts_word, slave_requested && !gate_answer[32] && registers_answer < 2, word_is_public)
`CLAIM(lemma_twin_admissions_word, reads != 0 && (step == READING || step >= SEARCHING), word_is_public)
`CLAIM(lemma_twin_state, 1, other_state == state_view)

`CLAIM(secrecy_of_the_ports, 1, other_host == host_view)
`CLAIM(secrecy_of_the_cores_orders, 1, other_orders == orders_view)
`CLAIM(secrecy_of_the_hosts_writes, host_fills, other_written == written_view)
