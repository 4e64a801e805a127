"""Writes textbook lines into a team's files: in its symbols, beside their relatives."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from functools import cached_property
from itertools import count

from workbench.coach.hints.translation import MOST_RULES, Translator, Variant
from workbench.coach.textbook import BookLine
from workbench.edit.patch import Patch, Place
from workbench.grammar.model import Rule, RuleLine
from workbench.grammar.parameters import VARIABLE, split_symbol
from workbench.grammar.read.lines import parse_line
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
        self._asked_for = set(variants)
        self._replaced: dict[Place, Variant] = {}
        self._variables: dict[str, str] = {}
        while self._upgrade_old_lines():
            pass
        self._add_word_classes()

    @property
    def renames(self) -> dict[str, str]:
        tokens = (t for v in self._variants for t in (v.lhs, *v.tokens) if self._names.is_symbol(t))
        families = (self._names.family(split_symbol(token)[0]) for token in tokens)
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
            derivations = [self._translator.derivation(rule) for rule in rules[:MOST_RULES]]
            if not all(derivations) or rules[MOST_RULES:]:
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
        translator = self._translator
        tokens = (t for v in self._variants if not self._is_there(v) for t in (v.lhs, *v.tokens))
        tags = [
            split_symbol(t) for t in tokens if self._names.is_symbol(t) and self._book.is_tag(t)
        ]

        def is_used(symbol: str) -> bool:
            name, values = split_symbol(symbol)
            return any(
                own == name
                and all(
                    a == b or (a[0] == "?" and b in translator.live)
                    for a, b in zip(wanted, values, strict=True)
                )
                for own, wanted in tags
            )

        for line in self._book.lines:
            for variant in (
                translator.variants(line)
                if line.is_lexical and any(is_used(r.lhs) for r in line.rules)
                else ()
            ):
                if not variant.binding or is_used(variant.lhs):
                    self._variants[variant] = None

    @cached_property
    def _written(self) -> set[tuple[str, tuple[str, ...]]]:
        """The team's rules, and its lines with their variables left in."""
        lines = (line.parsed for line in self._team.reading.arrow_lines)
        return {*self._team.s1.sources, *((x.lhs, rhs) for x in lines for rhs in x.expansions)}

    def _is_there(self, variant: Variant) -> bool:
        return not self._missing(variant, {})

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

    def _missing(
        self, variant: Variant, renames: dict[str, str], undefined: Collection[str] = ()
    ) -> list[tuple[str, ...]]:
        """The right sides, in the team's symbols, that it may use and does not have."""
        spell, as_now = self._names.spell, {new: old for old, new in renames.items()}
        lhs, found = self._with_variables(spell(variant.lhs)), []
        for tokens in variant.expansions:
            rhs = tuple(self._with_variables(spell(token)) for token in tokens)
            allowed = all(
                t not in undefined if self._names.is_symbol(t) else t in self._words for t in tokens
            )
            there = (as_now.get(lhs, lhs), tuple(as_now.get(s, s) for s in rhs)) in self._written
            if allowed and not there and rhs != (lhs,):
                found.append(rhs)
        return list(dict.fromkeys(found))

    def _with_variables(self, text: str) -> str:
        """The textbook's variables, under names that the team has declared for them or has free."""

        def own(found: re.Match[str]) -> str:
            variable, declared = found[0].rstrip("0123456789"), self._team.reading.variables
            if variable not in self._variables:
                values = set(self._book.source.reading.variables[variable])
                same = (
                    name for name in (variable, *declared) if set(declared.get(name, ())) == values
                )
                free = (name for n in count() if (name := variable + "x" * n) not in declared)
                self._variables[variable] = next(same, None) or next(free)
            return self._variables[variable] + found[0][len(variable) :]

        return VARIABLE.sub(own, text)

    def _right_sides(
        self, variants: Sequence[Variant], renames: dict[str, str]
    ) -> list[tuple[str, int]]:
        """The lines' right sides, each with the number of expansions that it holds."""
        undefined = [t for variant in variants for t in variant.tokens if not self._is_defined(t)]
        missing = [
            *dict.fromkeys(rhs for v in variants for rhs in self._missing(v, renames, undefined))
        ]
        if not self._names.uses_arrows or len(missing) < 2:
            return [(" ".join(rhs), 1) for rhs in missing]
        if variants[0].line.is_lexical:
            return as_choices(map(" ".join, missing))
        return [(in_shorthand(missing), len(missing))]

    def _siblings(self, variant: Variant) -> list[Rule]:
        names, s1 = self._names, self._team.s1
        family = names.family(split_symbol(variant.lhs)[0])
        symbols = (
            [names.spell(variant.lhs)] if family.style == "by value" else family.members.values()
        )
        rules = (r for symbol in dict.fromkeys(symbols) for r in s1.by_lhs.get(symbol, ()))
        return [rule for rule in rules if not is_backoff_file(rule.file)]

    def _rate(self, variant: Variant, siblings: Sequence[Rule]) -> float:
        """The team's weight for one of the textbook's, going by the rules that both have."""
        own = [rule for rule in siblings if rule.lhs == siblings[0].lhs]
        total = sum(rule.weight for rule in own)
        if not total:
            return 1.0
        tops = [
            self._book.line_of.get(next(iter(self._translator.derivation(rule)), ("", ())))
            for rule in own
        ]
        book_total = sum(r.weight for r in self._book.grammar.by_lhs[variant.line.rules[0].lhs])
        known = sum(line.parsed.weight for line in set(tops) if line)
        shared = sum(rule.weight for rule, line in zip(own, tops, strict=True) if line)
        rate = shared / known if known and 2 * shared > total else total / book_total
        return self._scale * min(rate, total / variant.line.parsed.weight)

    def changes(self) -> dict[str, str]:
        patch, renames, names = Patch(self._team), self.renames, self._names
        patch.rename(renames)
        order = {line: at for at, line in enumerate(self._book.lines)}
        paragraphs: dict[tuple[str, bool], list[tuple[Variant, str]]] = defaultdict(list)
        texts: dict[tuple[str, str], None] = {}
        for place in self._replaced:
            patch.replace(place, [])
        alike: dict[tuple[BookLine, str], list[Variant]] = defaultdict(list)
        for variant in sorted(self._variants, key=lambda each: order[each.line]):
            alike[variant.line, names.spell(variant.lhs)].append(variant)
        for variants in alike.values():
            variant = variants[0]
            lexical, siblings = variant.line.is_lexical, self._siblings(variant)
            old = [place for place, new in self._replaced.items() if new in variants]
            models = siblings or patch.own_rules(lexical=lexical)
            last = max((rule.file == models[-1].file, rule.file, rule.line) for rule in models)[1:]
            lhs, like = self._with_variables(names.spell(variant.lhs)), old[0] if old else last
            lines: list[str] = []
            for rhs, size in self._right_sides(variants, {} if old else renames):
                if (lhs, rhs) in texts:
                    continue
                texts[lhs, rhs] = None
                weight = self._weight(variant, siblings, old, size / len(variants))
                arrow = (
                    size > 1
                    or bool(VARIABLE.search(f"{lhs} {rhs}"))
                    or (names.uses_variables and not lexical)
                )
                comment = variant.line.comment or (
                    variant.line.construction.label
                    if siblings and variant.line.is_construction
                    else ""
                )
                kept = patch.text(like).partition("#")[2].strip() if old else ""
                comment = kept if old else "" if lines else comment
                lines.append(patch.formatted(like, weight, lhs, rhs, arrow=arrow, comment=comment))
            if old:
                patch.replace(old[0], lines)
            elif siblings:
                patch.add_after(last, lines)
            else:
                paragraphs[names.family(split_symbol(variant.lhs)[0]).name, lexical] += [
                    (variant, x) for x in lines
                ]
        self._write_paragraphs(patch, paragraphs)
        self._declare(patch, (" ".join(each) for each in texts))
        return patch.changes()

    def _weight(
        self, variant: Variant, siblings: Sequence[Rule], old: Sequence[Place], size: float
    ) -> float:
        share = size / len(set(variant.expansions))
        if old:
            lines = (parse_line(self._team.lines[file][number - 1]) for file, number in old)
            return share * sum(line.weight for line in lines if isinstance(line, RuleLine))
        if not variant.line.is_lexical:
            return float(
                f"{share * variant.line.parsed.weight * self._rate(variant, siblings):.2g}"
            )
        weights = sorted(rule.weight for rule in siblings if rule.weight)
        usual = weights[len(weights) // 2] * size if weights else share * variant.line.parsed.weight
        return float(f"{usual:.2g}")

    def _write_paragraphs(
        self, patch: Patch, paragraphs: dict[tuple[str, bool], list[tuple[Variant, str]]]
    ) -> None:
        headed = set()
        for (_, lexical), lines in paragraphs.items():
            if lines:
                construction, last = (
                    lines[0][0].line.construction,
                    patch.own_rules(lexical=lexical)[-1],
                )
                is_news = construction not in headed and (
                    lexical or any(v in self._asked_for for v, _ in lines)
                )
                headed.add(construction)
                heading = self._book.glossary.get(split_symbol(lines[0][0].lhs)[0]) or (
                    str(construction) if is_news else ""
                )
                patch.add_paragraph((last.file, last.line), heading, (text for _, text in lines))

    def _declare(self, patch: Patch, lines: Iterable[str]) -> None:
        used = {
            variable.rstrip("0123456789") for line in lines for variable in VARIABLE.findall(line)
        }
        for variable, values in self._book.source.reading.variables.items():
            own = self._variables.get(variable)
            if own in used and own and own not in self._team.reading.variables:
                patch.declare(own, values, self._book.glossary.get(variable, ""))
