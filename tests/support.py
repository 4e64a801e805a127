"""Builders that the tests share."""

from pathlib import Path

from hypothesis import strategies

from workbench.grammar.model import Grammar, Rule
from workbench.team.folder import Team
from workbench.team.layout import Layout

SHARED = Path(__file__).parents[2] / "shared"
TEAMS = [
    *("edinburgh-a", "edinburgh-big", "michigan-a", "mit-a", "mit-b", "mit-starter"),
    *("sfu-starter", "stanford-a", "stanford-b", "stanford-c", "tabbed-a", "tabbed-b"),
]


def team_of(rules, sentences="", words=None, root=Path("absent"), **other_files):
    """A folder in memory. A semicolon and a space separate lines."""
    texts = {"S1.gr": rules} | {f"{name}.gr": text for name, text in other_files.items()}
    layout = Layout(root, tuple(texts), sentence_file="dev.sen", word_file=words and "words")
    texts |= {"dev.sen": sentences, "words": words or ""}
    return Team(layout, {name: text.replace("; ", "\n") for name, text in texts.items()})


def grammar_of(rules):
    team = team_of(rules)
    team.require_readable()
    return team.whole


def said(text):
    return tuple(text.split())


def add_rules(folder, *lines, file="S1.gr"):
    with (folder / file).open("a") as stream:
        stream.writelines(line + "\n" for line in lines)


@strategies.composite
def small_grammars(draw):
    """With empty rules, cycles and duplicates. Every symbol has a heavy word, so sums converge."""
    symbols = strategies.sampled_from(["START", "A", "B", "a", "b"])
    rule = strategies.builds(
        Rule,
        strategies.sampled_from(["START", "A", "B"]),
        strategies.lists(symbols, max_size=4).map(tuple),
        strategies.sampled_from([0.0, 0.5, 1.0, 2.0]),
    )
    rules = draw(strategies.lists(rule, min_size=2, max_size=7))
    words = [Rule("START", ("a",), 2.0), Rule("A", ("a",), 3.0), Rule("B", ("b",), 3.0)]
    numbered = enumerate([*rules, *words], 1)
    return Grammar(tuple(r._replace(file="S1.gr", line=n) for n, r in numbered), "START")
