"""How well a grammar does on judged sentences.

    python -m benchmarks.quality FOLDER JUDGED [--third]

JUDGED holds grammatical.sen, ungrammatical.sen and pairs.tsv (phenomenon, good, bad). With
--third, only every third line is used: the part that grammars/english was not developed on.
"""

import sys
from pathlib import Path

from workbench.analysis.scores import score_team
from workbench.engine.parser import parser_of
from workbench.grammar.sentences import Sentence
from workbench.support.files import read_text
from workbench.team.folder import load_team


def main() -> None:
    team, judged = load_team(Path(sys.argv[1])), Path(sys.argv[2])
    part = slice(2, None, 3) if "--third" in sys.argv else slice(None)
    good, bad, pairs = (
        read_text(judged / name).splitlines()[part]
        for name in ("grammatical.sen", "ungrammatical.sen", "pairs.tsv")
    )

    def accepts(sentence: str) -> bool:
        return parser_of(team.s1).score(tuple(sentence.split())).parses

    def report(what: str, outcomes: list[bool]) -> None:
        print(f"{what}: {sum(outcomes)} of {len(outcomes)}, {sum(outcomes) / len(outcomes):.1%}")

    report("Dev sentences", [accepts(sentence.text) for sentence in team.sentences])
    report("Grammatical sentences parsed", [*map(accepts, good)])
    report("Ungrammatical sentences accepted", [*map(accepts, bad)])
    report(
        "Minimal pairs",
        [accepts(a) and not accepts(b) for _, a, b in (p.split("\t") for p in pairs)],
    )
    scores = score_team(team, [Sentence(tuple(sentence.split())) for sentence in good])
    print(f"Cross-entropy: {scores.cross_entropy:.3f} bits/word")


if __name__ == "__main__":
    main()
