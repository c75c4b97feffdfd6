"""The listing of slots, banks and expected times."""

import re
from dataclasses import replace
from itertools import pairwise

from sabrium_compiler import Image, Target, isa, listing

OVERLAPPING = """.literal
.input x: 32
.poly p[10]
.macro Load into
    unpack into, x, 1 ; \x1b
.end
ntt p[1], p[2]
Load p[3]
Load p[9]
pack x, p[1] - p[3], 1
halt
"""


def rows(text):
    heading, *lines = (line for line in text.splitlines() if not line.startswith(";"))
    start, end = heading.index("Start"), heading.index("End")
    edges = [
        0,
        start,
        start + 5,
        end + 3,
        *(word.start() for word in re.finditer(r"\w+", heading) if word.start() > end + 5),
    ]
    return [[line[first:last].strip() for first, last in pairwise([*edges, None])] for line in lines]


def test_a_row_has_slots_banks_neighbours_and_source(build):
    found = rows(listing(build(OVERLAPPING)))
    assert [[row[0], *row[3:]] for row in found] == [
        ["0", "arithmetic", "ntt", "1/1", "2/2", "1 2!", "main.sasm:7: ntt p[1], p[2]"],
        ["1", "stream", "unpack", "3/3", "", "0", r"main.sasm:8 > main.sasm:5: unpack into, x, 1 ; \x1b"],
        ["2", "stream", "unpack", "9/1", "", "0!", r"main.sasm:9 > main.sasm:5: unpack into, x, 1 ; \x1b"],
        ["3", "stream", "pack", "", "1/1 3/3", "", "main.sasm:10: pack x, p[1] - p[3], 1"],
        ["4", "control", "halt", "", "", "", "main.sasm:11: halt"],
    ]
    ntt, first, second, pack, halt = ((int(row[1]), int(row[2])) for row in found)
    assert ntt[0] < first[0] < first[1] == second[0] < second[1] < ntt[1] == pack[0] < pack[1] <= halt[0]


def test_an_image_without_source_is_listed_whatever_its_words():
    needs = {"compress": {"modulus": 1}, "decompress": {"modulus": 1}, "twiddles": {"ring": 1}}
    words = (0, *(isa.encode(mnemonic, **needs.get(mnemonic, {})) for mnemonic in isa.MNEMONICS))
    image = Image(words, features=Target.named("agile").features)
    small = replace(image, features=Target.named("tiny").features)
    by_build = zip(*([row[4] for row in rows(listing(each))] for each in (image, small)), strict=True)
    assert [first if second == "illegal" else second for first, second in by_build] == ["illegal", *isa.MNEMONICS]


def test_a_step_of_a_whole_operation_shows_where_the_operation_calls_it(build):
    places = re.findall(
        r"\w+\.sasm:\d+ > .*?/kem\.sasm:(\d+) > .*?/pke\.sasm:\d+: ntt", listing(build(".include <ml-kem/decaps.sasm>"))
    )
    assert len(set(places)) == 2  # Decrypt and Encrypt
