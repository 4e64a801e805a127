"""Training parsers and taggers on trees, and measuring them."""

import os
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from pathlib import Path
from typing import Any

from workbench.api.grammar import Grammar, load, require_at_least
from workbench.api.parses import best_parses
from workbench.grammar.sentences import Words
from workbench.grammar.tree import PENN_BRACKETS, Tree
from workbench.support.errors import InputError
from workbench.support.files import normalised, read_text
from workbench.team.folder import Team
from workbench.treebank import reader, tagger
from workbench.treebank.evaluation import Evaluation, evaluate_parser, evaluate_trees
from workbench.treebank.induction import induced, team_of
from workbench.treebank.linear import FeatureFunction
from workbench.treebank.model import Model, Pass, is_model_file, load_model
from workbench.treebank.span_parser import PASSES
from workbench.treebank.training import train_model

Trees = str | os.PathLike[str] | Tree | Iterable[object]
"""A file or a folder, the trees' own text, or a list of trees: cgw's, NLTK's, or as text."""
_TEXT_NAME = "<text>"


def _path_or_text(trees: Trees) -> Path | str:
    if isinstance(trees, str) and reader.first_bracket(trees) and not os.path.lexists(trees):
        return normalised(trees)
    if isinstance(trees, str | os.PathLike):
        return Path(trees).expanduser()
    if not isinstance(trees, Iterable) and not isinstance(trees, Tree):
        raise InputError(
            f"A {type(trees).__name__} is no treebank. Give a path, or a list of trees."
        )
    listed = [trees] if hasattr(trees, "label") else trees
    return "\n".join(" ".join(t.split()) if isinstance(t, str) else _penn(t) for t in listed)


def _penn(node: Any) -> str:
    """Of cgw's tree, NLTK's, nested lists, or None for no parse."""
    if isinstance(node, Tree):
        return node.penn()
    if not isinstance(node, list | tuple):
        return "failure" if node is None else str(node).translate(PENN_BRACKETS)
    parts = [node.label(), *node] if hasattr(node, "label") else node
    return f"({' '.join(map(_penn, parts))})"


def _entries(trees: Trees) -> list[reader.Entry]:
    if isinstance(source := _path_or_text(trees), Path):
        if is_model_file(source) or any(source.glob("*.gr")):
            raise InputError(
                f"{source} is a parser or an archive, and trees are needed in its place. "
                "Give a text file of trees. To evaluate, name the parser first, then the trees."
            )
        return reader.read_treebank(source)
    return reader.with_words(reader.read_entries(_TEXT_NAME, source))


def read_trees(trees: Trees) -> list[Tree]:
    """Without outer brackets, function tags and traces."""
    return [entry.tree for entry in _entries(trees)]


def induce(
    trees: Trees, *, parents: bool = False, siblings: int | None = None, unsmoothed: bool = False
) -> Grammar:
    """The grammar that `cgw induce` writes."""
    require_at_least("siblings", siblings or 0, 0)
    texts = induced(read_trees(trees), parents=parents, siblings=siblings, unsmoothed=unsmoothed)
    return Grammar(team_of(texts), has_folder=False)


def train(
    trees: Trees,
    features: FeatureFunction | None = None,
    *,
    passes: int = PASSES,
    seed: int | None = 0,
    dev: Trees | None = None,
    report: Callable[[Pass], object] | None = print,
) -> Model:
    """A tagger and a parser. `features(words, rule, i, k, j)` replaces the parser's own."""
    require_at_least("passes", passes, 1)
    held_out = [] if dev is None else _entries(dev)
    return train_model(
        _entries(trees), features, passes, seed, held_out, report or (lambda _: None)
    )


def train_tagger(
    sentences: Trees | Iterable[Sequence[tuple[str, str]]],
    features: FeatureFunction | None = None,
    *,
    memm: bool = False,
    passes: int = tagger.PASSES,
    seed: int | None = 0,
) -> tagger.Tagger:
    """From trees, or lists of (word, tag). `features(words, i, previous, tag)` replaces cgw's."""
    require_at_least("passes", passes, 1)
    given: Any = sentences if isinstance(sentences, str | os.PathLike | Tree) else [*sentences]
    if isinstance(given, list) and given and type(given[0]) in (list, tuple):
        tagged = list(map(_unzipped, given))
    else:
        tagged = [entry.tagged() for entry in _entries(given)]
    found = tagger.Tagger.of(tagged, features, memm=memm)
    list(found.learn(tagged, passes, seed))
    return found


def _unzipped(pairs: Sequence[tuple[str, str]]) -> reader.Tagged:
    if not pairs or any(
        isinstance(pair, str) or [*map(type, pair)] != [str, str] for pair in pairs
    ):
        raise InputError('Give each sentence as a list of pairs: [("owls", "N"), ("hunt", "V")]')
    words, tags = zip(*pairs, strict=True)
    return words, tags


def evaluate(parser: Grammar | Model | Trees, gold: Trees) -> Evaluation:
    """`parser` is a grammar, a model, the path of either, or a parse for each gold tree."""
    if isinstance(parser, Model):
        return evaluate_parser(parser.parse, _entries(gold))
    if isinstance(parser, Grammar):
        parser.team.require_readable()
        return evaluate_parser(partial(_best_tree, parser.team), _entries(gold))
    if isinstance(source := _path_or_text(parser), str):
        return evaluate_trees(_TEXT_NAME, source, _entries(gold))
    if source.is_dir() or is_model_file(source):
        return evaluate(load(source) if source.is_dir() else load_model(source), gold)
    return evaluate_trees(str(source), read_text(source), _entries(gold))


def _best_tree(team: Team, words: Words) -> Tree | None:
    """What only the backoff parses has no parse worth scoring."""
    return next((p.tree for p in best_parses(team, team.s1, words, 1, None)), None)
