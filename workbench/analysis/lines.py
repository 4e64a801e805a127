"""What one line of a grammar file comes to."""

from workbench.grammar.model import Rule, show_production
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
