"""What a TLS handshake costs on the bus of the mock board. With -s, this prints the tables of docs/use/tls.md."""

import pytest
from provider_board import (
    LOAD,
    READ,
    STORE,
    Cost,
    QueueCost,
    cost_of,
    queue_cost_of,
    queue_map,
    registers,
    shared_board,
)
from provider_support import stock

pytestmark = pytest.mark.usefixtures("new_openssl")

GROUP = "X25519MLKEM768"


def counted(title, board):
    accesses = board.take_accesses()
    cost, program = cost_of(accesses), sum(each.loads_program for each in accesses)
    data = sum(each.is_in(registers.WINDOW_BYTES, registers.WINDOW_BYTES_SIZE) for each in accesses)
    polls = sum(each[:2] == (READ, registers.REG_STATUS) for each in accesses)
    counts = [*cost, program, data, polls, len(accesses) - program - data - polls, len(accesses)]
    print(f"\n| {title} | {' | '.join(f'{count:,}' for count in counts)} |", end="")
    return cost


def counted_behind_queue(title, board):
    accesses = board.take_accesses()
    cost, memory = queue_cost_of(accesses), [sum(each.kind == kind for each in accesses) for kind in (STORE, LOAD)]
    polls = sum(each[:2] in ((READ, registers.REG_STATUS), (READ, queue_map.REG_QUEUE_STATUS)) for each in accesses)
    on_port = len(accesses) - sum(memory)
    counts = [*cost, polls, on_port - polls, on_port, *memory]
    print(f"\n| {title} | {' | '.join(f'{count:,}' for count in counts)} |", end="")
    return cost


def costs_of_handshakes(folder, build, count):
    certificate = stock().make_certificate("ML-DSA-65", folder)
    with shared_board(folder, build) as board:
        peer, costs = board.peer(), []
        with peer.serving(peer.s_server(certificate, GROUP), folder) as server:
            for title in "A server's first", "Each later one":
                stock().connect(server.port, certificate, GROUP)
                costs.append(count(title, board))
        with stock().serving(stock().s_server(certificate, GROUP), folder) as server:
            peer.connect(server.port, certificate, GROUP)
            costs.append(count("A new client's", board))
    return costs


def test_a_handshake_pays_one_wipe_for_an_operation_and_loads_each_program_once(tmp_path):
    # The first also checks the key, and wipes a core of which it knows nothing.
    expected = [Cost(runs=3, wipes=4, program_loads=3), Cost(2, 2, 0), Cost(3, 3, 3)]
    assert costs_of_handshakes(tmp_path, "compact", counted) == expected


def test_the_job_queue_starts_once_and_each_program_is_copied_once(tmp_path):
    expected = [QueueCost(jobs=3, starts=1, program_copies=3), QueueCost(2, 0, 0), QueueCost(3, 0, 3)]
    assert costs_of_handshakes(tmp_path, "server", counted_behind_queue) == expected
