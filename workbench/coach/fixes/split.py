"""Gives one place in one rule a narrower symbol. No rule is copied, and no other place changes."""

import re
from collections import defaultdict
from collections.abc import Collection, Sequence

from workbench.coach.fixes.shapes import Rewritten, Shape, Shapes
from workbench.edit.patch import Patch
from workbench.engine.pcfg import pcfg_of
from workbench.grammar.parameters import split_symbol
from workbench.grammar.writing import name_for_word
from workbench.support.errors import InputError
from workbench.support.graphs import reachable
from workbench.support.wording import fresh_name

_MADE_BY_A_SPLIT = re.compile(r"(?<=.)((After|Before|In)[A-Z]\w*|(Basic|Common)\d*)$")

Slot = tuple[Shape, int]
"""One place in one rule."""


def passes_through(shapes: Shapes, shape: Shape) -> bool:
    """Whether the rule only hands on to one other symbol, as in Object → NP."""
    return len(shape.rhs) == 1 and not shapes.is_word_rule(shape)


def choices_at(shapes: Shapes, token: str) -> list[Shape]:
    """The rules and words that can fill a place, looking through rules that only hand on."""

    def below(family: str) -> list[str]:
        own = shapes.by_family.get(family, ())
        return [shapes.family(shape.rhs[0]) for shape in own if passes_through(shapes, shape)]

    families = reachable([shapes.family(token)], below)
    rules = (shape for family in families for shape in shapes.by_family.get(family, ()))
    return sorted((s for s in rules if not passes_through(shapes, s)), key=shapes.index.__getitem__)


def _stem(token: str) -> str:
    return _MADE_BY_A_SPLIT.sub("", split_symbol(token)[0])


def name_for(places: Sequence[Slot], on_the_line: Sequence[Slot] = ()) -> str:
    """As in VerbBeforeNP or NPAfterPrep; or NPBasic, for places that have little in common."""
    rule, position = places[0]
    names = [name_for_word(_stem(token).replace("_", "")) for token in (rule.lhs, *rule.rhs)]
    names, own = [name[:1].upper() + name[1:] for name in names], _stem(rule.rhs[position])
    # Where only some of a line's rules change, as in NP V (NP), what follows tells them apart.
    by_what_follows = not position or (
        not set(on_the_line) <= set(places) and bool(rule.rhs[position + 1 :])
    )
    neighbours = {
        each.rhs[at + 1 : at + 2] if by_what_follows else each.rhs[at - 1 : at]
        for each, at in places
    }
    if len(neighbours) > 1:
        return f"{own}Basic"
    if len(rule.rhs) == 1:
        return f"{own}In{names[0]}"
    return (
        f"{own}Before{names[position + 2]}" if by_what_follows else f"{own}After{names[position]}"
    )


def _renamed(token: str, name: str) -> str:
    return name + token[len(split_symbol(token)[0]) :]


