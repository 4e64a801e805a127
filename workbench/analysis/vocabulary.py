"""Words, their tags, and the tags that the vocabulary file's own comments suggest."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping
from functools import cached_property, lru_cache

from workbench.grammar.model import Rule, is_punctuation
from workbench.grammar.sentences import Words
from workbench.grammar.writing import is_valid_symbol
from workbench.support.errors import InputError
from workbench.team.folder import Team
from workbench.team.shipped import exercise_words

_TAGS_IN_HEADING = re.compile(r"\(([A-Z][\w$]*(?:, [A-Z][\w$]*)*)\)\s*$")
_MOST_NAME_WORDS = 4


def tags_in_heading(heading: str) -> list[str]:
    found = _TAGS_IN_HEADING.search(heading)
    return found[1].split(", ") if found else []


class Vocabulary:
    """An entry is one word, or several that are tagged together, such as `Sir Lancelot`."""

    def __init__(self, team: Team) -> None:
        self.team = team
        self.in_use = team.s1.reachable()

    @cached_property
    def words(self) -> frozenset[str]:
        """Without a word list, a capitalised name that no tag gives is an undefined symbol."""
        team, whole = self.team, self.team.whole
        if team.allowed_words:
            return team.allowed_words
        tagged = {word for tag in whole.tags for rule in whole.by_lhs[tag] for word in rule.rhs}
        known = tagged.union(exercise_words(), *(each.words for each in team.sentences))
        return frozenset(word for word in whole.words if word in known or not word[0].isupper())

    @cached_property
    def not_for_s1(self) -> set[str]:
        """S2's own symbols, and the handouts' Misc, which holds whatever has no real tag."""
        misc = {tag for tag in self.team.s1.tags if tag.lower().startswith("misc")}
        return self.team.backoff_symbols | (misc - self.in_use)

    @cached_property
    def tags(self) -> dict[Words, list[str]]:
        """Every entry, in the order of the files, with its tags."""
        s1, found = self.team.s1, defaultdict(list)
        for lhs, rhs in s1.sources:
            lexical = s1.words_in((lhs, rhs)) == rhs and (len(rhs) == 1 or lhs in s1.tags)
            lexical = lexical and self.words.issuperset(rhs)
            if rhs and lexical and lhs not in self.team.backoff_symbols:
                found[rhs].append(lhs)
        named = {word for entry in found for word in entry}
        return {**found, **{(word,): [] for word in sorted(self.words - named)}}

    @property
    def producible(self) -> frozenset[str]:
        return self.team.s1.live_words

    def real_tags(self, entry: Words) -> list[str]:
        return [tag for tag in self.tags.get(entry, ()) if tag not in self.not_for_s1]

    @cached_property
    def headings(self) -> dict[Words, list[str]]:
        """For each entry under Misc, the comments above its groups."""
        return self._headings_under(self.not_for_s1)

    @cached_property
    def all_headings(self) -> dict[Words, list[str]]:
        return self._headings_under(self.team.s1.tags)

    def _headings_under(self, tags: set[str]) -> dict[Words, list[str]]:
        found: dict[Words, list[str]] = defaultdict(list)
        for rule in self.team.s1.rules:
            if rule.lhs in tags and rule.lhs not in self.team.backoff_symbols:
                found[rule.rhs] += _headings(self.team.texts[rule.file])[rule.line - 1]
        return found

    @cached_property
    def suggested_tags(self) -> dict[Words, list[str]]:
        """A heading may name tags in brackets. Where none does, its words make the name."""
        explicit = any(tags_in_heading(h) for each in self.headings.values() for h in each)
        taken = self.team.vocabulary | self.not_for_s1

        def names(heading: str) -> list[str]:
            if explicit:
                return tags_in_heading(heading)
            words = re.findall(r"[A-Za-z]+", heading)[:_MOST_NAME_WORDS]
            return ["".join(word.capitalize() for word in words)] if words else []

        return {
            entry: [name for heading in headings for name in names(heading) if name not in taken]
            for entry, headings in self.headings.items()
            if not is_punctuation("".join(entry))
        }

    def groups_to_tag(self, words: Words) -> dict[str, list[Words]]:
        """For the words that lack a real tag: each suggested tag, with all of its group."""
        spans = [words[at : at + size] for at in range(len(words)) for size in (1, 2, 3)]
        wanted = dict.fromkeys(
            tag
            for span in spans
            for tag in self.suggested_tags.get(span, ())
            # A team that tags a word in its own way is left alone.
            if set(self.real_tags(span)) < set(self.suggested_tags[span])
            and tag not in self.real_tags(span)
            and (self.real_tags(span) or not self.producible.issuperset(span))
        )
        return {tag: self.suggested_for(tag) for tag in wanted}

    def suggested_for(self, tag: str) -> list[Words]:
        return [entry for entry, tags in self.suggested_tags.items() if tag in tags]

    def tag_rules(self, groups: Mapping[str, Iterable[Words]]) -> list[Rule]:
        """Rules that give the entries these tags too. They keep their old ones, for S2."""
        rules = []
        for tag, entries in groups.items():
            if not is_valid_symbol(tag) or tag in self.team.vocabulary:
                raise InputError(
                    f"{tag} cannot be a tag. Use a name that is not a word, such as Adj."
                )
            weight = self.team.s1.usual_weight(tag)
            rules += [Rule(tag, e, weight) for e in entries if (tag, e) not in self.team.s1.sources]
        return rules


@lru_cache(maxsize=4)
def _headings(text: str) -> list[list[str]]:
    """For each line, the first line of the block of comments above it, if there is one."""
    heading: list[str] = []
    found, in_comment = [], False
    for line in text.split("\n"):
        is_comment = line.lstrip().startswith("#")
        if is_comment and not in_comment:
            heading = [line.strip("# \t")]
        in_comment = is_comment
        found.append(heading)
    return found
