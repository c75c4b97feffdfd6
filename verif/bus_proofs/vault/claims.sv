// Included at the end of a top with a vault, so it reads the generated registers by name. It drives nothing.
//
// This file says what the words of the claims mean. It does so at the core's ports, not by the vault's phases.

`include "macros.sv"

`define CORE(port) controller$``port
`define CONTRACT(name, condition, truth) `ASSUME(condition, truth)
`include "contract.sv"

localparam OPEN = 0, ADMITTING = 1, EMPTYING = 2, CLEANING = 3, AWAITING = 4, SUPPLYING = 5, RUNNING = 6, STORING = 7;
localparam FAILING = 8, OVER = 9, RELEASING = 10, ZEROIZING = 11;
wire [3:0] phase = vault_phase;

// As VAULT_STATUS shows them.
wire enclosed = phase > EMPTYING, locked = vault_list_locked, has_secret = vault_secret_held;
wire cancelled = vault_sweepsSlots || phase == ZEROIZING;
wire admitted = vault_admission_isAdmitted && !cancelled;

// A span is an address of 11 bits and a length of 12, in words.
wire [15:0] format;
wire [10:0] length;
wire [22:0] input_span, output_span, secret_span, entropy_span, key_span, new_key_span;
assign {format, length, input_span, output_span, secret_span, entropy_span, key_span, new_key_span} = vault_admission_stated;
`define IN(span, word) (word >= span[22:12] && word - span[22:12] < 13'(span[11:0]))
`define IN_WRAPPING(span, word) (11'(word - span[22:12]) < span[11:0])
`define IN_PROGRAM(place) (place >= vault_admission_first && place < 12'(vault_admission_first) + length)

wire [10:0] read_word = controller$bytes_request_address, written_word = controller$bytes_write_address;
wire host_fills = vault_hostWrites$whas;
// Every other write to byte memory counts as a secret.
wire supplies = controller$EN_bytes_write && !host_fills;

wire spares_now = wipes_work && controller$configure_settings[11:0] != 0;
`GHOST(1, has_spared, wipes && (has_spared || spares_now))
wire spares_nothing = wipes && !has_spared && !spares_now;
wire is_wiped_whole = spares_nothing && wipe_step == 511;

// Since its last whole wipe, the core has been given no secret. A reset counts as one.
`GHOST(1, blank, !supplies && (blank || is_wiped_whole))
// Since then it has not run, and the host has written to it only in an enclosure.
`GHOST(1, fresh, is_wiped_whole || (fresh && order != START && !(host_fills && !enclosed)))

`include "phases.sv"
`include "admission.sv"
`include "enclosure.sv"
`include "erasure.sv"
`include "secrecy.sv"
