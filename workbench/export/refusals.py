"""What must be settled in a folder before it is exported."""

from workbench.analysis.problems.termination import require_finishing
from workbench.export.graders import Grader
from workbench.grammar.model import Rule, show_production
from workbench.grammar.problem import BrokenFiles, InputError, Problem
from workbench.grammar.wording import shortened
from workbench.team.backoff import BACKOFF_SYMBOL, MAIN_SYMBOL
from workbench.team.folder import Team

REFUSED = "Nothing was exported"


def require_exportable(team: Team) -> None:
    team.require_readable()
    if problems := [*map(_backup_problem, team.layout.backups), *_leak_problems(team)]:
        raise BrokenFiles(problems)


def require_usable_start(team: Team, start: str) -> None:
    if start != team.start and (
        not start.isidentifier() or start in {*team.whole.words, MAIN_SYMBOL, BACKOFF_SYMBOL}
    ):
        raise InputError(f"{start} cannot be the start symbol. Choose one such as START or TOP.")


def require_fit_for(team: Team, grader: Grader) -> None:
    """A symbol can be renamed to suit a grader, but a word cannot."""
    require_finishing(team.s1, team.s1.start)
    problems: dict[str, Problem] = {}
    for grammar in (team.whole, team.s1):
        unfit = {w for w in grammar.words if w == grader.start or not grader.can_spell(w)}
        for rule in grammar.rules:
            for word in grammar.words_in(rule.production) if rule.weight else ():
                if word in unfit:
                    problems.setdefault(word, _word_problem(rule, word, grader))
    if problems:
        raise BrokenFiles(problems.values())


def _backup_problem(name: str) -> Problem:
    message = (
        f"{REFUSED}, because this file is named like a backup and its rules would be handed in. "
        "If it is a backup, rename it to end in .bak (in the app, press m on it in Problems). "
        "If you want its rules, give it another name."
    )
    return Problem(name, 0, "stray-file", "error", message)


def _leak_problems(team: Team) -> list[Problem]:
    """One a line. A rule that no sample can use does no harm."""
    leaks = dict.fromkeys(
        team.s1_backoff.leaks + team.backoff.leaks,
        f"Delete the rule: only {team.start} may lead to the backoff.",
    )
    if any(rule.weight for rule in team.backoff.entries):
        advice = f"{team.start} leads there, so use another symbol here, such as {MAIN_SYMBOL}."
        leaks |= {rule: advice for rule in team.s1.rules if team.start in rule.rhs}
    live = team.s1.reachable()
    problems = {
        rule.place: rule.problem(
            "backoff-leak",
            "error",
            f"{REFUSED}, because {shortened(show_production(rule.production))} leads from S1 "
            f"into the backoff, so the grader's samples would hold random strings of words. "
            f"{advice}",
        )
        for rule, advice in leaks.items()
        if rule.weight and rule.lhs in live
    }
    return list(problems.values())


def _word_problem(rule: Rule, word: str, grader: Grader) -> Problem:
    meaning = "its start symbol" if word == grader.start else "shorthand"
    message = (
        f"{REFUSED}, because {word} is a word here, and {grader.program} can only read it as "
        f"{meaning}. Take it out of this rule, and out of any other."
    )
    return rule.problem("unknown-word", "error", message)
