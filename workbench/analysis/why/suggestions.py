"""What to add so that a sentence parses, or failing that, the next step toward it."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from itertools import islice

from workbench.analysis.edits import usual_weight, with_rules
from workbench.analysis.samples import samples_using
from workbench.analysis.why.candidates import RuleFinder
from workbench.analysis.why.diagnosis import first_dead_word
from workbench.engine.parser import Parser, parser_of
from workbench.engine.termination import termination_of
from workbench.engine.work import checkpoint
from workbench.grammar.limits import MAX_EXPLAINED_WORDS
from workbench.grammar.model import Grammar, Production, Rule, is_punctuation, show_production
from workbench.grammar.problem import InputError
from workbench.grammar.sentences import Words
from workbench.grammar.wording import counted, listed, spaced
from workbench.team.folder import Team

NO_ADVICE = (
    "This needs several new rules at once. Write a rule that joins two neighbouring pieces, "
    "or try a shorter version of the sentence first."
)
SUGGESTIONS = 5
_MOST_TRIED = 40
_MOST_EXAMPLE_RULES = 3
_EXAMPLES = 3
_SAMPLES_FOR_EXAMPLES = 30
_HANDY_EXAMPLE, _LONGEST_EXAMPLE = 12, 25


@dataclass(frozen=True)
class Suggestion:
    """Rules to add, and what they would change."""

    title: str
    rules: tuple[Rule, ...]
    completes: bool
    """Whether the sentence parses with it. If not, it is a next step."""
    gains: list[str] = field(default_factory=list)
    """The other dev sentences that S1 would then parse."""
    lets_back: list[str] = field(default_factory=list)
    """The thumbs-down sentences that S1 would then generate again."""
    examples: list[str] = field(default_factory=list)
    detail: str = ""

    @property
    def effect(self) -> str:
        also = f", +{len(self.gains)} more" if self.gains else ""
        return f"{'makes it parse' if self.completes else 'one step of several'}{also}"

    def changes(self, team: Team) -> dict[str, str]:
        return with_rules(
            team, (rule for rule in self.rules if rule.production not in team.s1.sources)
        )

    def details(self) -> list[str]:
        lines = [self.detail] if self.detail else []
        lines += [f"also gains: {text}" for text in self.gains[:3]]
        lines += [f"and {len(self.gains) - 3} more"] if self.gains[3:] else []
        lines += [f"lets back in (thumbs-down): {text}" for text in self.lets_back[:3]]
        return lines + [f"would also say: {text}" for text in self.examples]


def _plus(grammar: Grammar, *rules: Rule) -> Grammar:
    return replace(grammar, rules=grammar.rules + rules)


class Adviser:
    """Finds, tries and describes suggestions for one grammar."""

    def __init__(self, team: Team, marks: Mapping[str, bool]) -> None:
        self._team, self._s1 = team, team.s1
        down = [tuple(text.split()) for text, good in marks.items() if not good]
        self._rejected = self._unparsed(down)
        self._failing = self._unparsed([sentence.words for sentence in team.sentences])
        self._finder = RuleFinder(team, self._rejected)

    def advise(self, words: Words) -> list[Suggestion]:
        """Tags for the words that need them; then rules that complete the parse, or else steps."""
        if parser_of(self._s1).score(words).parses or self.obstacle(words):
            return []
        tagging = self._tagging(words)
        examples = self._finder.examples_that_apply(words)
        steps = [self._described(each, words) for each in examples[:_MOST_EXAMPLE_RULES]]
        steps.sort(key=lambda step: not step.completes)
        found = [each for each in self.completing_rules(words) if each not in examples]
        if not (tagging or steps or found):
            found = list(islice(self._steps(words), SUGGESTIONS))
        room = SUGGESTIONS - sum(step.completes for step in [*tagging, *steps])
        return tagging + steps + [self._described(each, words) for each in found[:room]]

    def obstacle(self, words: Words) -> str:
        """Why no rule can be suggested, or nothing."""
        allowed = self._team.allowed_words
        if strangers := [word for word in words if allowed and word not in allowed]:
            return f"No rule can help, because these are not allowed words: {spaced(strangers)}"
        if not self._finder.can_search(words):
            return "This sentence is too long to search for a rule. Try a part of it."
        return ""

    def completing_rules(self, words: Words) -> list[Production]:
        """Each is verified by parsing."""
        chosen: list[Production] = []
        spare: list[Production] = []
        for production, parser in self._tried(words, ()):
            if parser.score(words).parses:
                narrower = any(self._only_names_words_of(production, other) for other in chosen)
                (spare if narrower else chosen).append(production)
                if len(chosen) == SUGGESTIONS:
                    break
        return (chosen + spare)[:SUGGESTIONS]

    def _only_names_words_of(self, production: Production, other: Production) -> bool:
        """Whether it is the other rule with words in the place of some of their tags."""
        return (production[0], len(production[1])) == (other[0], len(other[1])) and all(
            own == theirs
            or (own not in self._s1.nonterminals and (theirs, (own,)) in self._s1.sources)
            for own, theirs in zip(production[1], other[1], strict=True)
        )

    def _unparsed(self, sentences: list[Words]) -> list[Words]:
        short = [words for words in sentences if len(words) <= MAX_EXPLAINED_WORDS]
        parsed = parser_of(self._s1).parses(short)
        return [words for words, parses in zip(short, parsed, strict=True) if not parses]

    def _tried(self, words: Words, helpers: Sequence[Words]) -> Iterator[tuple[Production, Parser]]:
        ranked = self._finder.ranked(words, helpers)
        borrowed = 0
        for production, features in ranked:
            borrowed += bool(features["needs_several_uses"])
            if features["needs_several_uses"] and borrowed > _MOST_TRIED:
                continue
            checkpoint("Trying rules")
            with suppress(InputError):  # The rule may close a loop that never ends.
                yield (
                    production,
                    Parser(
                        _plus(self._s1, Rule(*production, usual_weight(self._s1, production[0])))
                    ),
                )

    def _steps(self, words: Words) -> Iterator[Production]:
        """Rules that get S1 further into the sentence, found by mending shorter versions."""
        stuck = first_dead_word(parser_of(self._s1).chart(words, every_phrase=True))[0]
        ending = words[-1:] if is_punctuation(words[-1]) else ()
        cuts = range(stuck + 1, min(stuck + 6, len(words) - len(ending)))
        helpers = [words[:cut] + end for cut in cuts for end in dict.fromkeys([ending, (".",)])]
        # A subject that S1 cannot build yet is mended in a sentence that it can otherwise parse.
        sound = [each.words for each in self._team.sentences if each.words not in self._failing]
        helpers += [words[:cut] + frame[1:] for cut in cuts for frame in sound[:2]]
        for production, parser in self._tried(words, helpers):
            reached = first_dead_word(parser.chart(words, every_phrase=True))[0]
            if reached > stuck and production[0] not in self._s1.tags:
                yield production

    def _tagging(self, words: Words) -> list[Suggestion]:
        vocabulary = self._finder.vocabulary
        groups = vocabulary.groups_to_tag(words)
        if not groups:
            return []
        rules = tuple(vocabulary.tag_rules(groups))
        tags_of: dict[Words, list[str]] = {}
        for tag, entries in groups.items():
            tags_of.setdefault(next(e for e in entries if set(e) <= set(words)), []).append(tag)
        named = [f"{' '.join(entry)} as {'/'.join(tags)}" for entry, tags in tags_of.items()]
        detail = (
            f"with the rest of their groups: {counted(len(rules), 'new line')} in the vocabulary"
        )
        completes = Parser(_plus(self._s1, *rules)).score(words).parses
        return [Suggestion(f"Tag {listed(named, 9)}", rules, completes, detail=detail)]

    def _weighted(self, production: Production) -> tuple[Rule, Grammar]:
        """As heavy as a typical sibling, or lighter if that would make sentences balloon."""
        before, weight = termination_of(self._s1), usual_weight(self._s1, production[0])
        for _ in range(6):
            rule = Rule(*production, float(f"{weight:.2g}"))
            grammar = _plus(self._s1, rule)
            after = termination_of(grammar)
            longest = 1.2 * before.expected_length + 2
            if after.probability > before.probability - 1e-9 and after.expected_length <= longest:
                break
            weight /= 3
        return rule, grammar

    def _described(self, production: Production, words: Words) -> Suggestion:
        checkpoint("Trying rules")
        rule, grammar = self._weighted(production)
        parser = Parser(grammar)

        def newly_parsed(sentences: list[Words]) -> list[str]:
            parsed = zip(sentences, parser.parses(sentences), strict=True)
            return [" ".join(each) for each, parses in parsed if parses and each != words]

        examples: dict[Words, None] = {}
        for tree, _ in islice(samples_using(grammar, [production]), _SAMPLES_FOR_EXAMPLES):
            said = tree.words() if tree else words
            if said != words and len(said) <= _LONGEST_EXAMPLE and self._unparsed([said]):
                examples[said] = None
                if sum(len(each) <= _HANDY_EXAMPLE for each in examples) == _EXAMPLES:
                    break
        return Suggestion(
            show_production(production),
            (rule,),
            parser.score(words).parses,
            newly_parsed(self._failing),
            newly_parsed(self._rejected),
            [" ".join(each) for each in sorted(examples, key=len)[:_EXAMPLES]],
        )
