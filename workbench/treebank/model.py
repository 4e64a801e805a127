"""A tagger and a parser together, and the file that holds them."""

import io
import json
import os
import zipfile
import zlib
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import NamedTuple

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
    with path.open("rb") as stream:
        return stream.read(2) == b"PK"


def load_model(path: str | os.PathLike[str]) -> Model:
    """Read a file that `cgw train` or `Model.save` wrote."""
    data = read_bytes(Path(path).expanduser(), str(path), MAX_MODEL_BYTES)
    try:
        arrays = np.lib.npyio.NpzFile(io.BytesIO(data), allow_pickle=False)
        about = json.loads(arrays["about"].tobytes())
        if about["format"] > FORMAT:
            raise InputError(f"{path} is from a later cgw. Upgrade cgw, or train the model again.")
        rules = [tuple(map(_names, rule)) for rule in about["rules"]]
        own = Tagger(_names(about["tags"]))
        labels, leaves, roots = ([*map(_names, about[k])] for k in ("labels", "leaves", "roots"))
        parser = SpanParser(labels, rules, leaves, roots)
        for each in own, parser:  # The kernels trust these, and check no index.
            each.vector = vector = arrays[str(each)]
            fits = vector.dtype == np.float32 and vector.ndim == 1 and own.tags and parser.roots
            if not (
                fits and len(vector) > each.reserved + len(own.tags) and abs(vector).max() < 1e20
            ):
                raise ValueError
        return Model(own, parser, frozenset(_names(about["words"])))
    except (
        zipfile.BadZipFile,
        zlib.error,
        LookupError,
        ValueError,
        TypeError,
        EOFError,
        OSError,
        RuntimeError,
    ):
        raise InputError(
            f"{path} is damaged, or is not a model. To make one, run: cgw train TREES MODEL"
        ) from None


def _names(value: list[str]) -> tuple[str, ...]:
    return tuple(map(str.strip, value))  # Anything but text raises TypeError.
