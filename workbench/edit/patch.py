"""Collects changes to a folder's lines, and writes them as a careful person would."""

import textwrap
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from itertools import chain, count

from workbench.analysis.lines import mentions
from workbench.grammar.model import Place, Rule, RuleLine
from workbench.grammar.parameters import base_name
from workbench.grammar.read.lines import parse_line
from workbench.grammar.writing import (
    append_lines,
    format_line,
    format_rule,
    is_valid_symbol,
    realigned,
    replace_lines,
    with_names,
    with_weight,
)
from workbench.support.errors import InputError
from workbench.team.backoff import BACKOFF_SYMBOL, MAIN_SYMBOL, is_backoff_file
from workbench.team.folder import Team

_COMMENT_WIDTH = 64


class Patch:
    """Line numbers are always those of the team that it began with."""

    def __init__(self, team: Team) -> None:
        self.team = team
        self._own_rules: dict[bool, list[Rule]] = {}
        self._lines: dict[Place, list[str]] = {}
        self._before: dict[Place, list[str]] = defaultdict(list)
        self._after: dict[Place, list[str]] = defaultdict(list)
        self._paragraphs: dict[Place, list[str]] = defaultdict(list)
        self._at_end: dict[str, list[str]] = defaultdict(list)

    def text(self, place: Place) -> str:
        return self.team.lines[place[0]][place[1] - 1]

    def formatted(
        self, like: Place, weight: float, lhs: str, rhs: str, *, arrow: bool, comment: str = ""
    ) -> str:
        line = format_line(weight, lhs, rhs, self.text(like), arrow=arrow, digits=3)
        return f"{line}  # {comment}" if comment else line

    def replace(self, place: Place, lines: Sequence[str]) -> None:
        self._lines[place] = list(lines)

    def add_after(self, place: Place, lines: Iterable[str]) -> None:
        self._after[place] += lines

    def add_paragraph(self, after: Place, heading: str, lines: Iterable[str]) -> None:
        """It goes below the whole paragraph that holds `after`."""
        file, number = after
        below = self.team.lines[file]
        while number < len(below) and below[number].strip():
            number += 1
        comment = [f"# {line}" for line in textwrap.wrap(heading, _COMMENT_WIDTH)]
        self._paragraphs[file, number] += ["", *comment, *lines]

    def variable_for(self, wanted: str, values: Sequence[str]) -> str:
        """The team's variable with these values, or else a name that is free."""
        declared = self.team.reading.variables
        same = (name for name in (wanted, *declared) if set(declared.get(name, ())) == set(values))
        free = (name for n in count() if (name := wanted + "x" * n) not in declared)
        return next(chain(same, free))

    def declare(self, variable: str, values: Sequence[str], comment: str = "") -> None:
        """Beside the other declarations, or else above S1's first paragraph of rules."""
        line = f"{variable} = {' | '.join(values)}" + (f"  # {comment}" if comment else "")
        file = self.own_rules(lexical=False)[0].file
        lines = self.team.lines[file]
        if declared := [n for n, text in enumerate(lines, 1) if text.lstrip().startswith("?")]:
            self.add_after((file, declared[-1]), [line])
            return
        first = next(n for n, text in enumerate(lines, 1) if isinstance(parse_line(text), RuleLine))
        while first > 1 and lines[first - 2].strip():
            first -= 1
        heading = [
            "# A variable stands for each of its values in turn, and for",
            "# the same value throughout one line.",
        ]
        self._before[file, first] = [*(self._before[file, first][:-1] or heading), line, ""]

    def add_rules(self, rules: Iterable[Rule]) -> "Patch":
        """To S1: each after its last sibling, or else at the end of its word's or kind's file."""
        s1, last_lhs = self.team.s1, ""
        listed = {r.rhs: [r] for r in s1.rules if r.lhs in s1.tags and not is_backoff_file(r.file)}
        for rule in rules:
            siblings = s1.by_lhs.get(rule.lhs, [])
            own = [each for each in siblings if not is_backoff_file(each.file)] or siblings
            peers = (
                own[-1:]
                or listed.get(rule.rhs)
                or self.own_rules(lexical=len(s1.words_in(rule.production)) == len(rule.rhs))
            )
            model = peers[len(peers) // 2]
            line = format_rule(rule.weight, rule.production, self.text((model.file, model.line)))
            if own:
                self.add_after((model.file, model.line), [line])
            else:
                self._at_end[model.file] += [line] if rule.lhs == last_lhs else ["", line]
                last_lhs = rule.lhs
        return self

    def rename(self, names: Mapping[str, str]) -> "Patch":
        """Whole symbols as they are written, in every rule. Do this before any other change."""
        whole = self.team.whole
        # Uses come first, so that the diff shows the phrase rules before the words.
        found = sorted(mentions(self.team, names), key=lambda each: each.defines)
        for place in dict.fromkeys((each.file, each.line) for each in found):
            rules, line = whole.by_line.get(place, []), self.text(place)
            is_self_tag = len(rules) == 1 and whole.tags_itself(rules[0].production)
            if (renamed := with_names(line, names, left_side_only=is_self_tag)) != line:
                self._lines[place] = [renamed]
        return self

    def rename_symbol(self, symbol: str, new: str) -> "Patch":
        """As a team asks for it: with all its values, and only to a name that is free."""
        team = self.team
        team.require_readable()
        found, has_variables = mentions(team, [symbol]), bool(team.reading.variables)
        old = base_name(symbol) if has_variables else symbol
        if not any(each.defines for each in found):
            raise InputError(f"{symbol} has no rules, so it is a word. Put the cursor on a symbol.")
        if old in (team.start, MAIN_SYMBOL, BACKOFF_SYMBOL):
            raise InputError(
                f"Graders look for {old} by name, so it has to stay. Rename another symbol."
            )
        if not is_valid_symbol(new) or (has_variables and not {"[", "]"}.isdisjoint(new)):
            raise InputError(f"{new} cannot be a name. Use letters and digits, as in: NounPl")
        if new in team.vocabulary or mentions(team, [new]):
            raise InputError(
                f"{new} is in use already, and the two would merge. Choose another name."
            )
        return self.rename({each.text: new + each.text.removeprefix(old) for each in found})

    def own_rules(self, *, lexical: bool) -> list[Rule]:
        """S1's tag rules or its phrase rules, as far as it has any, for a new line to go among."""
        if lexical not in self._own_rules:
            self._own_rules[lexical] = self._find_own_rules(lexical)
        return self._own_rules[lexical]

    def _find_own_rules(self, lexical: bool) -> list[Rule]:
        s1, hidden = self.team.s1, self.team.backoff_symbols
        own = [r for r in s1.rules if not is_backoff_file(r.file) and r.lhs not in hidden]
        own = own or list(self.team.whole.rules)
        live = s1.reachable()
        fitting = [r for r in own if (r.lhs in s1.tags) == lexical and r.rhs != (MAIN_SYMBOL,)]
        fitting = [rule for rule in fitting if rule.lhs in live] or fitting or own
        # A split leaves a few rules that only hand on among the tags. They are no guide.
        files = Counter(rule.file for rule in fitting if len(rule.rhs) > 1 and not lexical)
        return [rule for rule in fitting if rule.file in files or not files]

    def changes(self) -> dict[str, str]:
        by_file: dict[str, dict[int, list[str]]] = defaultdict(dict)
        for place in {**self._lines, **self._before, **self._after, **self._paragraphs}:
            own = self._lines.get(place, [self.text(place)])
            lines = [*self._before[place], *own, *self._after[place], *self._paragraphs[place]]
            by_file[place[0]][place[1]] = lines
        texts = {}
        for file in {**by_file, **self._at_end}:
            old, lines_by_number = self.team.texts[file], by_file[file]
            new = replace_lines(old, lines_by_number)
            new = realigned(
                old, append_lines(new, self._at_end[file]) if file in self._at_end else new
            )
            ends_in_new_line = len(self.team.lines[file]) in lines_by_number and new
            texts[file] = new.removesuffix("\n") + "\n" if ends_in_new_line else new
        return {file: text for file, text in texts.items() if text != self.team.texts[file]}


def reweighted(
    team: Team, weights: Mapping[Rule, float], tolerance: float = 1e-6, digits: int = 4
) -> dict[str, str]:
    """Texts with new weights for some rules.

    A line has one weight. Where its rules would have to change by factors that differ by more
    than `tolerance`, it is split into plain lines.
    """
    replacements: dict[str, dict[int, list[str]]] = defaultdict(dict)
    for file, number in dict.fromkeys((rule.file, rule.line) for rule in weights):
        rules, text = team.whole.by_line[file, number], team.lines[file][number - 1]
        line = parse_line(text)
        assert isinstance(line, RuleLine)
        new = [weights.get(rule, rule.weight) for rule in rules]
        if line.weight:
            wanted = [line.weight * w / rule.weight for w, rule in zip(new, rules, strict=True)]
        else:
            wanted = [weight * len(rules) for weight in new]
        if max(wanted) - min(wanted) > tolerance * max(wanted):
            plain = [
                format_rule(w, r.production, digits=digits) for w, r in zip(new, rules, strict=True)
            ]
            replacements[file][number] = [
                f"# Split so that each rule has its own weight: {text}",
                *plain,
            ]
        elif abs((mean := sum(wanted) / len(wanted)) - line.weight) > 10.0**-digits * mean:
            replacements[file][number] = [with_weight(text, mean, digits)]
    texts = team.texts
    return {f: realigned(texts[f], replace_lines(texts[f], new)) for f, new in replacements.items()}
