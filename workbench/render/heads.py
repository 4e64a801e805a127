"""Each phrase's head, and from those the word that each word depends on.

As in Collins's head rules, a phrase takes the first child of the category that it prefers. Rules
are often flat, as `VP → Verb to NP` is, so the phrases hidden in a rule are bracketed first.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from workbench.grammar.model import Grammar, Production, is_punctuation
from workbench.grammar.notation import ARROWS
from workbench.grammar.tree import Branch, Tree
from workbench.render import categories
from workbench.render.categories import UNKNOWN

HEADS_EXAMPLE = 'under a line [heads], write NP = "Det" or "VP -> Modal VP" = 2'
# Group 1 is a hidden phrase, and group 2 its head. The letters are those of `categories`.
_HIDDEN_PHRASES = [
    (re.compile(pattern), category)
    for pattern, category in (
        (r"([nx]('))", "d"),  # Arthur 's
        (r"([da]+([nx]))", "n"),  # the tiny king
        (r"(([nx])\.?&[nx])", "n"),  # Arthur and Patsy
        (r"(r(s))", "s"),  # precisely because
        (r"((p)[ngwx])", "P"),  # to Camelot
        (r"((p)[uv][^.&]*)", "g"),  # to ride
        (r"n\.?([ws]([uv])[^.&]*)", "M"),  # (the king) who rides
        (r"(?:^w|[vs&])(n([uv])[^.&]*)", "c"),  # (suggests) she ride
        (r"(([sp])c)", "M"),  # because she rides
        (r".*[uv][rn]*(([uv])[^.&uv]*)", "g"),  # (might) have known
    )
]
# In each list, the first string that has a child of the rule decides.
_PREFERRED = {
    "n": ["nx"],
    "v": ["uv", "g", "x"],
    "g": ["guv"],
    "P": ["Pp", "x"],
    "a": ["a"],
    "r": ["r"],
    "M": ["s"],
    "c": ["uv", "c", "x"],
}
_OTHERWISE = ["uv", "c", "gnx", "a", "wd", "PMps", "r", "&'", "."]
_CHOSEN = "!"


class HeadChoice(NamedTuple):
    """For a symbol or for one rule: children's names in order of preference, or a position."""

    key: str
    wanted: tuple[str, ...] | int

    @property
    def sides(self) -> tuple[str, list[str]]:
        lhs, *rhs = [part for part in self.key.split() if part not in ARROWS] or [""]
        return lhs, rhs

    def child_of(self, production: Production) -> int | None:
        """The head's index in the right side, if this choice applies to the production."""
        (lhs, rhs), (parent, children) = self.sides, production
        if not _names(lhs, parent):
            return None
        if rhs and not (len(rhs) == len(children) and all(map(_names, rhs, children))):
            return None
        if isinstance(self.wanted, int):
            return self.wanted - 1 if self.wanted <= len(children) else None
        named = (at for name in self.wanted for at, own in enumerate(children) if _names(name, own))
        return next(named, None)


def _names(name: str, symbol: str) -> bool:
    """`VP` stands for `VP[sg]` too."""
    return name in (symbol, symbol.partition("[")[0])


def read_choice(key: str, value: object) -> HeadChoice | None:
    """None for a value that is no name, list of names or position."""
    if isinstance(value, int) and not isinstance(value, bool):
        return HeadChoice(key, value) if value > 0 else None
    names = value if isinstance(value, list) else [value]
    if names and all(isinstance(name, str) and name for name in names):
        return HeadChoice(key, tuple(map(str, names)))
    return None


class Dependency(NamedTuple):
    """A word, numbered from 1, and the number of the word that it hangs on: 0 for the root."""

    number: int
    word: str
    tag: str | None
    head: int


@dataclass(frozen=True)
class Heads:
    """The heads in one tree. A phrase without words has none."""

    child: dict[Tree, int]
    """Each phrase's head, as an index among its children."""
    word: dict[Tree, int]
    """Each phrase's head word, as an index in the sentence."""
    dependencies: list[Dependency]
    parents: list[Tree]
    """For each word, the node right over it."""

    @cached_property
    def marked(self) -> set[Branch]:
        """The heads that are worth showing: those with a sister."""
        return {(node, at) for node, at in self.child.items() if node.children[1:]}


class _Part(NamedTuple):
    """A child, or several that are bracketed together and then stand for their head."""

    category: str
    child: int
    word: int
    size: int


