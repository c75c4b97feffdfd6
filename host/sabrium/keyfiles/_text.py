"""Bytes that were saved as text: PEM, hex or base64, however an editor or a shell left them."""

import base64
import binascii
import codecs
import re
import string
from collections.abc import Iterator

from sabrium._errors import InvalidInput

_BEGIN = re.compile(r"-----BEGIN ([A-Z0-9 #-]{1,64}?)-----")
_HEX_PREFIX = re.compile(r"\b0[xX]")
_LINE_END = re.compile(r"\r\n?|\n")
_HEX_SEPARATORS = string.whitespace + ":,"
_BASE64_CHARACTERS = string.ascii_letters + string.digits + "+/=" + string.whitespace
_BASE64URL = re.compile(r"[A-Za-z0-9_-]+")
_BASE64_SEED = re.compile(r"(?:[\w+/-]{43}){1,2}=*")  # 32 or 64 bytes
_SHORTEST_BASE64_LINE = 20  # words are made of base64's characters too, but are shorter than its lines


def as_text(data: bytes) -> str | None:
    """The text of a text file, or None if it is binary."""
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        text = data.decode("utf-16", errors="replace")
    else:
        text = data.decode("utf-8-sig", errors="replace")
    # Pasting from a web page brings no-break spaces.
    text = text.replace("\N{NO-BREAK SPACE}", " ")
    # Any language may stand around PEM. Otherwise nearly all must be ASCII, which random bytes practically never are.
    strays = len(text.translate(str.maketrans("", "", string.printable)))
    return text if is_pem(text) or (text and strays <= len(text) // 100) else None


def is_pem(text: str) -> bool:
    return "-----BEGIN " in text or "-----END " in text


def pem_blocks(text: str) -> Iterator[tuple[str, str]]:
    """Each block's label and body. Text outside the blocks is ignored."""
    begin = _BEGIN.search(text)
    if begin is None:
        raise InvalidInput("its PEM has lost its -----BEGIN ...----- line")
    while begin:
        end = text.find(f"-----END {begin[1]}-----", begin.end())
        if end < 0:
            raise InvalidInput(f"its PEM is truncated: there is no -----END {begin[1]}----- line")
        yield begin[1], text[begin.end() : end]
        begin = _BEGIN.search(text, end)


def _first_outside(text: str, allowed: str) -> str | None:
    return next((character for character in text if character not in allowed), None)


def from_base64(text: str) -> bytes:
    if stray := _first_outside(text, _BASE64_CHARACTERS):
        raise InvalidInput(f"its base64 is damaged: it holds {stray!r}")
    try:
        return base64.b64decode("".join(text.split()), validate=True)
    except binascii.Error:
        raise InvalidInput("its base64 is truncated or damaged") from None


def _from_base64url(word: str) -> bytes:
    """JOSE's, which has no padding to show that it is whole. But its spare bits are zero."""
    data = from_base64(word.replace("-", "+").replace("_", "/") + "=" * (-len(word) % 4))
    if base64.urlsafe_b64encode(data).decode().rstrip("=") != word:
        raise InvalidInput("its base64 is truncated or damaged")
    return data


def _from_bare_base64(text: str, formats: str) -> bytes:
    lines = text.split()
    is_url = _BASE64URL.fullmatch("".join(lines))
    if max(map(len, lines)) < _SHORTEST_BASE64_LINE or (not is_url and _first_outside(text, _BASE64_CHARACTERS)):
        raise InvalidInput(f"it is text, but not {formats}")
    return _from_base64url("".join(lines)) if is_url else from_base64(text)


def from_text(text: str, formats: str = "PEM, hex or base64", *, secret_key: bool = False) -> bytes:
    """The bytes of hex, which may be wrapped, spaced or 0x-prefixed, of base64 with no PEM lines, or of base64url."""
    digits = _HEX_PREFIX.sub("", text).translate(str.maketrans("", "", _HEX_SEPARATORS))
    strays = [character for character in digits if character not in string.hexdigits]
    # Two thirds of base64's characters are no hex digits, so a few strays are typing errors in hex.
    # But a seed is too short to go by shares, and one of zeros is all A.
    is_seed = secret_key and _BASE64_SEED.fullmatch(text.strip()) and (strays or not digits.strip("A"))
    if is_seed or len(strays) > len(digits) // 4:
        return _from_bare_base64(text, formats)
    if strays:
        # splitlines() would swallow strays such as U+2028, which it takes for line ends.
        lines = enumerate(_LINE_END.split(_HEX_PREFIX.sub("", text)), 1)
        number = next(number for number, line in lines if strays[0] in line)
        raise InvalidInput(f"its hex has {strays[0]!r} on line {number}")
    if len(digits) % 2:
        raise InvalidInput(f"its hex is truncated or damaged: it has an odd number of digits, {len(digits):,}")
    return bytes.fromhex(digits)


def plain_bytes(data: bytes) -> bytes:
    """The bytes that a raw, hex, base64 or base64url file holds."""
    text = as_text(data)
    if text is not None and is_pem(text):
        raise InvalidInput("it is PEM, which holds keys and certificates")
    return data if text is None else from_text(text, "hex or base64")
