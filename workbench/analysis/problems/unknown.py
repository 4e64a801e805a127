"""Symbols that have no rules, and so silently count as words."""

import re
from collections import defaultdict
from dataclasses import replace

from workbench.analysis.problems.places import MOST_LISTED, pointing_at
from workbench.engine.work import checkpoint
from workbench.grammar.model import Rule
from workbench.grammar.parameters import VARIABLE
from workbench.grammar.problem import Problem
from workbench.grammar.wording import closest, counted, listed, shortened
from workbench.team.backoff import BACKOFF_SYMBOL
from workbench.team.folder import Team
from workbench.team.shipped import exercise_words

_MOST_STRAY_WORDS = 5
"""Past this many, words outside the list are one cause: the vocabulary is for another list."""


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
    symbols = team.whole.nonterminals.keys() - team.backoff_symbols | {BACKOFF_SYMBOL}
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
        guess = closest(symbol, candidates) if len(found) < MOST_LISTED else None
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
        elif team.allowed_words or symbol in ("S1", BACKOFF_SYMBOL):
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
    return found[:MOST_LISTED] + [(problem, None) for _, problem in stray_words]