class HeadRules:
    """The guesses for one grammar, and its team's own choices."""

    def __init__(self, grammar: Grammar, choices: Sequence[HeadChoice] = ()) -> None:
        self._grammar = grammar
        self._choices = sorted(choices, key=lambda choice: not choice.sides[1])  # Rules first.

    @cached_property
    def _inherited(self) -> dict[str, str]:
        """`VerbT → Know` and `Know → knows` tell that Know and knows are verbs."""
        grammar, found = self._grammar, dict[str, str]()
        only_children = [(lhs, rhs[0]) for lhs, rhs in grammar.sources if len(rhs) == 1]
        for children in (grammar.tags, grammar.words):
            for lhs, child in only_children:
                category = _first_known(categories.of_tag(lhs), found.get(lhs, UNKNOWN))
                if child in children and category != UNKNOWN:
                    found.setdefault(child, category)
        return found

    def heads(self, tree: Tree) -> Heads:
        words, spans = tree.words(), tree.spans()
        governors, parents = [-1] * len(words), [tree] * len(words)
        phrases: dict[Tree, _Part] = {}
        for node in reversed(list(tree.nodes())):
            parts, at = [], spans[node][0]
            for index, child in enumerate(node.children):
                if isinstance(child, str):
                    parts.append(_Part(self._word_category(child, node), index, at, 1))
                    parents[at], at = node, at + 1
                elif child in phrases:
                    parts.append(phrases[child]._replace(child=index))
                    at = spans[child][1]
            if parts:
                phrases[node] = self._phrase(node, parts, governors)
        for node, phrase in phrases.items():
            # The commas that set a modifier off hang where the modifier does.
            if phrase.category == "M" and governors[phrase.word] >= 0:
                for at in (spans[node][0], spans[node][1] - 1):
                    if governors[at] == phrase.word and is_punctuation(words[at]):
                        governors[at] = governors[phrase.word]
        dependencies = [
            Dependency(at + 1, word, parent.label if parent.is_tag else None, governor + 1)
            for at, (word, parent, governor) in enumerate(
                zip(words, parents, governors, strict=True)
            )
        ]
        return Heads(
            {node: part.child for node, part in phrases.items()},
            {node: part.word for node, part in phrases.items()},
            dependencies,
            parents,
        )

    def _tag_category(self, tag: str) -> str:
        return _first_known(categories.of_tag(tag), self._inherited.get(tag, UNKNOWN))

    def _word_category(self, word: str, parent: Tree) -> str:
        own = categories.of_word(word)
        by_tag = UNKNOWN if parent.children[1:] else self._tag_category(parent.label)
        if own == "." or (own, by_tag) == ("u", "v"):
            return own
        return _first_known(by_tag, own, self._inherited.get(word, UNKNOWN))

    def _phrase(self, node: Tree, parts: list[_Part], governors: list[int]) -> _Part:
        """Hang the other children's words on the head's, and say what the whole phrase is."""
        named, pattern = categories.of_phrase(node.label), _categories_of(parts)
        production = node.production
        choices = (choice.child_of(production) for choice in self._choices)
        chosen = next((part for at in choices for part in parts if part.child == at), None)
        may_be_name = node.is_tag or categories.of_tag(node.label) == "n"
        is_name = may_be_name and re.fullmatch("[adnx]+[nx]" if node.is_tag else "d?xx+", pattern)
        if is_name and not chosen:  # the Holy Grail
            chosen = parts[-1]._replace(category=self._tag_category(node.label))
        if chosen:
            parts = [p._replace(category=_CHOSEN) if p.child == chosen.child else p for p in parts]
        parts = parts if is_name else _bracketed(parts, governors)
        at = _categories_of(parts).index(_CHOSEN) if chosen else _guess(node, named, parts)
        head = _joined(parts, at, governors)
        category = _projected(
            chosen.category if chosen else head.category, _categories_of(parts), at
        )
        if named == UNKNOWN and re.match(r"\..|&.$", pattern):  # An aside, or a second conjunct.
            named = "M"
        if node.is_tag and not parts[1:]:  # A tag such as S or AP may be no phrase's name.
            return head._replace(category=_first_known(category, named))
        return head._replace(category=_first_known(named, category))


def _first_known(*guesses: str) -> str:
    return next((guess for guess in guesses if guess != UNKNOWN), UNKNOWN)


def _categories_of(parts: Sequence[_Part]) -> str:
    return "".join(part.category for part in parts)


def _joined(parts: Sequence[_Part], head: int, governors: list[int]) -> _Part:
    for part in (*parts[:head], *parts[head + 1 :]):
        governors[part.word] = parts[head].word
    return parts[head]._replace(size=sum(part.size for part in parts))


def _bracketed(parts: list[_Part], governors: list[int]) -> list[_Part]:
    for hidden, category in _HIDDEN_PHRASES if parts[1:] else ():
        while (found := hidden.search(_categories_of(parts))) and _CHOSEN not in found[1]:
            begin, end = found.span(1)
            phrase = _joined(parts[begin:end], found.start(2) - begin, governors)
            parts = [*parts[:begin], phrase._replace(category=category), *parts[end:]]
    return parts


def _guess(node: Tree, named: str, parts: Sequence[_Part]) -> int:
    pattern = _categories_of(parts)
    for wanted in (*_PREFERRED.get(named, ()), *_OTHERWISE):
        if candidates := [at for at, category in enumerate(pattern) if category in wanted]:
            break
    at = candidates[0]
    if pattern[at] == UNKNOWN:  # With only the pattern to go by, X heads X → X Y and X → Y X.
        children = node.production[1]
        recursive = (each for each in candidates if children[parts[each].child] == node.label)
        return next(recursive, candidates[-1] if named == "c" else at)
    while pattern[at : at + 2] == "nn" and parts[at].size == 1:  # coconut halves
        at += 1
    return at


def _projected(category: str, pattern: str, head: int) -> str:
    """What a head becomes with these dependents."""
    if category in "uv" and ("n" in pattern[:head] or re.match("ur?ng", pattern)):
        return "c"
    return "v" if category == "u" and set(pattern) - set("ur") else category
