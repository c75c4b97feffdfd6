"""What the collector asks of a core is done as soon as it can be, and never makes the collector wait."""

import pytest

from sabrium._session.turns import Turns


def test_a_chore_is_done_at_once_or_else_after_the_turn():
    turns, done = Turns(), []
    turns.soon(lambda: done.append("idle"))
    with turns.take():
        turns.soon(lambda: done.append("busy"))
        assert done == ["idle"]
    assert done == ["idle", "busy"]


def test_a_chore_is_left_to_a_thread_that_awaits_a_queued_job():
    turns, done = Turns(), []
    turns.returning = 1
    turns.soon(lambda: done.append("chore"))
    assert done == []
    with turns.take():
        assert done == ["chore"]


def test_an_interrupted_chore_is_done_again():
    turns, tries = Turns(), []

    def chore():
        tries.append(None)
        if len(tries) == 1:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        turns.soon(chore)
    with turns.take():
        assert len(tries) == 2
