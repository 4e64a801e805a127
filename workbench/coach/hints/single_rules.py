"""Hints of one rule, found from S1's own chart. They serve where the team has its own ways."""

import heapq
import math
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

from workbench.analysis.vocabulary import Vocabulary
from workbench.coach import policy
from workbench.coach.advice import Advice
from workbench.coach.hints.candidates import RuleFinder
from workbench.coach.hints.likeness import Features, score
from workbench.coach.trial import Situation, Trial, first_fit
from workbench.edit.patch import Patch
from workbench.engine.parser import Parser
from workbench.grammar.model import Production, Rule, show_production
from workbench.grammar.sentences import Words
from workbench.support.errors import InputError
from workbench.support.progress import checkpoint
from workbench.support.wording import listed

_TAGS = "A guess from the headings in your vocabulary. A rule can use these words by their tags."


def shortlist(situation: Situation, words: Words) -> dict[Production, Features]:
    """Rules that make the sentence parse. One that it needs twice is found in a shorter miss."""
    team, finder, found = situation.team, RuleFinder(situation.team), dict[Production, Features]()
    missed = [other for other in situation.dev_missed if len(other) <= policy.SHORT_SAMPLE]
    others = sorted(
        set(missed) - {words}, key=lambda w: (-len(set(w[:-1]) & set(words)), len(w), w)
    )
    wanted = policy.affordable(team, policy.RULES_SEARCHED)
    for sentence in (words, *others[: policy.affordable(team, policy.MOST_ADVICE)]):
        fillings = finder.fillings(sentence).items()
        most = wanted if sentence == words else wanted // policy.MOST_ADVICE
        for production, features in heapq.nlargest(most, fillings, key=lambda each: score(each[1])):
            if production in found:
                continue
            checkpoint("Trying rules")
            rule = Rule(*production, team.s1.usual_weight(production[0]))
            with suppress(InputError):  # The rule may close a loop that never ends.
                parser = Parser(replace(team.s1, rules=(*team.s1.rules, rule)))
                if parser.score(words).parses:
                    gained = math.log1p(sum(parser.parses(missed)))
                    found[production] = features | {"dev_gained": gained}
    return found


def single_rules(situation: Situation, words: Words) -> Iterator[Advice]:
    """The likeliest first. Each is as heavy as a typical sibling, unless samples would balloon."""
    team, found = situation.team, shortlist(situation, words)
    ranked = sorted(found, key=lambda production: -score(found[production]))
    for production in ranked[: policy.affordable(team, policy.RULES_TRIED)]:
        weight = team.s1.usual_weight(production[0])
        rules = (Rule(*production, float(f"{x * weight:.2g}")) for x in policy.LIGHTER_WEIGHTS)
        if trial := first_fit(
            Trial(situation, Patch(team).add_rules([r]).changes()) for r in rules
        ):
            hint = Advice.hint(
                show_production(production), "One rule in your own symbols.", trial, words
            )
            yield replace(hint, likeness=score(found[production]))


def tagging(situation: Situation, words: Words) -> Iterator[Advice]:
    """Tags for the words that are still under Misc, from the headings in the vocabulary."""
    vocabulary = Vocabulary(situation.team)
    groups = vocabulary.groups_to_tag(words)
    trial = Trial(
        situation, Patch(situation.team).add_rules(vocabulary.tag_rules(groups)).changes()
    )
    if groups and trial.is_safe:
        named = (
            f"{' '.join(next(e for e in own if set(e) <= set(words)))} as {tag}"
            for tag, own in groups.items()
        )
        yield replace(Advice.hint(f"Tag {listed(named, 9)}", _TAGS, trial, words), kind="guess")
