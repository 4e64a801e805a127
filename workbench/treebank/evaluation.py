"""Parses against gold trees, by evalb's rules with COLLINS.prm."""

from collections import Counter
from collections.abc import Callable, Sequence
from functools import cached_property
from itertools import accumulate, zip_longest
from typing import Any, NamedTuple

from workbench.grammar.sentences import Words
from workbench.grammar.tree import PENN_BRACKETS, Tree
from workbench.render.text import table_lines
from workbench.support.errors import InputError
from workbench.support.progress import as_one_step
from workbench.support.wording import counted, listed, shortened
from workbench.treebank.annotation import plain
from workbench.treebank.reader import NO_PARSE, WRAPPERS, Entry, fault, read_entries, with_words

_DELETED = frozenset(["TOP", ",", ":", "``", "''", "."])
_BARE_TAGS = {"?": ".", "!": ".", ";": ":"}
"""A team's rule may hold a word with no tag. Any other such word is its own tag."""
_SAME_LABEL = {"PRT": "ADVP"}
_SHORT, _LABELS_SHOWN = 40, 5
_SHARES = {"precision": "Precision", "recall": "Recall", "f1": "F1"}
_SHARES |= {"exact": "Exact matches", "tagging": "Tagging"}
_COUNTS = {"sentences": "Sentences", "failed": "No parse", "left_out": "Left out"}
_ADVICE = "Parse the gold trees' own words, in order, and write failure where there is no parse."

Bracket = tuple[str, int, int]


class _Reading(NamedTuple):
    words: list[str]
    tags: list[str]
    kept: list[bool]
    """For each word, whether it is no punctuation. Brackets count only those words."""
    brackets: Counter[Bracket]

    @classmethod
    def of(cls, annotated: Tree) -> "_Reading":
        spans = (tree := plain(annotated)).spans()
        words = [word.translate(PENN_BRACKETS) for word in tree.words()]
        tagged = {begin: node.label for node, (begin, _) in spans.items() if node.is_preterminal}
        tags = [tagged.get(at, _BARE_TAGS.get(word, word)) for at, word in enumerate(words)]
        kept = [tag not in _DELETED for tag in tags]
        place = [0, *accumulate(kept)]
        brackets = Counter(
            (_SAME_LABEL.get(node.label, node.label), place[begin], place[end])
            for node, (begin, end) in spans.items()
            if place[begin] < place[end] and not node.is_preterminal
            if node.label not in (WRAPPERS if node is tree else _DELETED)
        )
        return cls(words, tags, kept, brackets)


class _Pair(NamedTuple):
    gold: _Reading
    parse: _Reading
    place: str

    @property
    def is_left_out(self) -> bool:
        """evalb cannot line up two trees that take different words for punctuation."""
        return bool(self.parse.words) and self.gold.kept != self.parse.kept


class LabelErrors(NamedTuple):
    """A label's brackets: in the gold trees, missed by the parses, and only in the parses."""

    label: str
    gold: int
    missed: int
    extra: int


