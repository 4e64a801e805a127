"""Slow and obvious methods, which share no code with the engine."""

from collections import Counter, defaultdict
from itertools import product

import nltk

STRINGS = [words for length in range(4) for words in product("ab", repeat=length)]


def nltk_parses(grammar, words):
    symbols = {name: nltk.Nonterminal(name) for name in grammar.nonterminals}
    rules = [
        nltk.Production(symbols[r.lhs], [*map(symbols.get, r.rhs, r.rhs)]) for r in grammar.rules
    ]
    parser = nltk.ChartParser(nltk.CFG(symbols[grammar.start], rules))
    return next(parser.parse(list(words)), None) is not None


def probabilities(grammar):
    totals, merged = Counter(), Counter()
    for lhs, rhs, weight, *_ in grammar.rules:
        totals[lhs] += weight
        merged[lhs, rhs] += weight
    return {rule: weight / totals[rule[0]] for rule, weight in merged.items() if weight}


def language(rules, combine=sum, longest=3):
    """Each short string's total (or best) probability from START."""
    return _yields(rules, combine, lambda words: len(words) <= longest)["START"]


def sentence_probability(rules, start, words, combine=sum):
    parts = {words[low:high] for high in range(len(words) + 1) for low in range(high + 1)}
    return _yields(rules, combine, parts.__contains__)[start].get(words, 0)


def _yields(rules, combine, is_wanted):
    """The wanted strings of each symbol, with their probabilities, by trees of growing height."""
    known = {lhs: {} for lhs, _ in rules}
    for _ in range(2000):
        ways = {lhs: defaultdict(list) for lhs in known}
        for (lhs, rhs), probability in rules.items():
            strings = {(): probability}
            for symbol in rhs:
                longer = defaultdict(list)
                for (head, p), (tail, q) in product(
                    strings.items(), known.get(symbol, {(symbol,): 1}).items()
                ):
                    if is_wanted(head + tail):
                        longer[head + tail].append(p * q)
                strings = {words: combine(parts) for words, parts in longer.items()}
            for words, p in strings.items():
                ways[lhs][words].append(p)
        taller = {lhs: {w: combine(parts) for w, parts in own.items()} for lhs, own in ways.items()}
        if all(
            abs(p - known[lhs].get(w, 0)) <= 1e-14 * abs(p)
            for lhs in taller
            for w, p in taller[lhs].items()
        ):
            return taller
        known = taller
    raise AssertionError("The reference did not converge.")


def derivations(rules, words, least):
    """Every leftmost derivation of the words with at least this probability."""
    left_sides, found = {lhs for lhs, _ in rules}, []
    pending = [(("START",), 0, 1.0, ())]
    while pending:
        form, at, probability, used = pending.pop()
        if not form:
            found += [(probability, used)] if at == len(words) else []
        elif form[0] not in left_sides:
            if words[at : at + 1] == form[:1]:
                pending.append((form[1:], at + 1, probability, used))
        elif sum(symbol not in left_sides for symbol in form) <= len(words) - at:
            pending += [
                (rhs + form[1:], at, probability * p, (*used, (lhs, rhs)))
                for (lhs, rhs), p in rules.items()
                if lhs == form[0] and probability * p >= least
            ]
    return sorted(found, reverse=True)


def expected_count(rules, rule, words):
    """d log p / d log weight, by a complex step, which is exact to rounding."""
    value = language(rules | {rule: rules[rule] * complex(1, 1e-20)})[words]
    return value.imag / 1e-20 / value.real


def textbook_cky(rules, words):
    """(begin, end, symbol) -> best probability and backpointer; and the inside probabilities."""
    best, inside = {}, defaultdict(float)
    for end, word in enumerate(words, 1):
        for (lhs, rhs), p in rules.items():
            if rhs == (word,):
                best[end - 1, end, lhs], inside[end - 1, end, lhs] = (p, [(end - 1, end, word)]), p
        for begin in range(end - 2, -1, -1):
            for split in range(begin + 1, end):
                for (lhs, rhs), p in rules.items():
                    left, right = (begin, split, rhs[0]), (split, end, rhs[-1])
                    if len(rhs) == 2 and left in best and right in best:
                        inside[begin, end, lhs] += p * inside[left] * inside[right]
                        score = p * best[left][0] * best[right][0]
                        if score > best.get((begin, end, lhs), (0,))[0]:
                            best[begin, end, lhs] = score, [left, right]
    return best, inside
