"""The server's proofs, each with the planted faults that it must notice."""

import re
from dataclasses import dataclass

from verif.proofs.design import ProofError

LEMMAS = "lemma"


@dataclass(frozen=True)
class Fault:
    """`wire` becomes `expression`, in which {} is what it was."""

    summary: str
    wire: str
    expression: str

    def planted_in(self, text: str) -> str:
        replacement = r"\1 " + self.expression.format(r"(\2)") + ";"
        faulty, count = re.subn(rf"(assign {re.escape(self.wire)} =)([^;]*);", replacement, text)
        if count != 1:
            raise ProofError(f"cannot plant a fault: the Verilog assigns {self.wire} {count} times")
        return faulty


@dataclass(frozen=True)
class Proof:
    """Of every claim whose name starts with `name`."""

    name: str
    statement: str
    faults: list[Fault]


PROOFS = (
    Proof(
        "lemma_gate",
        "a gate passes only spans that fit, and cuts them at every 128 bytes",
        [Fault("every span fits", "manager_writer_gate_checked_held$D_IN", "{} | 1")],
    ),
    Proof(
        "lemma_reads",
        "each word that a read port lacks is in the gate, in memory or in the FIFO",
        [Fault("a last beat is lost", "manager_reader_beats_halves_0_full$D_IN", "{} && !m_axi_rlast")],
    ),
    Proof(
        "lemma_writes",
        "one sender has the data channel, and counts the bursts that it has sent",
        [
            Fault(
                "an error is not counted", "manager_writer_senders_1_unanswered$EN", "{} && !manager_writer_response[0]"
            )
        ],
    ),
    Proof(
        "lemma_due",
        "the senders and the gate count the same bursts",
        [Fault("an address is lost", "manager_writer_gate_bursts_full$D_IN", "{} && !m_axi_awready")],
    ),
    Proof(
        "lemma_row",
        "the address channel and the data channel will say the same of every beat",
        [Fault("WLAST comes early", "manager_writer_beats_halves_0_held$D_IN", "{} | slave_b_full")],
    ),
    Proof(
        "lemma_jobs",
        "the phases of all units agree, and no job is lost",
        [Fault("a completion is not counted", "manager_reporter_count$EN", "{} && queue_collected != 77")],
    ),
    Proof(
        "slave",
        "s_axi keeps the handshake rules, and answers within three cycles",
        [Fault("RDATA changes as it waits", "s_axi_rdata", "{} ^ slave_aw_full")],
    ),
    Proof(
        "master",
        "m_axi keeps the handshake rules, WLAST agrees with AWLEN, and no burst crosses 4 KB",
        [
            Fault("ARCACHE changes as it waits", "m_axi_arcache", "{} ^ slave_aw_full"),
            Fault("WSTRB changes as it waits", "m_axi_wstrb", "{} ^ slave_aw_full"),
        ],
    ),
    Proof(
        "window",
        "every burst lies in the window, which is locked meanwhile",
        [Fault("the size is not locked", "queue_words$EN", "{} || slave_w_held == 77")],
    ),
    Proof(
        "cores",
        "the manager gives a core only commands, transfers and pieces that it can take",
        [Fault("a running core is read", "others_0$EN_bytes_request", "{} || slave_b_full")],
    ),
    Proof(
        "order",
        "outputs follow PASS, a report follows memory's answers, and a wipe parts two jobs",
        [Fault("a failed job keeps its key", "manager_workers_1_held$EN", "{} && manager_workers_1_phase != 6")],
    ),
    Proof(
        "progress",
        "the manager cannot hang: its rank falls in every cycle in which nobody owes it anything",
        [
            Fault("the read gate waits for an idle user", "manager_reader_gate_turn$EN", "0"),
            Fault("a timeout never comes", "manager_workers_1_patience$EN", "0"),
        ],
    ),
)
