"""Strict Chomsky normal form, in one file, for the parser of a CKY homework."""

from pathlib import Path

from workbench.engine.work import checkpoint
from workbench.export.arrange import Arranger
from workbench.export.forms import normal_form
from workbench.export.readback import require_same
from workbench.export.refusals import require_exportable, require_usable_start
from workbench.export.report import source_lines
from workbench.export.texts import grammar_texts, sentence_and_word_texts, settings_texts
from workbench.grammar.model import Grammar
from workbench.grammar.wording import counted, listed
from workbench.team.files import create_folder, require_unused
from workbench.team.folder import Team, team_of_texts

_FILE = "grammar.gr"


def export_strict(team: Team, out: Path, start: str | None = None) -> list[str]:
    """Returns a report."""
    require_exportable(team)
    require_unused(out)
    start = start or team.start
    require_usable_start(team, start)
    checkpoint("Rewriting the rules")
    arranger = Arranger(team, "three")
    rewritten = normal_form(arranger.arranged(start), "strict", arranger.taken)
    live = rewritten.reachable()
    rules = (rule._replace(file=_FILE) for rule in rewritten.rules if rule.lhs in live)
    result = Grammar(tuple(sorted(rules, key=lambda rule: rule.lhs != start)), start)
    texts = grammar_texts(result, result, "plain", ())  # So the weights are probabilities.

    checkpoint("Reading the export back")
    read_back = Grammar(team_of_texts(texts).whole.rules, start)
    require_same(team, read_back, None, "First mend what cgw check lists.")
    texts |= sentence_and_word_texts(team) | settings_texts(start)
    create_folder(out, texts)
    mixed = (
        f"It also gives up the line between S1 and S2, whose rules {start} now holds side by side. "
        "Coverage and samples of this copy do not show S1, so do not hand it in for the contest."
    )
    return [
        f"Wrote {counted(len(result.rules), 'rule')} in strict form to {out}: {listed(texts)}.",
        f"Each is a probability and then A B C or A word. Sentences start from {start}.",
        "Read back and checked: the sum over each sentence's parses is the same.",
        "It gives up your trees: a chain such as NP → Proper → Arthur is one rule, and a long rule "
        "is several. Parses can merge, so the best one may be more probable than before.",
        *([mixed] if team.backoff.entries else []),
        *source_lines(team),
    ]
