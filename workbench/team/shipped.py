"""The grammars and sentences that come with cgw, and new folders made from them."""

from collections.abc import Collection
from functools import cache
from pathlib import Path

from workbench.grammar.model import Grammar
from workbench.grammar.problem import InputError
from workbench.grammar.reader import read_grammar
from workbench.team.files import create_folder, read_text
from workbench.team.layout import SENTENCE_FILES, WORD_FILES

_PACKAGE = Path(__file__).parent.parent
# A wheel carries the data inside the package; a checkout has it beside the package.
DATA = _PACKAGE / "shipped" if (_PACKAGE / "shipped").is_dir() else _PACKAGE.parent
CHECKLIST_FILES = ("grammatical.sen", "ungrammatical.sen")
"""A referee's example sentences."""


def dev_sentences() -> str:
    return read_text(DATA / "sample_sentences" / "dev.sen")


def grammar_texts(name: str) -> dict[str, str]:
    return {p.name: read_text(p) for p in sorted((DATA / "grammars" / name).glob("*.gr"))}


@cache
def exercise_words() -> tuple[str, ...]:
    rules = read_grammar(grammar_texts("starter")).rules["Vocab.gr"]
    return tuple(sorted(Grammar(rules, "START").words, key=lambda word: (word.lower(), word)))


def are_the_exercises(words: Collection[str]) -> bool:
    """Nearly all are the exercise's; or most are, as in the courses that add words to its list."""
    common = sum(word in words for word in exercise_words())
    return common > 0.9 * len(words) or (
        common > 0.5 * len(words) and common > 0.7 * len(exercise_words())
    )


def require_no_grammar(root: Path) -> None:
    if grammars := sorted(path.name for path in root.glob("*.gr")):
        raise InputError(
            f"{root} already holds {grammars[0]}, and cgw never overwrites. "
            f"Open it with: cgw {root}   or choose another folder."
        )


def git_settings(root: Path) -> dict[str, str]:
    """So that git joins two teammates' marks."""
    return {} if (root / ".gitattributes").exists() else {".gitattributes": "*.jsonl merge=union\n"}


def new_folder(root: Path, source: str = "starter") -> list[str]:
    """Write a team folder, and return the names of its new files."""
    require_no_grammar(root)
    present = {path.name for path in root.iterdir()} if root.is_dir() else set()
    texts = grammar_texts(source)
    # An instructor may have handed out sentences or a word list already.
    if present.isdisjoint(SENTENCE_FILES):
        texts["dev.sen"] = dev_sentences()
    if present.isdisjoint(WORD_FILES):
        texts["allowed_words.txt"] = "\n".join(exercise_words()) + "\n"
    create_folder(root, texts | git_settings(root))
    return list(texts)
