"""What one line of a grammar file comes to."""

from dataclasses import replace
from functools import lru_cache

from workbench.grammar.limits import MAX_EXPLAINED_WORDS
from workbench.grammar.model import Rule, show_production
from workbench.grammar.tree import Tree
from workbench.grammar.wording import counted
from workbench.team.folder import Team


def shares_of_line(team: Team, file: str, line: int) -> list[tuple[Rule, float]]:
    """Each rule of the line, with its probability among the rules of its left side."""
    grammar = team.s1 if file in (team.layout.s1_files or ()) else team.whole
    rules = grammar.by_line.get((file, line), [])
    totals = {lhs: sum(r.weight for r in grammar.by_lhs[lhs]) for lhs in {r.lhs for r in rules}}
    return [(rule, rule.weight / (totals[rule.lhs] or 1)) for rule in rules]


def describe_line(team: Team, file: str, line: int) -> str:
    shares = shares_of_line(team, file, line)
    if not shares:
        return ""
    lhs = shares[0][0].lhs
    chance = f"{100 * sum(share for rule, share in shares if rule.lhs == lhs):.3g}% of {lhs}"
    if len(shares) == 1:
        return f"This rule makes {chance}"
    examples = "; ".join(show_production(rule.production) for rule, _ in shares[:4])
    return f"{chance}. {counted(len(shares), 'rule')}: {examples}{'; …' if shares[4:] else ''}"


@lru_cache(maxsize=1)
def _dev_parses(team: Team) -> list[Tree]:
    from workbench.engine.parser import parser_of

    dev = [each.words for each in team.sentences if len(each.words) <= MAX_EXPLAINED_WORDS]
    return list(filter(None, map(parser_of(team.s1).best_parses(dev).tree, range(len(dev)))))


def sentences_needing(team: Team, file: str, line: int) -> int:
    """The dev sentences that S1 would miss without this line."""
    from workbench.engine.parser import parser_of

    own = {rule.production for rule in team.s1.by_line.get((file, line), ())}
    using = [t.words() for t in _dev_parses(team) if any(n.production in own for n in t.nodes())]
    if not using:
        return 0
    others = tuple(rule for rule in team.s1.rules if (rule.file, rule.line) != (file, line))
    if not any(rule.lhs == team.s1.start for rule in others):
        return len(using)
    return len(using) - sum(parser_of(replace(team.s1, rules=others)).parses(using))
