"""Bytes as text, in the three encodings that Windows programs and all the others save in."""

import codecs
import math
import re
from typing import NamedTuple

from charset_normalizer import from_bytes

from workbench.support.errors import BrokenFiles, Problem

_UTF_8, _UTF_16, _WINDOWS = _ENCODINGS = ["utf_8", "utf_16", "cp1252"]
"""In order of preference, since most bytes are also Windows-1252."""
UTF_16_MARKS = {codecs.BOM_UTF16_LE: "utf_16_le", codecs.BOM_UTF16_BE: "utf_16_be"}
_ENDS_IN_8_BITS = re.compile(rb"[ -~]{3}\n")
_ADVICE = "Type the line again in an editor, and save the file with the encoding UTF-8."


class Decoded(NamedTuple):
    """A file's characters, with its own line endings, and how they were stored."""

    text: str
    encoding: str = _UTF_8
    mark: bytes = b""

    def encoded(self, text: str) -> bytes:
        """Another text, stored in the same way. It becomes UTF-8 if it would not read back."""
        data = self.mark + text.encode(self.encoding, "replace")
        try:
            fits = self.encoding != _WINDOWS or decode(data, "").text == text
        except BrokenFiles:
            fits = False
        return data if fits else text.encode(errors="replace")


def decode(data: bytes, name: str) -> Decoded:
    # The threshold lets every reading stand: a grammar would look like noise beside prose.
    readings = from_bytes(data, 1, 1, math.inf, cp_isolation=_ENCODINGS, preemptive_behaviour=False)
    best = min(readings, key=lambda each: _ENCODINGS.index(each.encoding), default=None)
    mark = next((m for m in (codecs.BOM_UTF8, *UTF_16_MARKS) if data.startswith(m)), b"")
    encoding = best.encoding if best else ""
    if odd := _odd_line(data, mark, encoding):
        line, cause = odd
        raise BrokenFiles([Problem(name, line, "file", "error", f"{cause} {_ADVICE}")])
    return Decoded(str(best), UTF_16_MARKS.get(mark, encoding), mark)


def _odd_line(data: bytes, mark: bytes, encoding: str) -> tuple[int, str] | None:
    """The first line that does not go with the rest of its file, and why."""
    if mark in UTF_16_MARKS:
        text = data.decode(UTF_16_MARKS[mark], "replace")
        # Read as UTF-16, an appended 8-bit line would be nonsense and no error.
        appended = re.search("[\u0a0d\u0d0a]", text)  # CR LF, read as one character.
        if appended or encoding != _UTF_16 or _ENDS_IN_8_BITS.search(data[-4:]):
            line = text.count("\n", 0, appended.start() if appended else None) + 1
            return line, "This line is not UTF-16, as the rest of the file is."
        return None
    if (nul := data.find(b"\0")) >= 0:
        line = len(data[: nul + 1].splitlines())
        if data.count(b"\0", nul, nul + 4) == 1:
            return line, "This line holds the invisible character U+0000, or the file is no text."
        if line > 1:
            return line, "This line is UTF-16, as PowerShell's >> writes, and those above are not."
        return line, "This is no text, or it is UTF-16 without the usual byte-order mark."
    if encoding == _UTF_8:
        return None
    special = [(n, line) for n, line in enumerate(data.splitlines(), 1) if not line.isascii()]
    in_utf_8 = {n for n, line in special if line.decode(errors="ignore").encode() == line}
    others = [n for n, _ in special if n not in in_utf_8]
    if in_utf_8 or mark:
        utf_8_line = min(in_utf_8, default=1)
        return others[0], f"This line is not UTF-8, as line {utf_8_line} is."
    if not encoding:
        odd = (n for n, line in special if "\ufffd" in line.decode(_WINDOWS, "replace"))
        return next(odd, 1), "This line is neither UTF-8 nor Windows-1252."
    return None
