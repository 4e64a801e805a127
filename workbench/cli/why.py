import shutil

from workbench.cli.advice import Pick, Sentence, Take, take
from workbench.cli.common import AsJson, Folder, load_from, print_json, say, typed_sentence, working


def why(
    folder: Folder, sentence: Sentence, write: Take = False, pick: Pick = 1, as_json: AsJson = False
) -> None:
    """Explain why S1 misses a sentence, and suggest what to add."""
    grammar = load_from(folder)
    words = typed_sentence(grammar, sentence).words
    with working():
        found = grammar.explain(words, pick if write and not as_json else max(pick, 3))
    if as_json:
        print_json(found.as_json())
    else:
        say(*found.lines(shutil.get_terminal_size().columns))
    if write:
        take(found.hints, pick, "hint")
