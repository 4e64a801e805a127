"""The number that begins a rule's line."""

import math
import re
from functools import lru_cache

from workbench.grammar.problem import BadLine
from workbench.grammar.terminals import terminal
from workbench.grammar.wording import shortened

_NUMBER = re.compile(terminal("WEIGHT"))


@lru_cache(maxsize=4_096)
def read_weight(text: str) -> float | None:
    """None for what is no number, or one too large or too small for a float."""
    if not _NUMBER.fullmatch(text):
        return None
    weight = float(text)
    if 0 < weight < math.inf or not text.lower().partition("e")[0].strip("+0."):
        return weight
    return None


def weight_fault(code: str) -> BadLine:
    """Why the line's first field is no weight."""
    text, *others = code.split()
    rest, meant = shortened(" ".join(others)) or "NP Det Noun", ""
    if _NUMBER.fullmatch(text):
        cause = f"the weight {shortened(text)} is out of range. Use one such as 20 or 0.5"
    elif text[0] in "-−" and _NUMBER.fullmatch(text[1:]):
        cause = f"a weight cannot be negative. Write: {text[1:]} {rest}"
    elif text.lower().lstrip("+-") in ("inf", "infinity", "nan"):
        cause = f"a weight must be a finite number, as in: 1 {rest}"
    elif _NUMBER.fullmatch(text.replace(",", "")):
        cause = f"write the weight {text} without a comma, as in 0.5 or 1000"
    elif text.startswith(("<<<<<<<", "=======", ">>>>>>>")):
        cause = "this line is left from a git merge. Keep the rules you want and delete the line."
    elif text[0].isdigit():
        cause = f"{shortened(text)} is not a number. Put a space after the weight: 1 NP Det Noun"
    else:
        cause = f"the weight is missing. Start the line with a number: 1 {shortened(code.strip())}"
        meant = f"1 {code.lstrip()}" if others else ""
    return BadLine(cause, code.index(text), len(text), meant=meant)
