"""Symbols that have no rules, and so silently count as words.

Only a word list can make that certain. Without one, these are warnings, and few.
"""

import re
from collections import defaultdict
from dataclasses import replace

from workbench.analysis.problems.places import MOST_LISTED, pointing_at, respelling
from workbench.engine.work import checkpoint
from workbench.grammar.lines import RuleLine, fields, parse_line
from workbench.grammar.model import Rule
from workbench.grammar.parameters import VARIABLE
from workbench.grammar.problem import Mend, Problem
from workbench.grammar.wording import closest, counted, listed
from workbench.team.backoff import BACKOFF_SYMBOL, MAIN_SYMBOL
from workbench.team.folder import Team
from workbench.team.shipped import exercise_words

_MOST_FORMS = 6
_MOST_STRAY_WORDS = 5
"""Past this many, words outside the list are one cause: the vocabulary is for another list."""


def _with_an_arrow(team: Team, symbol: str, rule: Rule) -> str:
    """The line as it was probably meant, if the symbol looks like a piece of shorthand."""
    in_a_choice = symbol in ("|", "{", "}") and "|" in " ".join(rule.rhs) and len(rule.rhs) > 2
    if not (in_a_choice or re.search(r"^[({]\w|\w[)}]$", symbol) or VARIABLE.search(symbol)):
        return ""
    line = team.lines[rule.file][rule.line - 1]
    begin, end = fields(line)[2].start, fields(line)[-1].end
    rhs = line[begin:end]
    meant = f"{line[:begin]}-> {f'{{{rhs}}}' if '|' in rhs and '{' not in rhs else rhs}{line[end:]}"
    return meant if isinstance(parse_line(meant), RuleLine) else ""


def _is_a_tagged_word(team: Team, symbol: str, rule: Rule, symbols: set[str]) -> bool:
    """A misspelt symbol can make a small phrase look like a tag, so those are looked at twice."""
    siblings = len(team.whole.by_lhs[rule.lhs])
    if rule.lhs not in team.whole.tags or siblings == 1:
        return False
    return siblings > 4 or not symbol[0].isupper() or not closest(symbol, symbols)


def _reads_as_a_word(team: Team, symbol: str, rules: list[Rule], guess: str) -> bool:
    """For a folder with no word list: whether anything speaks against a slip for `guess`."""
    alone = any(rule.rhs == (symbol,) for rule in rules)
    if symbol.lower() == guess.lower():  # As in `1 BAKES bakes`.
        return any(rule.lhs == guess for rule in rules) or (alone and symbol.islower())
    lexical = [
        r for r in team.whole.by_lhs[rules[0].lhs] if team.whole.words_in(r.production) == r.rhs
    ]
    return symbol.islower() != guess.islower() or (alone and len(lexical) > 1)


def unknown_words(team: Team) -> list[tuple[Problem, str | None]]:
    """Each problem comes with the symbol that was probably meant."""
    spoken = {word for sentence in team.sentences for word in sentence.words}
    known = team.allowed_words or spoken.union(exercise_words())
    uses: dict[str, dict[Rule, None]] = defaultdict(dict)
    for grammar in dict.fromkeys([team.whole, team.s1]):
        strangers = grammar.words.keys() - known - (team.backoff.symbols & team.whole.by_lhs.keys())
        for rule in grammar.rules_using(strangers) if strangers else ():
            for symbol in filter(strangers.__contains__, rule.rhs):
                uses[symbol][rule] = None
    if not uses:
        return []
    live = team.whole.reachable() | team.s1.reachable()
    symbols = team.whole.nonterminals.keys() - team.backoff_symbols - {team.start} | {
        BACKOFF_SYMBOL
    }
    with_values = defaultdict(list)
    for name in filter(lambda name: "[" in name, team.s1.by_lhs):
        with_values[name.partition("[")[0]].append(name)
    found: list[tuple[Problem, str | None]] = []
    stray_words, arrowless = [], set()
    for symbol, (rule, *others) in uses.items():
        checkpoint()
        meant, certain = _with_an_arrow(team, symbol, rule), bool(team.allowed_words)
        tagged = not meant and _is_a_tagged_word(team, symbol, rule, symbols)
        if not team.allowed_words if tagged else len(found) == MOST_LISTED:
            continue
        may_be_word = team.allowed_words and not symbol.isupper()
        candidates = known if tagged else [*symbols, *(known if may_be_word else ())]
        guess = closest(symbol, candidates) if len(found) < MOST_LISTED else None
        if guess and not certain and _reads_as_a_word(team, symbol, [rule, *others], guess):
            guess = None
        forms = with_values.get(symbol, [])[:_MOST_FORMS]
        guess = None if forms else guess
        mend = respelling(team, [rule, *others], symbol, guess) if guess else None
        if symbol in team.whole.nonterminals:
            elsewhere, certain, mend = team.whole.by_lhs[symbol][0].file, True, None
            message = (
                f"{symbol} has rules only in {elsewhere}, which S1 cannot use. Copy them here."
            )
        elif meant:
            certain, mend = (
                certain or "?" in symbol,
                Mend("Add the arrow", ((rule.file, rule.line, (meant,)),)),
            )
            advice = "Write" if certain else "If you meant shorthand, write"
            rewritten = " ".join(meant.partition("#")[0].split())
            message = f"Without an arrow, {symbol} counts as a word. {advice}: {rewritten}"
            if rule.place in arrowless:
                continue
            arrowless.add(rule.place)
        elif forms and not tagged:
            message = f"{symbol} has no rules without a value. Write one of: {' '.join(forms)}"
        elif invisible := [c for c in symbol if not c.isprintable()]:
            message = (
                f"{symbol} holds the invisible character U+{ord(invisible[0]):04X}. Retype it."
            )
        elif tagged:
            advice = f"Did you mean {guess}? If not, delete it." if guess else "Delete it."
            message = f"{symbol} is not an allowed word. {advice}"
        elif symbol in (MAIN_SYMBOL, BACKOFF_SYMBOL) or (certain and not guess):
            certain, mend, guess = True, None, None
            message = (
                f"{symbol} has no rules and is not an allowed word. Give it a rule: 1 {symbol} …"
            )
        elif guess:
            message = f"{symbol} has no rules, so it counts as a word. Did you mean {guess}?"
        else:
            continue
        if more := {each.place for each in others} - {rule.place}:
            message += f" It is also on {counted(len(more), 'other line')}."
        in_use = any(each.lhs in live and each.weight for each in (rule, *others))
        problem = rule.problem(
            "unknown-word", "error" if in_use and certain else "warning", message, mend
        )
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
        stray_words = [("", replace(worst, message=message, mend=None))]
    return found + [(problem, None) for _, problem in stray_words]
