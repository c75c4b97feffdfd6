"""The vault's proofs, each with the planted faults that it must notice."""

from .catalogue import Fault, Proof

OF_THE_CONTROLLER = (
    Proof(
        "contract",
        "the core's status follows its commands, and a wipe has 512 steps",
        [Fault("a wipe skips a step", "wipeStep$D_IN", "{} + (wipeStep == 77)")],
    ),
)

PROOFS = (
    Proof(
        "lemma_phases",
        "each phase knows what the core holds and does, and where the courier is",
        [Fault("a write leaves the core clean", "vault_clean$EN", "{} && !vault_hostWrites$whas")],
    ),
    Proof(
        "lemma_admission",
        "the search has compared what it says it has",
        [
            Fault(
                "a digest's last word is not compared",
                "vault_admission_matching$EN",
                "{} && vault_admission_reads[1:0] != 0",
            )
        ],
    ),
    Proof(
        "lemma_twin",
        "no register but the device secret's depends on a secret",
        [Fault("CYCLES counts a bit of entropy", "vault_carryingCycles$D_IN", "{} ^ entropy[7]")],
    ),
    Proof(
        "core",
        "the core gets only commands and transfers that it can take",
        [Fault("a running core is read", "controller$EN_bytes_request", "{} || slave_b_full")],
    ),
    Proof(
        "admission",
        "only a digest on the locked list admits, and a write over the program ends that",
        [
            Fault("a locked list is written", "vault_list_digests$write_enable", "{} | slave_b_full"),
            Fault("a write does not end an admission", "vault_admission_revoking$whas", "{} && slave_w_held[35]"),
        ],
    ),
    Proof(
        "enclosure",
        "a core with a secret runs only its program, once, and the host reaches only inputs and outputs",
        [
            Fault("a write lands beside its word", "controller$bytes_write_address", "{} + 11'd1"),
            Fault("ENTRY is the host's", "controller$configure_settings", "{} ^ {{registers_entry, 44'd0}}"),
            Fault("a slot is written before PASS", "vault_slots_columns_3$write_data", "{} | vault_phase[1]"),
        ],
    ),
    Proof(
        "erasure",
        "the device secret needs an unbroken boot, and nothing happens between zeroize or a reset and wipe-all",
        [
            Fault("zeroize spares the secret", "vault_secret_copy$EN", "{} && !vault_zeroizing"),
            Fault("a sweep spares a word", "vault_slots_columns_6$write_enable", "{} && vault_sweepStep != 77"),
        ],
    ),
    Proof(
        "secrecy",
        "no port shows a secret, but for outputs after PASS and the time of the core's run",
        [
            Fault("RDATA shows a bit of any word", "s_axi_rdata", "{} | controller$bytes_response[5]"),
            Fault("the interrupt shows a bit of a key", "irq", "{} || vault_slots_columns_2$read_data[0]"),
        ],
    ),
)
