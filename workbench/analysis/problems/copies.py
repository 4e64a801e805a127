"""Rules and files that count twice, and files that the courses' `cat` would join badly."""

import re
from collections import defaultdict

from workbench.grammar.lines import parse_line
from workbench.grammar.model import Production, Rule, show_production
from workbench.grammar.problem import Problem
from workbench.grammar.wording import listed
from workbench.team.folder import Team
from workbench.team.layout import FIVE_FILES, THREE_FILES

_USUAL_NAMES = (*FIVE_FILES, *THREE_FILES)
_BACKUP_NAME = re.compile(r"old|copy|bak|backup|orig|draft|prev|\(\d+\)", re.IGNORECASE)


def copy_problems(team: Team) -> list[Problem]:
    strays = _stray_files(team)
    left_out = [
        Problem(name, 0, "stray-file", "info", f"Left out, because {reason}.")
        for name, reason in team.layout.left_out
    ]
    return [*strays, *_duplicates(team, {problem.file for problem in strays}), *left_out]


def _same_side(team: Team, file: str, other: str) -> bool:
    """In the five-file layout, S1 and S2 are meant to have a vocabulary each."""
    own = team.layout.s1_files or ()
    return (file in own) == (other in own)


def _stray_files(team: Team) -> list[Problem]:
    rules = {name: {rule.production for rule in own} for name, own in team.reading.rules.items()}
    problems = []
    for name in sorted(rules.keys() - _USUAL_NAMES, key=lambda name: (-len(name), name)):
        own = rules[name]
        others = [o for o in rules if o != name and _same_side(team, name, o) and own & rules[o]]
        repeated = own & set().union(*(rules[other] for other in others))
        if others and len(repeated) >= len(own) * (0.5 if _BACKUP_NAME.search(name) else 0.9):
            message = (
                f"{len(repeated):,} of its {len(own):,} rules repeat {listed(others)}, and every "
                ".gr file counts. If it is a backup, move it away or rename it to end in .bak"
            )
            problems.append(Problem(name, 0, "stray-file", "warning", message))
            del rules[name]
    return problems


def _duplicates(team: Team, strays: set[str]) -> list[Problem]:
    """One problem a file. A line counts when all that it says has been said."""
    first: dict[tuple[bool, Production], Rule] = {}
    repeats: dict[str, list[tuple[Rule, Rule]]] = defaultdict(list)
    for (file, _), rules in team.whole.by_line.items():
        if file not in strays:
            side = file in (team.layout.s1_files or ())
            earlier = [first.setdefault((side, rule.production), rule) for rule in rules]
            if all(rule.place != rules[0].place for rule in earlier):
                repeats[file].append((rules[0], earlier[0]))
    problems = []
    for (rule, original), *others in repeats.values():
        lines = listed([str(each.line) for each, _ in others], 20)
        also = f" So {'do lines' if others[1:] else 'does line'} {lines}." if others else ""
        message = (
            f"{show_production(rule.production)} is already at {original.place}: this line "
            f"repeats a rule, and the weights add up.{also} Keep one line for each rule."
        )
        problems.append(rule.problem("duplicate", "warning", message))
    return problems


def missing_final_newlines(team: Team) -> list[Problem]:
    """Courses join the files in different orders, so any other file may come next."""
    names = team.layout.grammar_files
    problems = []
    for name in names:
        lines = team.lines[name]
        fused = [o for o in names if o != name and parse_line(team.lines[o][0]) is not None]
        if lines[-1].strip() and fused:
            message = (
                f"The last line has no line break, so joining the files with cat can fuse it with "
                f"the first rule of {fused[0]}. Press Enter at the end of this line."
            )
            problems.append(Problem(name, len(lines), "no-final-newline", "warning", message))
    return problems
