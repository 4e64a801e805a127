"""Carries cgw's English, its rules and the examples in its explanations, over to other words."""

import re
import tomllib
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping
from difflib import get_close_matches
from functools import cache, cached_property

from workbench.engine.parser import Parser
from workbench.grammar.model import Grammar, Production, Rule
from workbench.grammar.parameters import base_name
from workbench.grammar.sentences import Words
from workbench.support.files import read_text
from workbench.team import shipped
from workbench.team.folder import team_of_texts
from workbench.team.word_table import WordTable

_RULE = re.compile(r"(\s*[\d.]\S*\s+\S+\s+)(-> )?(.*?)(\s*)")
_TOKEN = re.compile(r"[^\s{}|()]+")
_NO_WORD = "∅"
"""Stands where the edition has no word, so that the other choices keep their weights."""
_IDIOM = "an idiom"
"""Marks a line, such as that for "carry on", which holds for no other word."""
_ANY_PHRASE = " phrase"  # No symbol has a space in it.
_MINOR_CLASSES = ("NounMod", "VowelNoun")


@cache
def example_wording() -> dict[str, dict[str, str]]:
    return tomllib.loads(read_text(shipped.DATA / "grammars/textbook/examples.toml"))


@cache
def _textbook() -> Grammar:
    return team_of_texts(shipped.grammar_texts("textbook")).s1


@cache
def _classes() -> dict[str, frozenset[str]]:
    """The textbook's tags for each of its words."""
    book, found = _textbook(), defaultdict(set)
    for lhs, rhs in book.sources:
        if lhs in book.tags and len(rhs) == 1 and lhs not in _MINOR_CLASSES:
            found[rhs[0]].add(lhs)
    return {word: frozenset(tags) for word, tags in found.items()}


@cache
def _phrase_parser() -> Parser:
    book = _textbook()
    # "Rides to Camelot" could lack an object, but that reading is the last resort.
    symbols = (s for s in book.by_lhs if s not in _MINOR_CLASSES)
    anything = (Rule(_ANY_PHRASE, (s,), 1e-6 if "/" in s else 1) for s in symbols)
    return Parser(Grammar((*book.rules, *anything), _ANY_PHRASE))


def same_word(word: str, forms: Iterable[str]) -> list[str]:
    """Its form among these, if any. A table does not say, but forms are spelled alike."""
    return get_close_matches(word, forms, 1, 0.7)


class Edition:
    """For one word table."""

    def __init__(self, table: WordTable, known: Collection[str], rare: Collection[Production]):
        """A new word takes none of the `rare` uses of a `known` one: a wand is no verb."""
        self.words, self._known, self._rare = frozenset(table), known, rare
        self._models = {word: like or (word,) for word, like in table.items()}
        self._heirs: dict[str, list[str]] = defaultdict(list)
        for word, models in self._models.items():
            for model in models:
                self._heirs[model].append(word)

    def heirs(self, known: str) -> list[str]:
        """The edition's words that are like a known one."""
        return self._heirs.get(known, [])

    def classes_of(self, word: str) -> frozenset[str]:
        return frozenset().union(*(_classes().get(each, ()) for each in self._models[word]))

    def just_like(self, known: str) -> list[str]:
        """Its words that are in the same classes as a known one, and in no other."""
        return [word for word in self._models if self.classes_of(word) == _classes()[known]]

    def grammar_texts(self, texts: Mapping[str, str]) -> dict[str, str]:
        """Rules that have no words here stay, but can never be used."""

        def carried(line: str) -> str:
            code, sign, comment = line.partition("#")
            if _IDIOM in comment:
                return ""
            reword = self.example if code.strip() else self.quoted
            return self._rule(code) + sign + reword(comment)

        return {name: "\n".join(map(carried, text.split("\n"))) for name, text in texts.items()}

    def _rule(self, code: str) -> str:
        if not (found := _RULE.fullmatch(code)):
            return code
        head, _, right, space = found.groups()
        family = base_name(head.split()[1])

        def choice(token: re.Match[str]) -> str:
            if (old := token[0]) not in self._known:
                return old
            is_rare = (family, (old,)) in self._rare
            new = [word for word in self.heirs(old) if word == old or not is_rare]
            return f"{{{' | '.join(new)}}}" if new[1:] else new[0] if new else _NO_WORD

        return f"{head}-> {_TOKEN.sub(choice, right) or 'e'}{space}"

    def quoted(self, text: str) -> str:
        """With the examples that stand in quotation marks reworded."""
        text = re.sub(r'"([^"]*)"', lambda found: f'"{self.example(found[1])}"', text)
        return re.sub(r'("\w+") or \1', r"\1", text)

    def example(self, text: str) -> str:
        """Phrases, with commas between them. Each word gives way to one of its class there."""
        return "".join(map(self._phrase, re.split(r"((?<! ), |: )", text)))

    def _phrase(self, text: str) -> str:
        words = tuple(token for token in _TOKEN.findall(text) if token != "#")
        if self._retired.isdisjoint(words):
            return text
        tree = _phrase_parser().best_parses([words]).tree(0) if words[1:] else None
        tags = {node.words(): node.label for node in tree.nodes() if node.is_tag} if tree else {}
        new: dict[str, str] = {}
        for old in words:
            if old in self._retired:
                own = [tags[old,]] if (old,) in tags else sorted(_classes().get(old, ()))
                fitting = self._stand_ins(old, own)
                new[old] = min(fitting, key=lambda word: word in new.values(), default="…")
            elif old not in self.words and self.heirs(old):
                new[old] = self.heirs(old)[0]
        return _TOKEN.sub(lambda token: new.get(token[0], token[0]), text)

    def _stand_ins(self, old: str, tags: Words | list[str]) -> Iterator[str]:
        """The most alike first. Where the edition has no such word, the worked examples' toys."""
        wanted = _classes().get(old, frozenset())
        alike = sorted(self._models, key=lambda word: len(self.classes_of(word) ^ wanted))
        candidates = [*self.heirs(old), *alike]
        own = [word for word in candidates if not self.classes_of(word).isdisjoint(tags)]
        toys = example_wording()["toys"]
        yield from own or (word for tag in tags for word in toys.get(tag, ()))

    @cached_property
    def _retired(self) -> frozenset[str]:
        """The exercise's nouns, verbs and the like that the edition does not keep as they are."""
        content = frozenset(shipped.exercise_words()).difference(shipped.small_words())
        return frozenset(word for word in content if word not in self.heirs(word))
