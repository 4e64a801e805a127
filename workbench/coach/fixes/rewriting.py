"""Changes written rules in their own lines, with the team's shorthand and comments kept."""

import re
from collections.abc import Mapping, Sequence

from workbench.coach.written_rules import WrittenRule, WrittenRules
from workbench.edit.patch import Patch
from workbench.grammar.model import Place, RuleLine
from workbench.grammar.parameters import VARIABLE
from workbench.grammar.read.lines import fields, parse_line
from workbench.grammar.writing import in_shorthand


def rewrite(
    patch: Patch, rules: WrittenRules, changes: Mapping[WrittenRule, WrittenRule | None]
) -> Patch:
    """A line that loses all its rules becomes a comment."""
    for place in dict.fromkeys(place for rule in changes for place in rules.places[rule]):
        line, text = rules.line(place), patch.text(place)
        old = (WrittenRule(line.lhs, rhs) for rhs in line.expansions)
        new = list(filter(None, (changes.get(rule, rule) for rule in old)))
        lines = [_in_place(text, line, new)]
        if not lines[0]:
            lines, comment = [], text.partition("#")[2].strip()
            for lhs in dict.fromkeys(rule.lhs for rule in new):
                sides = [rule.rhs for rule in new if rule.lhs == lhs]
                weight = line.weight * len(sides) / len(line.expansions)
                lines.append(line_for(patch, place, weight, lhs, in_shorthand(sides), comment))
        patch.replace(place, lines or [f"# {text}"])
    return patch


def _in_place(text: str, line: RuleLine, new: Sequence[WrittenRule]) -> str:
    """With only symbols replaced, if the line then gives exactly these rules."""
    if len(new) != len(line.expansions):
        return ""
    _, lhs, *tokens = fields(text)
    pairs = sorted(zip(line.expansions, new, strict=True), key=lambda pair: len(pair[0]))
    names = {a: b for old, rule in pairs for a, b in zip(old, rule.rhs, strict=True)}
    is_in_full = pairs[-1][0] == tuple(token.text for token in tokens)
    rhs = pairs[-1][1].rhs if is_in_full else [names.get(t.text, t.text) for t in tokens]
    for field, token in reversed(list(zip(tokens, rhs, strict=True))):
        text = text[: field.start] + token + text[field.end :]
    if tokens and not line.arrow and VARIABLE.search(" ".join([new[0].lhs, *rhs])):
        text = f"{text[: tokens[0].start]}-> {text[tokens[0].start :]}"
    parsed = parse_line(text := text[: lhs.start] + new[0].lhs + text[lhs.end :])
    is_same = isinstance(parsed, RuleLine) and [(parsed.lhs, r) for r in parsed.expansions] == new
    return text if is_same else ""


def line_for(
    patch: Patch, like: Place, weight: float, lhs: str, rhs: str, comment: str = ""
) -> str:
    arrow = not rhs or bool(re.search(r"\[\?|[({]\S", f"{lhs} {rhs}"))
    return patch.formatted(like, weight, lhs, rhs, arrow=arrow, comment=comment)
