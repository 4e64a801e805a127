"""Writes a grammar in NLTK's notation."""

import math
import os
import re
from pathlib import Path

import numpy as np

from workbench.engine.pcfg import pcfg_of
from workbench.export.checks import REFUSED, require_exportable, require_same
from workbench.export.forms import empty_probabilities, normal_form
from workbench.export.layouts import renamed, sentence_and_word_texts
from workbench.grammar.model import Grammar, Rule
from workbench.grammar.nltk.reader import translate
from workbench.grammar.notation import NLTK_GRAMMAR, terminal
from workbench.grammar.writing import name_for_word
from workbench.support.errors import BrokenFiles, InputError
from workbench.support.files import create_folder, require_unused
from workbench.support.progress import checkpoint
from workbench.support.wording import counted, fresh_name, listed
from workbench.team.folder import Team, team_of_texts
from workbench.team.layout import NLTK_ENDINGS

_WHOLE_FILE, _S1_FILE = "grammar.pcfg", "S1.pcfg"
_NAME = re.compile(f"(?>{terminal('NAME', NLTK_GRAMMAR)})")


def export_nltk(team: Team, out: Path) -> list[str]:
    """`out` is a new folder, or a file if it is named like one of NLTK's. Returns a report."""
    require_exportable(team)
    one_file = out.suffix in NLTK_ENDINGS
    if one_file and os.path.lexists(out):
        raise InputError(
            f"There is a file {out} already, and cgw never overwrites. Choose another."
        )
    require_unused(out)
    checkpoint("Rewriting the rules")
    whole, notes = nltk_text(team.whole)
    texts = {out.name if one_file else _WHOLE_FILE: whole}
    if not one_file and team.s1 is not team.whole and _has_sentences(team.s1):
        texts[_S1_FILE] = nltk_text(team.s1)[0]
        notes.append(
            f"{_WHOLE_FILE} is the whole grammar, and {_S1_FILE} is S1 without the backoff."
        )
    checkpoint("Reading the export back")
    read = {name: _read_back(text, name) for name, text in texts.items()}
    first = next(iter(read))
    require_same(team, read[first], read.get(_S1_FILE), "First mend what cgw check lists.")
    if not one_file:
        texts |= sentence_and_word_texts(team)
    folder = out.parent if one_file else out
    create_folder(folder, texts)
    return [
        f"Wrote {counted(len(read[first].rules), 'rule')} for NLTK to {folder}: {listed(texts)}.",
        "Read back and checked: every sentence keeps its probability.",
        *notes,
        f'To load it: nltk.PCFG.fromstring(open({str(folder / first)!r}, encoding="utf-8").read())',
    ]


def nltk_text(source: Grammar) -> tuple[str, list[str]]:
    """The text, and notes on what had to change."""
    if not _has_sentences(source):
        raise InputError(
            f"{REFUSED}, because every rule of {source.start} has the weight 0. Raise one."
        )
    _require_quotable(source)
    names, notes = _spellable_names(source), []
    grammar = Grammar(tuple(renamed(source, names)), names.get(source.start, source.start))
    if names:
        examples = listed((f"{old} is {new}" for old, new in names.items()), 3)
        notes.append(f"Symbols are renamed where NLTK could not read them: {examples}.")
    if any(rule.weight and not rule.rhs for rule in grammar.rules):
        grammar = _without_empty_phrases(grammar)
        notes.append(
            "NLTK's ViterbiParser cannot use empty rules, so they are folded into the others. "
            "Trees lose their empty nodes, and parses that differed only there become one."
        )
    lines = [f"%start {grammar.start}"]
    for (lhs, rhs), probability in pcfg_of(grammar).probability.items():
        if probability:
            symbols = (each if each in grammar.nonterminals else _quoted(each) for each in rhs)
            # NLTK reads no exponent, and refuses what rounding has pushed past 1.
            figure = np.format_float_positional(min(probability, 1.0), trim="0")
            lines.append(" ".join([lhs, "->", *symbols, f"[{figure}]"]))
    return "\n".join(lines) + "\n", notes


def _has_sentences(grammar: Grammar) -> bool:
    return any(rule.weight for rule in grammar.by_lhs.get(grammar.start, ()))


def _quoted(word: str) -> str:
    return f'"{word}"' if "'" in word else f"'{word}'"


def _require_quotable(grammar: Grammar) -> None:
    for rule in grammar.rules:
        for word in grammar.words_in(rule.production) if rule.weight else ():
            if "'" in word and '"' in word:
                message = (
                    f"{REFUSED}, because NLTK cannot quote {word}, which holds both kinds of "
                    "quotation mark. Take one kind out of it."
                )
                raise BrokenFiles([rule.problem("unknown-word", "error", message)])


def _spellable_names(grammar: Grammar) -> dict[str, str]:
    names, taken = {}, {*grammar.nonterminals, *grammar.words}
    for symbol in grammar.nonterminals:
        if symbol in grammar.words or not _NAME.fullmatch(symbol):
            wanted = "_".join(re.findall(r"[\w/]+", symbol.replace("$", "S")))
            names[symbol] = fresh_name(wanted or f"{name_for_word(symbol)}_tag", taken)
            taken.add(names[symbol])
    return names


def _without_empty_phrases(grammar: Grammar) -> Grammar:
    """The empty sentence keeps its share, under a new start symbol."""
    empty = empty_probabilities(grammar)[grammar.start]
    if math.isclose(empty, 1):
        return grammar
    result = normal_form(grammar, "plain")
    if not empty:
        return result
    top = fresh_name(f"{grammar.start}_or_empty", {*result.nonterminals, *result.words})
    return Grammar(
        (Rule(top, (result.start,), 1 - empty), Rule(top, (), empty), *result.rules), top
    )


def _read_back(text: str, name: str) -> Grammar:
    translation = translate(text, name)
    return Grammar(team_of_texts({name: translation.text}).whole.rules, translation.start)
