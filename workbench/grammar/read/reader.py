"""From the texts of a folder's grammar files to rules that remember their lines."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from itertools import chain
from operator import attrgetter, itemgetter
from typing import NamedTuple

from workbench.grammar import parameters
from workbench.grammar.model import Rule, RuleLine
from workbench.grammar.notation import NLTK_NOTATION
from workbench.grammar.read.file_cache import read_file
from workbench.grammar.read.lines import Declaration
from workbench.support.errors import BadLine, Problem
from workbench.support.limits import MAX_RULES


class ArrowLine(NamedTuple):
    """A line that may hold shorthand and variables."""

    file: str
    number: int
    text: str
    parsed: RuleLine


@dataclass(frozen=True, eq=False)
class Reading:
    """What a folder's grammar files say."""

    rules: dict[str, tuple[Rule, ...]]
    """By file, in line order. Broken lines give none."""
    errors: tuple[Problem, ...]
    variables: dict[str, tuple[str, ...]]
    arrow_lines: tuple[ArrowLine, ...]


class _File(NamedTuple):
    plain: tuple[Rule, ...]
    arrow_lines: list[ArrowLine]
    declarations: list[tuple[int, Declaration]]
    errors: list[Problem]


def _too_many(file: str, line: int) -> Problem:
    message = (
        f"The grammar passes the limit of {MAX_RULES:,} rules here, counting every expansion. "
        "Use fewer choices or variables in a line, or fewer rules."
    )
    return Problem(file, line, "syntax", "error", message)


def _read_file(name: str, text: str) -> _File:
    file = read_file(name, text)
    if file.passes_limit_at:
        return _File((), [], [], [_too_many(name, file.passes_limit_at)])
    arrow_lines, declarations, errors = [], [], []
    for number, line, parsed in file.others:
        if isinstance(parsed, RuleLine):
            arrow_lines.append(ArrowLine(name, number, line, parsed))
        elif isinstance(parsed, Declaration):
            declarations.append((number, parsed))
        else:
            errors.append(parsed.at(name, number))
    if not (file.plain or arrow_lines) and any(error.code == NLTK_NOTATION for error in errors):
        message = (
            "This file is in NLTK's notation, which has quotes and [probabilities]. To make a team "
            f"folder from it, run: cgw import {name} NEW-FOLDER"
        )
        errors = [Problem(name, errors[0].line, NLTK_NOTATION, "error", message)]
    return _File(file.plain, arrow_lines, declarations, errors)


def read_grammar(texts: Mapping[str, str]) -> Reading:
    files = {name: _read_file(name, text) for name, text in texts.items()}
    errors = [error for file in files.values() for error in file.errors]
    variables = _declared(files, errors)
    arrow_lines = tuple(line for file in files.values() for line in file.arrow_lines)
    rules = {name: file.plain for name, file in files.items()}

    total = 0
    for name, plain in rules.items():
        if total + len(plain) > MAX_RULES:
            errors.append(_too_many(name, plain[MAX_RULES - total].line))
            return Reading(dict.fromkeys(files, ()), tuple(errors), variables, ())
        total += len(plain)

    usable = []
    for line in arrow_lines:
        try:
            choices = parameters.domains(line.parsed, line.text, variables)
        except BadLine as fault:
            errors.append(fault.at(line.file, line.number))
            continue
        total += parameters.count_instances(line.parsed, choices)
        if total > MAX_RULES:
            errors.append(_too_many(line.file, line.number))
            return Reading(dict.fromkeys(files, ()), tuple(errors), variables, ())
        usable.append((line, choices))

    if usable:
        instances = [parameters.instantiate(line.parsed, choices) for line, choices in usable]
        defined = map(itemgetter(0), chain(*rules.values()))
        # Without a declaration, brackets are only letters, as they are to the course graders.
        missing = parameters.symbols_without_rules(instances, defined) if variables else set()
        expanded: dict[str, list[Rule]] = defaultdict(list)
        for (line, _), each in zip(usable, instances, strict=True):
            expanded[line.file] += _surviving(line, each, missing)
        for name, own in expanded.items():
            rules[name] = tuple(sorted([*rules[name], *own], key=attrgetter("line")))
    return Reading(rules, tuple(errors), variables, arrow_lines)


def _surviving(line: ArrowLine, instances: parameters.Instances, missing: set[str]) -> list[Rule]:
    lacking = instances.needs & missing
    rules, new = [], tuple.__new__  # Twice as fast as Rule().
    for lhs, weight, candidates in instances.families:
        kept = tuple(filter(lacking.isdisjoint, candidates)) if lacking else candidates
        share = weight / max(1, len(kept))
        rules += [new(Rule, (lhs, rhs, share, line.file, line.number)) for rhs in kept]
    return rules


def _declared(files: Mapping[str, _File], errors: list[Problem]) -> dict[str, tuple[str, ...]]:
    variables: dict[str, tuple[str, ...]] = {}
    first_seen: dict[str, str] = {}
    for name, file in files.items():
        for number, (variable, values) in file.declarations:
            earlier = first_seen.setdefault(variable, f"{name}:{number}")
            if set(variables.setdefault(variable, values)) != set(values):
                message = (
                    f"{variable} is declared with other values at {earlier}. "
                    "A declaration holds for the whole folder, so keep one of the two."
                )
                errors.append(Problem(name, number, "parameter", "error", message))
    return variables
