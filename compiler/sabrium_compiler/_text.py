"""Keeps users' text from acting on a terminal."""


def printable(text: str) -> str:
    """Text that is safe on one line of a terminal and in XML, with anything else spelt as an escape."""
    if text.isprintable():
        return text
    return "".join(char if char.isprintable() else char.encode("unicode_escape").decode() for char in text)
