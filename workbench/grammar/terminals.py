"""The terminals of the .lark files as regular expressions, for code that must not load Lark."""

import re
from functools import cache
from pathlib import Path

_DEFINITION = re.compile(r"^(_?[A-Z][A-Z_]*)(?:\.\d)?: (.+)", re.MULTILINE)
_PIECE = re.compile(r'/(?P<regex>(?:\\.|[^/\\])+)/|"(?P<text>[^"]+)"|(?P<name>\w+)|\|')


@cache
def _definitions(file: str) -> dict[str, str]:
    return dict(_DEFINITION.findall(Path(__file__).with_name(file).read_text("utf-8")))


def terminal(name: str, file: str = "shorthand.lark") -> str:
    """Its definition is one line of regexes, strings without escapes, terminals and `|`."""

    def pattern(piece: re.Match[str]) -> str:
        if piece["regex"]:
            return f"(?:{piece['regex']})"
        if piece["name"]:
            return terminal(piece["name"], file)
        return re.escape(piece["text"]) if piece["text"] else "|"

    return f"(?:{''.join(map(pattern, _PIECE.finditer(_definitions(file)[name])))})"


ARROWS = tuple(re.findall(r'"(.+?)"', _definitions("shorthand.lark")["ARROW_SIGN"]))
SYMBOL = terminal("SYMBOL")
