"""A tagger and a parser together, and the file that holds them."""

import io
import json
import os
from collections.abc import Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from workbench.grammar.sentences import Words, tokenize_open, words_of
from workbench.grammar.tree import Tree
from workbench.support.errors import InputError
from workbench.support.files import read_bytes, write_files
from workbench.support.limits import MAX_MODEL_BYTES
from workbench.support.wording import counted
from workbench.treebank.span_parser import SpanParser
from workbench.treebank.tagger import Tagger

FORMAT = 1


class Pass(NamedTuple):
    """How one pass over the training sentences went."""

    learner: str
    number: int
    corrected: int
    sentences: int
    dev: float | None
    """On held-out trees, the tagger's accuracy or the parser's F1."""

    def __str__(self) -> str:
        measure = "accuracy" if self.learner == "tagger" else "F1"
        done = f"corrected on {self.corrected:,} of {counted(self.sentences, 'sentence')}"
        held_out = "" if self.dev is None else f"; held-out {measure} {self.dev:.2%}"
        return f"{self.learner.title()}, pass {self.number}: {done}{held_out}"


class Model:
    """A tagger, and a parser that reads its tags."""

    def __init__(self, tagger: Tagger, parser: SpanParser, whole_words: frozenset[str]) -> None:
        self.tagger, self.parser, self._whole_words = tagger, parser, whole_words

    def words(self, sentence: str | Sequence[str]) -> Words:
        """How a sentence is read: `Mr. Lee left.` is `Mr. Lee left .`"""
        return words_of(sentence, partial(tokenize_open, vocabulary=self._whole_words))

    def parse(self, sentence: str | Sequence[str]) -> Tree | None:
        """None only if the training trees' rules can build no tree of that length."""
        words = self.words(sentence)
        return self.parser.parse(words, tuple(self.tagger.tag(words)))

    def save(self, path: str | os.PathLike[str]) -> None:
        if self.parser.function:
            raise InputError("A model's file holds no code, so your own features cannot be saved.")
        require_new(file := Path(path).expanduser())
        parser, data = self.parser, io.BytesIO()
        about = {"format": FORMAT, "tags": self.tagger.tags, "words": sorted(self._whole_words)}
        about |= {key: getattr(parser, key) for key in ("labels", "rules", "leaves", "roots")}
        text = np.frombuffer(json.dumps(about).encode(), np.uint8)
        np.savez_compressed(data, about=text, tagger=self.tagger.vector, parser=parser.vector)
        write_files({file: data.getvalue()})


def require_new(path: Path) -> None:
    if os.path.lexists(path):
        raise InputError(f"{path} exists already, and cgw never overwrites. Choose a new name.")
    if not (path.parent.is_dir() and os.access(path.parent, os.W_OK)):
        raise InputError(f"Cannot write a file in {path.parent}. Choose a folder that you have.")


def is_model_file(path: Path) -> bool:
    """By its first bytes, which are a zip's, so that a damaged one is still known for a model."""
    if not path.is_file():  # Looking into a pipe would use up its first bytes.
        return False
    with path.open("rb") as stream:
        return stream.read(2) == b"PK"


def load_model(path: str | os.PathLike[str]) -> Model:
    """Read a file that `cgw train` or `Model.save` wrote."""
    data = read_bytes(Path(path).expanduser(), str(path), MAX_MODEL_BYTES)
    try:
        arrays = np.lib.npyio.NpzFile(io.BytesIO(data), allow_pickle=False)
        about = json.loads(arrays["about"].tobytes())
        if about["format"] <= FORMAT:
            return _model_of(about, arrays)
    except Exception:  # Damage can show as nearly any error of zipfile's, NumPy's or json's.
        advice = "To make one, run: cgw train TREES MODEL"
        raise InputError(f"{path} is damaged, or is not a model. {advice}") from None
    raise InputError(f"{path} is from a later cgw. Upgrade cgw, or train the model again.")


def _model_of(about: dict[str, Any], arrays: Mapping[str, Any]) -> Model:
    labels, leaves, roots, tags, words = (
        _names(about[key]) for key in ("labels", "leaves", "roots", "tags", "words")
    )
    tagger, parser = Tagger(tags), SpanParser(labels, [*map(_names, about["rules"])], leaves, roots)
    for each in tagger, parser:
        each.vector = arrays[str(each)].astype(np.float32, copy=False).ravel()
        has_room = len(each.vector) > each.reserved + len(tags)  # The kernels check no index.
        if not (has_room and tags and labels and abs(each.vector).max() < 1e20):
            raise ValueError
    return Model(tagger, parser, frozenset(words))


def _names(value: list[str]) -> tuple[str, ...]:
    return tuple(map(str.strip, value))  # Anything but text raises TypeError.
