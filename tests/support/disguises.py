"""What a team might do to a grammar that is not its own."""

import random

from workbench.engine.pcfg import pcfg_of
from workbench.grammar.model import Rule
from workbench.team import shipped
from workbench.team.folder import team_of_texts


def shipped_s1(name):
    return team_of_texts(shipped.grammar_texts(name)).s1


def trimmed(grammar, share):
    """Less its lightest phrase lines. Each symbol keeps its heaviest."""
    chance, rules = pcfg_of(grammar).probability, grammar.by_lhs
    kept = {max(own, key=lambda rule: chance[rule.production])[3:] for own in rules.values()}
    lines = {
        place: sum(chance[rule.production] for rule in own) / len({rule.lhs for rule in own})
        for place, own in grammar.by_line.items()
        if own[0].lhs not in grammar.tags and place not in kept
    }
    dropped = set(sorted(lines, key=lines.get)[: round(share * len(lines))])
    return type(grammar)(tuple(r for r in grammar.rules if r[3:] not in dropped), grammar.start)


def disguised(grammar, seed=0, extra=()):
    """A folder's files: new names, order and weights, with heavy sentences if asked for."""
    dice, symbols = random.Random(seed), [*grammar.nonterminals]
    names = {old: f"X{n}" for n, old in enumerate(dice.sample(symbols, len(symbols)))}
    names[grammar.start] = "S1"
    rules = [
        Rule(
            names[rule.lhs],
            tuple(s if grammar.tags_itself(rule.production) else names.get(s, s) for s in rule.rhs),
            rule.weight * dice.uniform(0.5, 2),
        )
        for rule in dice.sample(grammar.rules, len(grammar.rules))
    ]
    rules += [Rule("S1", tuple(text.split()), 1e6) for text in extra]
    lines = (f"{rule.weight:.6g} {rule.lhs} {' '.join(rule.rhs)}\n" for rule in rules)
    backoff = "1 S2 W S2\n1 S2 W\n" + "".join(f"1 W {w}\n" for w in shipped.exercise_words())
    return {"S1.gr": "99 START S1\n1 START S2\n" + "".join(lines), "S2.gr": backoff}
