"""Rules by which S1 would reach the backoff."""

from workbench.analysis.problems.places import MOST_LISTED, pointing_at
from workbench.grammar.problem import Mend, Problem
from workbench.team.backoff import BACKOFF_SYMBOL
from workbench.team.folder import Team


def backoff_leaks(team: Team) -> list[Problem]:
    if not (team.backoff.leaks or team.s1_backoff.leaks):
        return []
    live = team.s1.reachable() | team.whole.reachable(team.s1.start) & team.s1.by_lhs.keys()
    problems: dict[str, Problem] = {}
    for backoff in dict.fromkeys([team.s1_backoff, team.backoff]):
        leaks = {rule for rule in backoff.leaks if rule.weight and rule.lhs in live}
        for rule in sorted(leaks, key=lambda rule: (rule.file, rule.line))[:MOST_LISTED]:
            symbol = next(each for each in rule.rhs if each in backoff.symbols)
            what = "is the backoff" if symbol == BACKOFF_SYMBOL else "belongs to the backoff"
            message = (
                f"{symbol} {what}, which takes any string of words. S1 may not "
                "use it, so this rule "
                "adds nothing to your coverage, and it would spoil the grader's samples. Delete it."
            )
            whole_line = leaks.issuperset(team.whole.by_line.get((rule.file, rule.line), ()))
            commented = (rule.file, rule.line, (f"# {team.lines[rule.file][rule.line - 1]}",))
            mend = Mend("Turn it into a comment", (commented,)) if whole_line else None
            problem = rule.problem("backoff-leak", "error", message, mend)
            problems.setdefault(rule.place, pointing_at(team, problem, symbol))
    return list(problems.values())
