"""One name with two meanings."""

import math

from workbench.analysis.problems.places import pointing_at
from workbench.engine.pcfg import pcfg_of
from workbench.grammar.model import Grammar
from workbench.grammar.problem import Problem, Severity
from workbench.grammar.wording import listed
from workbench.team.folder import Team


def hidden_words(team: Team) -> list[str]:
    """Words that nothing can produce, because each is also a left side."""
    spoken = team.allowed_words or {w for sentence in team.sentences for w in sentence.words}
    return [s for s in team.whole.by_lhs if s in spoken and s not in team.whole.self_tags]


def name_clashes(team: Team) -> list[Problem]:
    whole = team.whole
    problems = []

    def report(symbol: str, severity: Severity, message: str, grammar: Grammar = whole) -> None:
        problem = grammar.by_lhs[symbol][0].problem("name-clash", severity, message)
        problems.append(pointing_at(team, problem, symbol))

    for word in hidden_words(team):
        cause = f"{word} is a word, but it is also a left side here, so no sentence can contain it."
        report(word, "error", f"{cause} Give the symbol another name.")
    if selves := list(whole.self_tags):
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
