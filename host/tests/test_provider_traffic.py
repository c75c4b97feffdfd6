"""What a TLS handshake costs on the bus of the mock board. With -s, this prints the table of docs/use/tls.md."""

import pytest
from provider_board import READ, Cost, cost_of, registers, shared_board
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


def test_a_handshake_pays_one_wipe_for_an_operation_and_loads_each_program_once(tmp_path):
    certificate = stock().make_certificate("ML-DSA-65", tmp_path)
    with shared_board(tmp_path) as board:
        peer, costs = board.peer(), []
        with peer.serving(peer.s_server(certificate, GROUP), tmp_path) as server:
            for title in "A server's first", "Each later one":
                stock().connect(server.port, certificate, GROUP)
                costs.append(counted(title, board))
        with stock().serving(stock().s_server(certificate, GROUP), tmp_path) as server:
            peer.connect(server.port, certificate, GROUP)
            costs.append(counted("A new client's", board))
    # The first also checks the key, and wipes a core of which it knows nothing.
    assert costs == [Cost(runs=3, wipes=4, program_loads=3), Cost(2, 2, 0), Cost(3, 3, 3)]
