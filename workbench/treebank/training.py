"""Trains a model: the tagger, and then the parser on tags as the tagger would give them."""

from collections.abc import Callable, Sequence

from workbench.support.limits import MAX_MODEL_WORDS
from workbench.support.progress import as_one_step
from workbench.treebank import tagger
from workbench.treebank.annotation import plain
from workbench.treebank.evaluation import evaluate_parser
from workbench.treebank.linear import FeatureFunction
from workbench.treebank.model import Model, Pass
from workbench.treebank.reader import Entry, Tagged, fault
from workbench.treebank.span_parser import SpanParser, parts_of
from workbench.treebank.tagger import Tagger

_FOLDS = 4
_LONGEST_LEARNED = 60
"""Time grows with the cube of the length, and longer sentences teach the parser little more."""


def _tagged_by_others(
    sentences: list[Tagged], tags: Sequence[str], seed: int | None
) -> list[Tagged]:
    """Each by a tagger that has not seen it, so that the parser learns how far to trust tags."""
    found, size = list[Tagged](), len(sentences)
    for fold in range(_FOLDS):
        begin, end, other = fold * size // _FOLDS, (fold + 1) * size // _FOLDS, Tagger(tags)
        with as_one_step("Tagging the training sentences", fold, _FOLDS):
            list(other.learn(sentences[:begin] + sentences[end:], tagger.PASSES // 3, seed))
        found += [(words, tuple(other.tag(words))) for words, _ in sentences[begin:end]]
    return found


def train_model(
    entries: Sequence[Entry],
    function: FeatureFunction | None,
    passes: int,
    seed: int | None,
    dev: Sequence[Entry],
    report: Callable[[Pass], object],
) -> Model:
    entries = [entry._replace(tree=plain(entry.tree)) for entry in entries]
    sentences, dev_tags = ([entry.tagged() for entry in each] for each in (entries, dev))
    longest = min(MAX_MODEL_WORDS, max(_LONGEST_LEARNED, min(len(w) for w, _ in sentences)))
    if not (short := [n for n, (words, _) in enumerate(sentences) if len(words) <= longest]):
        raise fault(*entries[0][1:], f"Every tree passes a model's limit of {longest} words.")
    trees = [parts_of(entries[number].tree) for number in short]
    punctuated = frozenset(w for words, _ in sentences for w in words if not w.isalnum())
    model = Model(Tagger.of(sentences), SpanParser.of(trees, function), punctuated)
    for number, corrected in enumerate(model.tagger.learn(sentences, tagger.PASSES, seed), 1):
        score = model.tagger.accuracy(dev_tags) if dev else None
        report(Pass("tagger", number, corrected, len(sentences), score))
    if not function:
        sentences = _tagged_by_others(sentences, model.tagger.tags, seed)
    learning = model.parser.learn(trees, [sentences[number] for number in short], passes, seed)
    for number, corrected in enumerate(learning, 1):
        score = evaluate_parser(model.parse, dev).f1 if dev else None
        report(Pass("parser", number, corrected, len(trees), score))
    return model