class Evaluation:
    """Shares run from 0 to 1. A sentence with no parse misses all its brackets and tags."""

    def __init__(self, pairs: list[_Pair]) -> None:
        self._pairs, scored = pairs, [pair for pair in pairs if not pair.is_left_out]
        self.sentences, self.left_out = len(pairs), len(pairs) - len(scored)
        self.failed = sum(not pair.parse.words for pair in pairs)
        wanted, found, right = Counter[str](), Counter[str](), Counter[str]()
        for gold, parse, _ in scored:
            sides = gold.brackets, parse.brackets, gold.brackets & parse.brackets
            for tally, brackets in zip((wanted, found, right), sides, strict=True):
                tally.update(label for label, _, _ in brackets.elements())
        self.precision = right.total() / max(1, found.total())
        self.recall = right.total() / max(1, wanted.total())
        self.f1 = 2 * right.total() / max(1, found.total() + wanted.total())
        exact = [bool(p.parse.words) and p.gold.brackets == p.parse.brackets for p in scored]
        self.exact = sum(exact) / max(1, len(exact))
        tags = [a == b for pair in pairs for a, b in zip_longest(pair.gold.tags, pair.parse.tags)]
        self.tagging = sum(tags) / max(1, len(tags))
        self.labels = [
            LabelErrors(name, wanted[name], wanted[name] - right[name], found[name] - right[name])
            for name, _ in (wanted + found - right - right).most_common()
        ]
        """Those that were ever wrong, the most often wrong first."""

    @cached_property
    def up_to_40(self) -> "Evaluation":
        return Evaluation([pair for pair in self._pairs if len(pair.gold.words) <= _SHORT])

    def as_json(self) -> dict[str, Any]:
        own, short = ({k: getattr(e, k) for k in _SHARES | _COUNTS} for e in (self, self.up_to_40))
        return own | {"up_to_40": short, "labels": [each._asdict() for each in self.labels]}

    def __repr__(self) -> str:
        parts = [self, self.up_to_40][: 1 + (0 < self.up_to_40.sentences < self.sentences)]
        rows = [[_COUNTS[k], *(f"{getattr(e, k):,}" for e in parts)] for k in _COUNTS]
        rows += [[_SHARES[k], *(f"{getattr(e, k):.2%}" for e in parts)] for k in _SHARES]
        lines = table_lines(["", ">All", f">Up to {_SHORT} words"][: 1 + len(parts)], rows)
        if wrong := [[*map(str, each)] for each in self.labels[:_LABELS_SHOWN]]:
            lines += ["", *table_lines(["Most often wrong", ">Gold", ">Missed", ">Extra"], wrong)]
        if places := [pair.place for pair in self._pairs if pair.is_left_out]:
            cause = "the parse and the gold tree take different words for punctuation"
            lines += ["", f"Left out, as evalb does, because {cause}: {listed(places)}"]
        return "\n".join(lines)


def evaluate_parser(parse: Callable[[Words], Tree | None], gold: Sequence[Entry]) -> Evaluation:
    pairs = []
    sentences = [entry.tagged()[0] for entry in gold]
    for done, (tree, file, line) in enumerate(gold):
        try:
            with as_one_step("Parsing sentences", done, len(gold)):
                parsed = parse(sentences[done]) or NO_PARSE
        except InputError as error:
            raise fault(file, line, str(error)) from None
        pairs.append(_Pair(_Reading.of(tree), _Reading.of(parsed), f"{file}:{line}"))
    return Evaluation(pairs)


def evaluate_trees(file: str, text: str, gold: Sequence[Entry]) -> Evaluation:
    """`text` has a parse, or `failure`, for each gold tree."""
    parses, pairs = read_entries(file, text), []
    if len(parses) != len(gold) == text.removesuffix("\n").count("\n") + 1:
        # A sentence a line, as evalb reads: an empty line failed, and several trees are fragments.
        lines: list[list[Tree]] = [[] for _ in gold]
        for tree, _, line in with_words(parses):
            lines[line - 1].append(tree)
        parses = [Entry(Tree("TOP", tuple(own)), file, n) for n, own in enumerate(lines, 1)]
    for parse, right in zip(parses, gold, strict=False):
        right.tagged()  # Without tags, a phrase of one word would pass for one.
        pair = _Pair(_Reading.of(right.tree), _Reading.of(parse.tree), f"{file}:{parse.line}")
        if pair.parse.words and pair.parse.words != pair.gold.words:
            raise fault(file, parse.line, _disagreement(pair, right))
        pairs.append(pair)
    if len(parses) != len(gold):
        _, longer, line = [*parses[len(gold) :], *gold[len(parses) :]][0]
        sizes = f"{counted(len(parses), 'parse')} for {counted(len(gold), 'gold tree')}"
        raise fault(longer, line, f"This tree has no partner: there are {sizes}. {_ADVICE}")
    return Evaluation(pairs)


def _disagreement(pair: _Pair, gold: Entry) -> str:
    both = enumerate(zip_longest(pair.parse.words, pair.gold.words), 1)
    place, differing = next(each for each in both if each[1][0] != each[1][1])
    ours, theirs = (f'"{shortened(word)}"' if word else "missing" for word in differing)
    return f"Word {place} is {ours} here, but {theirs} in {gold.file}:{gold.line}. {_ADVICE}"
