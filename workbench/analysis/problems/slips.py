"""Tells a slip of the finger from a name that merely looks like another.

Grammars are full of near names that differ on purpose: NP and PP, AdjP and AdvP, Noun and Nouns.
"""

from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import compress

from workbench.engine.parser import Parser, parser_of
from workbench.grammar.model import Rule, RuleLine
from workbench.grammar.parameters import split_symbol
from workbench.grammar.read.lines import fields, parse_line
from workbench.grammar.writing import edited_texts, with_names
from workbench.support.errors import InputError, Mend, Problem
from workbench.support.limits import MAX_EXPLAINED_WORDS
from workbench.team.folder import Team

_SHORTEST = 3
"""Any two shorter names are near each other."""


def respelling(
    team: Team, wrong: str, rules: Sequence[Rule], names: Collection[str]
) -> Mend | None:
    """For a name on these rules' lines, if there is evidence that one of `names` was meant.

    It must be typed as fingers slip, or be one letter off, once, and cost a dev sentence.
    """
    near = [name for name in names if name != wrong and abs(len(name) - len(wrong)) < 2]
    if typed_alike := [name for name in near if _is_mistyped(wrong, name)]:
        return None if typed_alike[1:] else _respelt(team, rules, wrong, typed_alike[0])
    if team.is_large or len({rule.place for rule in rules}) > 1:
        return None
    mends = (_respelt(team, rules, wrong, name) for name in near if _is_one_off(wrong, name))
    gaining = [mend for mend in mends if _gains_a_sentence(team, mend)]
    return gaining[0] if len(gaining) == 1 else None


def _is_mistyped(wrong: str, right: str) -> bool:
    """In other capitals, with two small letters swapped, or with a small letter doubled."""
    if len(split_symbol(right)[0]) < 2:
        return False
    if wrong.lower() == right.lower():
        return True
    slips = (
        slip
        for at, letter in enumerate(right if len(right) >= _SHORTEST else "")
        if letter.islower()
        for slip in (
            right[:at] + letter + right[at:],
            right[: at - 1] + letter + right[at - 1] + right[at + 1 :] if at else right,
        )
    )
    return wrong in slips


def _is_one_off(wrong: str, right: str) -> bool:
    """By a small letter that is not at the end, where names carry their distinctions."""
    shorter, longer = sorted((wrong, right), key=len)
    if len(split_symbol(shorter)[0]) < _SHORTEST or shorter == longer[:-1] or "[" in longer:
        return False
    at = next(at for at, (a, b) in enumerate(zip(shorter, longer, strict=False)) if a != b)
    same_after = longer[at + 1 :] == shorter[at + (len(shorter) == len(longer)) :]
    return same_after and longer[at].islower() and at < len(longer) - 1


def _gains_a_sentence(team: Team, mend: Mend) -> bool:
    dev = [each.words for each in team.sentences if len(each.words) <= MAX_EXPLAINED_WORDS]
    missed = list(compress(dev, [not parses for parses in parser_of(team.s1).parses(dev)]))
    try:
        return any(Parser(team.edited(edited_texts(team.texts, mend.lines)).s1).parses(missed))
    except InputError:  # It may close a loop that never ends.
        return False


def _respelt(team: Team, rules: Iterable[Rule], wrong: str, right: str) -> Mend:
    places = dict.fromkeys((rule.file, rule.line) for rule in rules)
    edits = ((f, n, (with_names(team.lines[f][n - 1], {wrong: right}),)) for f, n in places)
    return Mend(f"Change {wrong} to {right}", tuple(edits), meant=right)


def with_evident_mends(team: Team, errors: Iterable[Problem]) -> Iterator[Problem]:
    """A line without a weight may be prose. It is a rule if the grammar knows all its names."""
    whole = team.whole
    for error in errors:
        lines = error.mend.lines if error.mend else ()
        for lhs, *rhs in ([field.text for field in fields(new)[1:]] for _, _, (new,) in lines):
            is_symbol = lhs in whole.nonterminals or (lhs in whole.used and lhs[0].isupper())
            known = (
                s in whole.nonterminals or s in whole.used or s in team.vocabulary for s in rhs
            )
            error = error if is_symbol and all(known) else replace(error, mend=None)
        yield error


def with_an_arrow(team: Team, rule: Rule) -> tuple[str, Mend] | None:
    """The rule's line as shorthand, if it can be read so, and the mend that writes that."""
    line = team.lines[rule.file][rule.line - 1]
    begin, end = (fields(line)[2].start if rule.rhs else fields(line)[1].end), fields(line)[-1].end
    rhs = line[begin:end]
    rhs = f"{{{rhs}}}" if "|" in rhs and "{" not in rhs else rhs
    meant = line[:begin] + (f"-> {rhs}" if rhs else " -> e") + line[end:]
    if not isinstance(parse_line(meant), RuleLine):
        return None
    shown = " ".join(meant.partition("#")[0].split())
    return shown, Mend("Add the arrow", ((rule.file, rule.line, (meant,)),))
