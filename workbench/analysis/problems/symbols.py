"""Symbols that are misspelt, unused, or both a word and a left side."""

import math
import re
from collections import defaultdict
from dataclasses import replace

from workbench.engine.graph import components
from workbench.engine.pcfg import pcfg_of
from workbench.engine.work import checkpoint
from workbench.grammar.lines import fields
from workbench.grammar.model import Grammar, Rule
from workbench.grammar.parameters import VARIABLE
from workbench.grammar.problem import Problem, Severity
from workbench.grammar.wording import closest, counted, did_you_mean, listed, shortened
from workbench.team.folder import Team
from workbench.team.shipped import exercise_words

_MOST_LISTED = 200
_MOST_STRAY_WORDS = 5
"""Past this many, words outside the list are one cause: the vocabulary is for another list."""


def pointing_at(team: Team, problem: Problem, symbol: str) -> Problem:
    """Narrow a problem from its line to one symbol on it."""
    line = team.lines[problem.file][problem.line - 1]
    for field in fields(line)[1:]:
        if field.text == symbol:
            return replace(problem, column=field.start + 1, length=len(symbol))
    return problem


def _looks_like_shorthand(symbol: str, rule: Rule) -> bool:
    lone_mark = symbol in ("|", "{", "}") and len(rule.rhs) > 1
    return lone_mark or bool(re.search(r"^[({]\w|\w[)}]$", symbol) or VARIABLE.search(symbol))


def _is_a_tagged_word(team: Team, symbol: str, rule: Rule, symbols: set[str]) -> bool:
    """A misspelt symbol can make a small phrase look like a tag, so those are looked at twice."""
    siblings = len(team.whole.by_lhs[rule.lhs])
    if rule.lhs not in team.whole.tags or siblings == 1:
        return False
    return siblings > 4 or not symbol[0].isupper() or not closest(symbol, symbols)


def unknown_words(team: Team) -> list[tuple[Problem, str | None]]:
    """Each problem comes with the symbol that was probably meant."""
    known = team.allowed_words or {
        *exercise_words(),
        *(word for sentence in team.sentences for word in sentence.words),
    }
    uses: dict[str, dict[Rule, None]] = defaultdict(dict)
    for grammar in dict.fromkeys([team.whole, team.s1]):
        strangers = grammar.words.keys() - known
        for rule in grammar.rules if strangers else ():
            for symbol in rule.rhs:
                if symbol in strangers:
                    uses[symbol][rule] = None
    live = team.whole.reachable() | team.s1.reachable()
    symbols = team.whole.nonterminals.keys() - team.backoff_symbols | {"S2"}
    found: list[tuple[Problem, str | None]] = []
    stray_words, arrowless = [], set()
    for symbol, (rule, *others) in uses.items():
        checkpoint()
        lacks_arrow = _looks_like_shorthand(symbol, rule)
        tagged = not lacks_arrow and _is_a_tagged_word(team, symbol, rule, symbols)
        if tagged and not team.allowed_words:
            continue
        may_be_word = team.allowed_words and not symbol.isupper()
        candidates = known if tagged else [*symbols, *(known if may_be_word else ())]
        guess = closest(symbol, candidates) if len(found) < _MOST_LISTED else None
        if symbol in team.whole.nonterminals:
            elsewhere = team.whole.by_lhs[symbol][0].file
            message = (
                f"{symbol} has rules only in {elsewhere}, which S1 cannot use. Copy them here."
            )
        elif lacks_arrow:
            rhs = shortened(" ".join(rule.rhs))
            rhs = f"{{{rhs}}}" if "|" in rhs and "{" not in rhs else rhs
            message = f"Without an arrow, {symbol} counts as a word. Write: 1 {rule.lhs} -> {rhs}"
            if rule.place in arrowless:
                continue
            arrowless.add(rule.place)
        elif invisible := [c for c in symbol if not c.isprintable()]:
            message = (
                f"{symbol} holds the invisible character U+{ord(invisible[0]):04X}. Retype it."
            )
        elif tagged:
            advice = f"Did you mean {guess}? If not, delete it." if guess else "Delete it."
            message = f"{symbol} is not an allowed word. {advice}"
        elif guess:
            message = f"{symbol} has no rules, so it counts as a word. Did you mean {guess}?"
        elif team.allowed_words or symbol in ("S1", "S2"):
            message = (
                f"{symbol} has no rules and is not an allowed word. Give it a rule: 1 {symbol} …"
            )
        else:
            continue
        if more := {each.place for each in others} - {rule.place}:
            message += f" It is also on {counted(len(more), 'other line')}."
        in_use = any(each.lhs in live and each.weight for each in (rule, *others))
        problem = rule.problem("unknown-word", "error" if in_use else "warning", message)
        problem = pointing_at(team, problem, symbol)
        if tagged:
            stray_words.append((symbol, problem))
        else:
            found.append((problem, guess))
    if len(stray_words) > _MOST_STRAY_WORDS:
        names = listed([word for word, _ in stray_words], 40)
        message = (
            f"{len(stray_words):,} words are not in {team.layout.word_file}: {names}. "
            "Delete their lines: the contest rejects them."
        )
        worst = min((problem for _, problem in stray_words), key=lambda p: p.severity != "error")
        stray_words = [("", replace(worst, message=message))]
    return found[:_MOST_LISTED] + [(problem, None) for _, problem in stray_words]


