"""Limits on what ACVP files may cost, since gzip and a group's shared members let a small one stand for much."""

FILE_MB = 50  # NIST's largest prompt for these algorithms has 7.3
FILE_VALUES = 500_000  # NIST's largest has under 5,000
RUN_MB = 200
RUN_CASES = 100_000


class Allowance:
    """What is left for all the files of one run, which are in memory together."""

    def __init__(self) -> None:
        self.characters = RUN_MB * 1_000_000
        self.cases = RUN_CASES
