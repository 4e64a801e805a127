"""Writes textbook lines into a team's files: in its symbols, beside their relatives."""

import re
from collections import defaultdict
from collections.abc import Collection, Sequence
from functools import cached_property
from itertools import product
from statistics import median

from workbench.coach import policy
from workbench.coach.hints.translation import Translator, Variant
from workbench.coach.textbook import BookLine
from workbench.edit.patch import Patch
from workbench.grammar.model import Place, Production, Rule
from workbench.grammar.parameters import VARIABLE, base_name, split_symbol, unnumbered, with_values
from workbench.grammar.read.lines import fields
from workbench.grammar.writing import as_choices, in_shorthand
from workbench.team.backoff import is_backoff_file


class Drafter:
    """One hint's edit."""

    def __init__(
        self,
        translator: Translator,
        variants: Sequence[Variant],
        words: frozenset[str],
        scale: float = 1.0,
    ) -> None:
        """`words` may be used. `scale` lightens the lines that join existing symbols."""
        self._translator, self._names = translator, translator.names
        self._team, self._book = self._names.team, self._names.book
        self._words, self._scale = words, scale
        self._variants = dict.fromkeys(variants)
        self._patch, self._drafted = Patch(self._team), set[str]()
        self._replaced: dict[Place, Variant] = {}
        while self._upgrade_old_lines():
            pass
        self._add_word_classes()

    @property
    def renames(self) -> dict[str, str]:
        tokens = (t for v in self._variants for t in (v.lhs, *v.tokens) if self._names.is_symbol(t))
        families = (self._names.family(base_name(token)) for token in tokens)
        return {old: new for family in families for old, new in family.renames.items()}

    def _upgrade_old_lines(self) -> bool:
        """An old line that the new ones make too narrow, or needless, gives way to them."""
        names, s1, renames = self._names, self._team.s1, self.renames
        defined = {names.unit(variant.lhs) for variant in self._variants}
        before = len(self._replaced)
        for place, rules in s1.by_line.items():
            if (
                place in self._replaced
                or rules[0].lhs not in names.meaning
                or rules[0].lhs in s1.tags
            ):
                continue
            derivations = [self._translator.derivation(rule) for rule in rules[: policy.MOST_RULES]]
            if not all(derivations) or rules[policy.MOST_RULES :]:
                continue
            parts = list(
                dict.fromkeys(self._translator.variant_for(p) for own in derivations for p in own)
            )
            tops = {self._translator.variant_for(own[0]) for own in derivations}
            lacking = [v for v in parts if v not in self._variants and not self._is_there(v)]
            touched = any(s in renames for rule in rules for s in (rule.lhs, *rule.rhs))
            symbols = [t for v in parts for t in (v.lhs, *v.tokens) if names.is_symbol(t)]
            if (
                len(tops) == 1
                and not self._is_there(parts[0])
                and lacking in ([], parts[:1])
                and not any(v.line.is_lexical for v in parts)
                and (touched or any(v in self._variants for v in parts))
                and all(
                    names.exists(t) or names.unit(t) in defined or self._book.is_tag(t)
                    for t in symbols
                )
            ):
                self._replaced[place] = parts[0]
                self._variants[parts[0]] = None
        return len(self._replaced) > before

    def _add_word_classes(self) -> None:
        """The tags in the new lines get their whole classes, in the forms that have a use."""
        tokens = (t for v in self._variants if not self._is_there(v) for t in (v.lhs, *v.tokens))
        live = self._translator.live
        used = {
            with_values(name, forms)
            for name, values in map(split_symbol, tokens)
            for forms in product(*(live if value[0] == "?" else [value] for value in values))
        }
        # The progressive needs the -ing forms of the verbs that S1 has in three forms already.
        inflected = (name for name, each in self._names.families.items() if len(each.members) > 2)
        used |= {with_values(name, [v]) for name in inflected for v in self._translator.new_values}
        for line in self._book.lines:
            if line.is_lexical and any(rule.lhs in used for rule in line.rules):
                variants = self._translator.variants(line)
                self._variants |= dict.fromkeys(
                    v for v in variants if not v.binding or v.lhs in used
                )

    @cached_property
    def _written(self) -> set[tuple[str, tuple[str, ...]]]:
        """The team's rules, and its lines with their variables left in."""
        lines = (line.parsed for line in self._team.reading.arrow_lines)
        return {*self._team.s1.sources, *((x.lhs, rhs) for x in lines for rhs in x.expansions)}

    def _is_there(self, variant: Variant) -> bool:
        return self._written.issuperset(self._rules_of(variant))

    def _is_defined(self, token: str) -> bool:
        """Whether a token will mean something after this edit."""
        names = self._names
        if not names.is_symbol(token):
            return True
        written = (names.unit(variant.lhs) for variant in self._variants)
        is_live = all(v[0] == "?" or v in self._translator.live for v in split_symbol(token)[1])
        return (
            is_live
            and names.can_spell(token)
            and (names.exists(token) or names.unit(token) in written)
        )

    def _rules_of(self, variant: Variant, undefined: Collection[str] = ()) -> list[Production]:
        """In the team's symbols, less those with a word that it may not use."""
        names, lhs = self._names, self._with_variables(self._names.spell(variant.lhs))
        usable = (
            tuple(self._with_variables(names.spell(token)) for token in tokens)
            for tokens in variant.expansions
            if all(t not in undefined if names.is_symbol(t) else t in self._words for t in tokens)
        )
        return [(lhs, rhs) for rhs in usable if rhs != (lhs,)]

    def _with_variables(self, text: str) -> str:
        """The textbook's variables, under names that the team has declared for them or has free."""

        def own(found: re.Match[str]) -> str:
            variable = unnumbered(found[0])
            values = self._book.source.reading.variables[variable]
            return found[0].replace(variable, self._patch.variable_for(variable, values))

        return VARIABLE.sub(own, text)

    def _right_sides(self, variants: Sequence[Variant], *, in_full: bool) -> list[tuple[str, int]]:
        """The lines' right sides, each with the number of expansions that it holds."""
        undefined = [t for variant in variants for t in variant.tokens if not self._is_defined(t)]
        rules = dict.fromkeys(rule for each in variants for rule in self._rules_of(each, undefined))
        now = {new: old for old, new in self.renames.items()}.get
        missing = [
            rhs
            for lhs, rhs in rules
            if in_full or (now(lhs, lhs), (*map(now, rhs, rhs),)) not in self._written
        ]
        if not self._names.uses_arrows or len(missing) < 2:
            return [(" ".join(rhs), 1) for rhs in missing]
        if variants[0].line.is_lexical:
            return as_choices(map(" ".join, missing))
        return [(in_shorthand(missing), len(missing))]

    def _siblings(self, variant: Variant) -> list[Rule]:
        names, s1 = self._names, self._team.s1
        family = names.family(base_name(variant.lhs))
        symbols = (
            [names.spell(variant.lhs)] if family.style == "by value" else family.members.values()
        )
        rules = (r for symbol in dict.fromkeys(symbols) for r in s1.by_lhs.get(symbol, ()))
        return [rule for rule in rules if not is_backoff_file(rule.file)]

    def _weight(self, variant: Variant, siblings: Sequence[Rule], size: float) -> float:
        """A word weighs as its class's do. A rule stands to the heaviest as in the textbook."""
        line, own = (
            variant.line,
            [r.weight for r in siblings if r.lhs == siblings[0].lhs and r.weight],
        )
        weight = line.parsed.weight * size / len(set(variant.expansions))
        if own and line.is_lexical:
            weight = median(own) * size
        elif own:
            heaviest = max(rule.weight for rule in self._book.grammar.by_lhs[line.rules[0].lhs])
            weight *= self._scale * max(own) / heaviest
        return float(f"{weight:.2g}")

    def changes(self) -> dict[str, str]:
        patch, names, order = self._patch.rename(self.renames), self._names, self._book.lines.index
        alike: dict[tuple[BookLine, str], list[Variant]] = defaultdict(list)
        for variant in sorted(self._variants, key=lambda each: order(each.line)):
            alike[variant.line, names.spell(variant.lhs)].append(variant)
        for place in self._replaced:
            patch.replace(place, [])
        paragraphs: dict[tuple[str, bool], tuple[str, list[str]]] = {}
        for (line, _), variants in alike.items():
            siblings, name = self._siblings(variants[0]), base_name(line.parsed.lhs)
            old = [place for place, new in self._replaced.items() if new in variants]
            models = siblings or patch.own_rules(lexical=line.is_lexical)
            last = max((r.file == models[-1].file, r.file, r.line) for r in models)[1:]
            lines = self._lines(variants, siblings, old, last)
            if old:
                patch.replace(old[0], lines)
            elif siblings:
                patch.add_after(last, lines)
            elif lines:
                heading = self._book.glossary.get(name) or str(line.construction)
                paragraphs.setdefault((name, line.is_lexical), (heading, []))[1].extend(lines)
        for (_, lexical), (heading, lines) in paragraphs.items():
            patch.add_paragraph(patch.own_rules(lexical=lexical)[-1][3:], heading, lines)
        used = {unnumbered(v) for rule in self._drafted for v in VARIABLE.findall(rule)}
        for variable, values in self._book.source.reading.variables.items():
            own = patch.variable_for(variable, values)
            if own in used and own not in self._team.reading.variables:
                patch.declare(own, values, self._book.glossary.get(variable, ""))
        return patch.changes()

    def _lines(
        self,
        variants: Sequence[Variant],
        siblings: Sequence[Rule],
        old: Sequence[Place],
        last: Place,
    ) -> list[str]:
        """In the place of old lines, they keep those lines' weight and comment."""
        line, like, lines = variants[0].line, old[0] if old else last, list[str]()
        lhs = self._with_variables(self._names.spell(variants[0].lhs))
        comment = line.comment or line.construction.label * (
            bool(siblings) and line.is_construction
        )
        comment = self._patch.text(like).partition("#")[2].strip() if old else comment
        for rhs, size in self._right_sides(variants, in_full=bool(old)):
            if (rule := f"{lhs} {rhs}") not in self._drafted:
                self._drafted.add(rule)
                weight = sum(float(fields(self._patch.text(place))[0].text) for place in old)
                weight = weight or self._weight(variants[0], siblings, size / len(variants))
                arrow = (
                    size > 1 or "[?" in rule or (self._names.uses_variables and not line.is_lexical)
                )
                own = "" if lines else comment
                lines.append(
                    self._patch.formatted(like, weight, lhs, rhs, arrow=arrow, comment=own)
                )
        return lines