def unreachable(team: Team, meant: list[str]) -> list[Problem]:
    """`meant` holds symbols that would be in use but for a slip that is already reported."""
    whole = team.whole
    live = whole.reachable(whole.start, team.s1.start, *meant)
    # One instance of a line with variables may go unused, as long as another is used.
    live_lines = {rule.place for symbol in live for rule in whole.by_lhs.get(symbol, ())}
    unused = {
        symbol: whole.dependencies[symbol]
        for symbol, rules in whole.by_lhs.items()
        if symbol not in live and any(rule.place not in live_lines for rule in rules)
    }
    problems: list[Problem] = []
    explained: set[str] = set()
    idle_tags, reported = [], set()
    for members in reversed(components(unused)):
        rule = next(r for r in whole.by_lhs[members[-1]] if r.place not in live_lines)
        symbol = rule.lhs
        if symbol in explained or rule.place in reported:
            continue
        below = whole.reachable(symbol) & unused.keys() - explained
        explained |= below
        reported.add(rule.place)
        # A slip on the left side makes a symbol with a single rule.
        may_be_slip = len(whole.by_lhs[symbol]) == 1 and len(problems) < _MOST_LISTED
        advice = did_you_mean(symbol, live - team.backoff_symbols) if may_be_slip else ""
        if symbol in whole.tags and not advice:
            idle_tags.append(rule)
            continue
        also = f", nor {listed(sorted(below - {symbol}), 3)}" if len(below) > 1 else ""
        message = (
            f"Nothing leads from {whole.start} to {symbol}{also}, so these rules do nothing."
            f"{advice} Use {symbol} on the right side of a rule, or delete its rules."
        )
        problems.append(pointing_at(team, rule.problem("unreachable", "warning", message), symbol))
    if idle_tags:
        idle_tags.sort(key=lambda rule: (rule.file, rule.line))
        names = listed([rule.lhs for rule in idle_tags], 8)
        message = f"No rule uses {names}. To use a tag, put it on the right side of a rule."
        problems.append(idle_tags[0].problem("unreachable", "info", message))
    return problems[:_MOST_LISTED]


def hidden_words(team: Team) -> list[str]:
    """Words that nothing can produce, because each is also a left side."""
    spoken = team.allowed_words or {w for sentence in team.sentences for w in sentence.words}
    return [s for s in team.whole.by_lhs if s in spoken and s not in team.whole.words]


def name_clashes(team: Team) -> list[Problem]:
    whole = team.whole
    problems = []

    def report(symbol: str, severity: Severity, message: str, grammar: Grammar = whole) -> None:
        problem = grammar.by_lhs[symbol][0].problem("name-clash", severity, message)
        problems.append(pointing_at(team, problem, symbol))

    for word in hidden_words(team):
        cause = f"{word} is a word, but it is also a left side here, so no sentence can contain it."
        report(word, "error", f"{cause} Give the symbol another name.")
    if selves := [each[0] for each in whole.sources if whole.tags_itself(each)]:
        report(
            selves[0],
            "warning",
            f"A tag has the same name as its word: {' '.join(selves)}  Course graders read such a "
            "rule as a loop. Rename the tag, or hand in an export, which renames it.",
        )
    if tags := [tag for tag in differently_defined(team) if tag in team.s1.reachable()]:
        report(
            tags[0],
            "warning",
            f"S1's files and S2's files define {listed(tags, 8)} differently. The whole grammar "
            "pools both, so cross-entropy uses other words and weights than your samples do. "
            "Train S2 (in the palette, or cgw backoff): that gives it symbols of its own.",
            team.s1,
        )
    return problems


def differently_defined(team: Team) -> list[str]:
    """S1's symbols whose rules differ in the whole grammar, as the five-file layout allows."""
    if not team.layout.s1_files:
        return []
    own, pooled = pcfg_of(team.s1).probability, pcfg_of(team.whole).probability
    return list(
        dict.fromkeys(
            production[0]
            for production, probability in pooled.items()
            if production[0] in team.s1.by_lhs
            and not math.isclose(probability, own.get(production, 0.0), rel_tol=1e-12)
        )
    )