class Split:
    """The edit that keeps some choices out of some places of one symbol."""

    def __init__(
        self, shapes: Shapes, places: Sequence[Slot], banned: Collection[Shape], name: str
    ) -> None:
        self._shapes, self._team, self._banned = shapes, shapes.team, set(banned)
        self._places, (rule, position) = places, places[0]
        self._rule, self._position = rule, position
        self._taken = {
            split_symbol(s)[0] for s in self._team.whole.nonterminals
        } | self._team.vocabulary
        self._suffix = name.removeprefix(_stem(rule.rhs[position]))
        self.name = fresh_name(name, self._taken)
        self._taken.add(self.name)
        self._narrowed: dict[str, str] = {}

    def _is_clean(self, token: str) -> bool:
        return self._banned.isdisjoint(choices_at(self._shapes, token))

    def _kept(self, shape: Shape) -> bool:
        return (
            self._is_clean(shape.rhs[0])
            if passes_through(self._shapes, shape)
            else shape not in self._banned
        )

    def _parts(self, symbol: str, above: tuple[str, ...] = ()) -> dict[str, float]:
        """The symbols whose kept rules make what is left of this one, with their shares."""
        shapes, chance = self._shapes, pcfg_of(self._team.s1).probability
        parts: dict[str, float] = defaultdict(float)
        for production in dict.fromkeys(
            rule.production for rule in self._team.s1.by_lhs.get(symbol, ())
        ):
            shape = shapes.of[production]
            if self._kept(shape):
                parts[symbol] += chance[production]
            elif passes_through(shapes, shape) and production[1][0] not in (symbol, *above):
                for part, share in self._parts(production[1][0], (*above, symbol)).items():
                    parts[part] += chance[production] * share
        return {part: share for part, share in parts.items() if share}

    def changes(self) -> dict[str, str]:
        shapes, s1, token = self._shapes, self._team.s1, self._rule.rhs[self._position]
        family = shapes.family(token)
        if wider := self._only_other_user(family):
            return self._handed_up(wider, family)
        instances = {s: self._parts(s) for s in s1.by_lhs if shapes.family(s) == family}
        parts = list(dict.fromkeys(part for own in instances.values() for part in own))
        if not parts:
            raise InputError(
                f"That would leave {token} with nothing here. Keep at least one choice."
            )
        alone = all(own.keys() <= {symbol} for symbol, own in instances.items())
        patch, changes = Patch(self._team), dict[Shape, list[Rewritten]]()
        for part_family, symbol in {shapes.family(part): part for part in parts}.items():
            stem = split_symbol(symbol)[0] if part_family != symbol else symbol
            suffix = "Common" if part_family == family else self._suffix
            name = self.name if alone else fresh_name(_stem(stem) + suffix, self._taken)
            self._taken.add(name)
            self._narrowed[part_family] = name
            kept = filter(self._kept, shapes.by_family[part_family])
            changes |= {s: [Rewritten(self._narrow(s.lhs), s.rhs)] for s in kept}
        for rule, at in self._places:
            lhs, rhs, _ = changes.get(rule, [Rewritten(*rule)])[0]
            changes[rule] = [
                Rewritten(lhs, (*rhs[:at], self._named(rhs[at], self.name), *rhs[at + 1 :]))
            ]
        shapes.rewrite(patch, changes)
        for symbol in (s for s in s1.by_lhs if shapes.family(s) in self._narrowed):
            self._join_again(patch, symbol)
        if not alone:
            place = shapes.places[self._rule][-1]
            lines = [
                patch.formatted(
                    place,
                    float(f"{100 * share:.2g}"),
                    self._named(symbol, self.name),
                    self._narrow(part),
                    arrow=False,
                )
                for symbol, own in instances.items()
                for part, share in own.items()
            ]
            patch.add_paragraph(
                place, f"{self.name} is the part of {token} that fits {self._rule}", lines
            )
        return patch.changes()

    def _only_other_user(self, family: str) -> Shape | None:
        """Where an earlier split made this symbol for these places: the rule that rejoins it."""
        if not _MADE_BY_A_SPLIT.search(family):
            return None
        shapes = self._shapes
        users = [
            (s, at)
            for s in shapes.all
            for at, token in enumerate(s.rhs)
            if shapes.family(token) == family
        ]
        others = [shape for shape, at in users if (shape, at) not in self._places]
        direct = all(shapes.family(shape.lhs) == family for shape in self._banned)
        plain = (
            family == self._rule.rhs[self._position] and family not in self._team.backoff_symbols
        )
        shared = any(
            family in r.rhs for s in self._team.backoff_symbols for r in self._team.whole.by_lhs[s]
        )
        alone = len(others) == 1 and passes_through(shapes, others[0]) and "?" not in others[0].lhs
        joins = alone and _stem(others[0].lhs) == _stem(family)
        return others[0] if joins and direct and plain and not shared else None

    def _handed_up(self, joining: Shape, symbol: str) -> dict[str, str]:
        """The narrow symbol gives these rules back to the wide one, which needs no new name."""
        shapes, rules = self._shapes, self._team.s1.by_lhs[symbol]
        total = sum(rule.weight for rule in rules)
        moved = sum(rule.weight for rule in rules if shapes.of[rule.production] in self._banned)
        rate = sum(rule.weight for rule in self._team.s1.sources[joining]) / total
        changes = {
            shape: [Rewritten(joining.lhs, shape.rhs, round(rate, 6))] for shape in self._banned
        }
        shapes.rewrite(
            patch := Patch(self._team),
            changes | {joining: [Rewritten(*joining, 1 - moved / total)]},
        )
        return patch.changes()

    def _named(self, token: str, name: str) -> str:
        return name if self._shapes.family(token) == token else _renamed(token, name)

    def _narrow(self, token: str) -> str:
        return self._named(token, self._narrowed[self._shapes.family(token)])

    def _join_again(self, patch: Patch, symbol: str) -> None:
        """Everywhere else, the old symbol still has all that it had, and as often."""
        shapes, rules = self._shapes, self._team.s1.by_lhs[symbol]
        if kept := [rule for rule in rules if self._kept(shapes.of[rule.production])]:
            place, weight = (kept[-1].file, kept[-1].line), sum(rule.weight for rule in kept)
            comment = f"the part that fits {self._rule}"
            patch.add_after(
                place,
                [
                    patch.formatted(
                        place, weight, symbol, self._narrow(symbol), arrow=False, comment=comment
                    )
                ],
            )
