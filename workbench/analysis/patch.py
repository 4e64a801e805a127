"""Collects changes to a folder's lines, and writes them as a careful person would."""

import textwrap
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence

from workbench.grammar.alignment import realigned
from workbench.grammar.lines import RuleLine, fields, parse_line
from workbench.grammar.model import Rule
from workbench.grammar.writing import format_line, replace_lines
from workbench.team.backoff import MAIN_SYMBOL, is_backoff_file
from workbench.team.folder import Team

Place = tuple[str, int]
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

    def rename(self, names: Mapping[str, str]) -> None:
        """Whole symbols, in every rule of every file. Do this before any other change."""
        whole = self.team.whole
        used = [*whole.rules_using(names), *(r for s in names for r in whole.by_lhs.get(s, ()))]
        for rule in {(r.file, r.line): r for r in used}.values():
            line = self.text(place := (rule.file, rule.line))
            for field in reversed(
                fields(line)[1 : 2 if whole.tags_itself(rule.production) else None]
            ):
                line = line[: field.start] + names.get(field.text, field.text) + line[field.end :]
            self._lines[place] = [line]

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
        for file, lines_by_number in by_file.items():
            old = self.team.texts[file]
            new = realigned(old, replace_lines(old, lines_by_number))
            ends_in_new_line = len(self.team.lines[file]) in lines_by_number and new
            texts[file] = new.removesuffix("\n") + "\n" if ends_in_new_line else new
        return {file: text for file, text in texts.items() if text != self.team.texts[file]}
