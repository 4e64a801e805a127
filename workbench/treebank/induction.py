"""A team folder estimated from a treebank."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from math import log2
from pathlib import Path

from workbench.analysis.scores import score_team
from workbench.grammar.model import Production
from workbench.grammar.tree import Tree
from workbench.grammar.writing import append_lines, format_rule, is_valid_symbol, name_for_word
from workbench.learn.backoff import repair_changes
from workbench.learn.proposal import Figure, Proposal
from workbench.learn.training import FOLDS
from workbench.support.progress import checkpoint
from workbench.support.wording import bits, counted, fresh_name
from workbench.team.backoff import BACKOFF_SYMBOL, MAIN_SYMBOL
from workbench.team.folder import Team
from workbench.team.layout import Layout

_RESERVED = frozenset(["START", MAIN_SYMBOL, BACKOFF_SYMBOL])
_DEV_SENTENCES = 50
_LONGEST_DEV_SENTENCE = 25
_STRENGTHS = (0.1, 0.3, 0.5, 1.0, 2.0)

Tagged = list[tuple[str, str]]


def _writable(symbol: str) -> str:
    """`#` would begin a comment, and an arrow would change the kind of line."""
    return symbol if is_valid_symbol(symbol, shorthand=False) else f"-{name_for_word(symbol)}-"


class _Names:
    """A label keeps its name unless that would turn a word into a symbol."""

    def __init__(self, trees: Sequence[Tree]) -> None:
        nodes = [node for tree in trees for node in tree.nodes()]
        labels, words = {n.label for n in nodes}, {w for tree in trees for w in tree.words()}
        clashing = set(_RESERVED)
        for node in nodes:
            for child in node.children:
                alone_under_own_name = node.production == (node.label, (node.label,))
                if isinstance(child, str) != alone_under_own_name:
                    name = child if isinstance(child, str) else child.label
                    clashing.update({name} & labels & words)
        self.word = {word: _writable(word) for word in words}
        self.word |= {word: f"-{word}-" for word in words & _RESERVED}
        self.taken = labels | words
        self.label = {
            label: fresh_name(f"{name_for_word(label)}Tag", self.taken)
            if label in clashing
            else _writable(label)
            for label in labels
        }

    def production(self, node: Tree) -> Production:
        rhs = (self.word[c] if isinstance(c, str) else self.label[c.label] for c in node.children)
        return self.label[node.label], tuple(rhs)


class _Lexicon:
    """A tag gives any word a weight in proportion to its words seen once, as in Good-Turing."""

    def __init__(self, tagged: Tagged, strength: float) -> None:
        self._counts, self._totals = Counter(tagged), Counter(tag for tag, _ in tagged)
        once = Counter(tag for (tag, _), count in self._counts.items() if count == 1)
        self.spare = {tag: strength * (once[tag] + 0.1) for tag in self._totals}

    def bits(self, tagged: Tagged, vocabulary: int) -> float:
        total = 0.0
        for tag, word in tagged:
            spare = self.spare.get(tag, 1.0)
            total -= log2(
                (self._counts[tag, word] + spare / vocabulary) / (self._totals[tag] + spare)
            )
        return total


def _smooth(by_tree: list[Tagged], vocabulary: int) -> tuple[_Lexicon, str]:
    folds = [[pair for tree in by_tree[fold::FOLDS] for pair in tree] for fold in range(FOLDS)]
    held_out: dict[float, float] = defaultdict(float)
    for done, fold in enumerate(folds):
        checkpoint("Smoothing the vocabulary", done, FOLDS)
        rest = [pair for other in folds if other is not fold for pair in other]
        for strength in _STRENGTHS:
            held_out[strength] += _Lexicon(rest, strength).bits(fold, vocabulary)
    strength = min(held_out, key=held_out.__getitem__)
    tagged = [pair for fold in folds for pair in fold]
    lexicon, size = _Lexicon(tagged, strength), max(1, len(tagged))
    note = (
        f"A word costs {bits(lexicon.bits(tagged, vocabulary) / size)} bits given its tag in the "
        f"training trees, and {bits(held_out[strength] / size)} in held-out trees."
    )
    return lexicon, note


def propose_induction(trees: Sequence[Tree], out: Path, *, smooth: bool = True) -> Proposal:
    """The changes are the files of a new folder."""
    names = _Names(trees)
    words = sorted(set(names.word.values()))
    phrases: Counter[Production] = Counter(("S1", (names.label[tree.label],)) for tree in trees)
    by_tree: list[Tagged] = []
    for done, tree in enumerate(trees):
        checkpoint("Counting rules", done, len(trees))
        by_tree.append([])
        for node in tree.nodes():
            lhs, rhs = names.production(node)
            if len(rhs) == 1 and isinstance(node.children[0], str):
                by_tree[-1].append((lhs, rhs[0]))
            else:
                phrases[lhs, rhs] += 1
    vocabulary: dict[Production, float] = {
        (tag, (word,)): count
        for (tag, word), count in Counter(p for t in by_tree for p in t).items()
    }
    notes = [f"{counted(len(trees), 'tree')} gave {len(phrases) + len(vocabulary):,} rules."]
    if smooth:
        lexicon, note = _smooth(by_tree, len(words))
        any_word = fresh_name("AnyWord", names.taken)
        vocabulary |= {(tag, (any_word,)): spare for tag, spare in lexicon.spare.items()}
        # A word that is also its own tag can be reached only through that tag.
        vocabulary |= {(any_word, (w,)): 1 for w in words if w not in names.label.values()}
        notes.append(note)

    def lines(weights: Mapping[Production, float]) -> list[str]:
        order = sorted(weights, key=lambda each: (each[0] != "S1", each[0], -weights[each], each))
        return [format_rule(weights[each], each) for each in order]

    sentences = [[names.word[word] for word in tree.words()] for tree in trees]
    longest = max(_LONGEST_DEV_SENTENCE, min(map(len, sentences)))
    short = [" ".join(each) for each in sentences if len(each) <= longest]
    texts = {
        "S1.gr": append_lines(
            "# Each weight is a count from the trees.\n1\tSTART\tS1\n", lines(phrases)
        ),
        "Vocab.gr": append_lines("", lines(vocabulary)),
        "dev.sen": append_lines("", list(dict.fromkeys(short))[:_DEV_SENTENCES]),
        "allowed_words.txt": append_lines("", words),
    }
    team = Team(
        Layout(out, ("S1.gr", "Vocab.gr"), None, None, "dev.sen", "allowed_words.txt"), texts
    )
    texts |= repair_changes(team)
    scores = score_team(team.edited(texts))
    notes.append(
        f"S1 parses {scores.covered} of the {len(scores.sentences)} sentences in dev.sen, which "
        f"come from the trees, at {Figure.of(scores)} bits/word."
    )
    return Proposal(f"Write a grammar from the trees into {out}", texts, notes)
