"""A starter in an instructor's own words, from a word table and some sentences."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import chain
from pathlib import Path

from workbench.analysis.vocabulary import tags_in_heading
from workbench.coach.edition import Edition
from workbench.coach.referee import Referee, edition_referee, english_referee
from workbench.coach.textbook import textbook_of
from workbench.engine.sampler import sampler_of
from workbench.grammar.model import is_punctuation
from workbench.grammar.parameters import base_name
from workbench.grammar.sentences import (
    Sentence,
    Words,
    read_sentence_file,
    read_words,
    tokenize_typed,
    too_long,
)
from workbench.grammar.writing import is_valid_symbol
from workbench.support.errors import BrokenFiles, InputError
from workbench.support.files import read_text
from workbench.support.limits import MAX_EDITION_WORDS
from workbench.support.wording import counted, did_you_mean, listed, quoted_words
from workbench.team import shipped
from workbench.team.folder import team_of_texts
from workbench.team.layout import SENTENCE_FILES, WORD_FILES
from workbench.team.new_folders import require_no_grammar, write_starter
from workbench.team.word_table import TABLE_FILE, WordTable, read_table, table_text

_NEEDED = {"Noun": "king", "Proper": "Arthur", "VerbT": "carries", "Det": "the", "Prep": "near"}
"""The starter's tags, each with a known word that has it."""
_OWN_SENTENCES = 20
_Block = tuple[list[str], list[tuple[str, str]]]
"""A group of Vocab.gr: its comments, and each entry with its tag."""


def new_edition(root: Path, table_file: Path, sentence_file: Path | None) -> tuple[list[str], ...]:
    """Returns the new files' names, and what the instructor should know."""
    require_no_grammar(root)
    # As for the plain starter, a word list and sentences that are there already stay.
    own_words, own_sentences = (
        next((root / name for name in names if (root / name).is_file()), None)
        for names in (WORD_FILES, SENTENCE_FILES)
    )
    if own_sentences and sentence_file and read_text(own_sentences) != read_text(sentence_file):
        raise InputError(f"{root} already holds {own_sentences.name}. Choose another folder.")
    given = read_table(read_text(table_file), str(table_file))
    listed_words = read_words(read_text(own_words)) if own_words else frozenset()
    source = sentence_file or own_sentences
    known = {*given, *listed_words} | (english_referee().words & shipped.small_words())
    sentences = [
        each._replace(words=tokenize_typed(each.text, known))
        for each in (read_sentence_file(source) if source else ())
    ]
    if overlong := [*filter(None, map(too_long, sentences))]:
        raise BrokenFiles(overlong)
    notes, table = completed(given, [*sorted(listed_words), *chain(*(s.words for s in sentences))])
    if own_words and (extra := [word for word in table if word not in listed_words]):
        raise InputError(f"{own_words} lacks {quoted_words(extra)}. Add them, or remove that file.")
    _require_usable(table, table_file)

    stored = table_text(table)
    referee, texts = edition_referee(stored), starter_texts(stored)
    tags = (team := team_of_texts(texts)).s1.tags
    if lacking := [f'"{word}"' for tag, word in _NEEDED.items() if tag not in tags]:
        raise InputError(
            f"{table_file}: The starter needs words like {listed(lacking)}. Add a line for each, "
            "as in: wizard king"
        )
    if not sentences:
        drawn = sampler_of(textbook_of(referee).grammar).draw(range(200), most_words=12).sentences
        examples = [words for words in dict.fromkeys(drawn) if len(words) > 3]
        sentences = [*map(Sentence, sorted(examples[:_OWN_SENTENCES], key=len))]
        notes.append(f"cgw wrote the {len(sentences)} dev sentences. Read them over.")
    texts |= {} if own_sentences else {"dev.sen": "".join(f"{s.text}\n" for s in sentences)}
    texts |= {} if own_words else {WORD_FILES[1]: "".join(f"{word}\n" for word in table)}
    if table_file.resolve() == (root / TABLE_FILE).resolve():
        raise InputError(f"cgw writes {root / TABLE_FILE} itself. Move your table out of {root}.")
    texts[TABLE_FILE] = stored
    write_starter(root, texts, team, "a word table")
    return list(texts), [*notes, *_report(table, table_file, sentences, referee)]


def starter_texts(table_file_text: str) -> dict[str, str]:
    table, texts = read_table(table_file_text), shipped.grammar_texts("starter")
    edition = edition_referee(table_file_text).edition
    assert edition
    vocabulary = _vocabulary(texts["Vocab.gr"], edition, table, _unplaced(table))
    return texts | {"S1.gr": edition.quoted(texts["S1.gr"]), "Vocab.gr": vocabulary}


def completed(given: WordTable, others: Sequence[str]) -> tuple[list[str], WordTable]:
    """With the words of the sentences. A word may also be like an earlier one of the table."""
    known, table, notes = english_referee().words, dict[str, Words](), []
    for word, like in given.items():
        models = (table.get(each) or (each,) if each not in known else (each,) for each in like)
        table[word] = (*dict.fromkeys(chain(*models)),)
    table |= {word: () for word in others if word not in table}
    if "." not in table:
        table |= {word: () for word in sorted(shipped.small_words()) if word not in table}
        notes.append(
            'There was no ".", so the exercise\'s small words and punctuation were added, such as '
            '"the" and "might". To choose them yourself, put each on a line of the table.'
        )
    return notes, table


def _require_usable(table: WordTable, file: Path) -> None:
    if len(table) > MAX_EDITION_WORDS:
        raise InputError(f"{file}: An edition may have {MAX_EDITION_WORDS:,} words. Use fewer.")
    english, starter = english_referee(), team_of_texts(shipped.grammar_texts("starter")).whole
    grammars = english.grammar, textbook_of(english).grammar, starter
    symbols = {base_name(symbol) for grammar in grammars for symbol in grammar.nonterminals}
    if bad := [w for w in table if w in symbols or "[" in w or not is_valid_symbol(w)]:
        raise InputError(
            f"{file}: A rule would not read {quoted_words(bad)} as a word, but as a symbol or as "
            "shorthand. Spell it in another way."
        )


def _unplaced(table: WordTable) -> list[str]:
    """Those that hints could not offer, and that are no small word of the referee's either."""
    taught, known = textbook_of(english_referee()).grammar.live_words, english_referee().words
    return [
        word
        for word, like in table.items()
        if (taught.isdisjoint(like) if like else word not in known)
    ]


def _vocabulary(text: str, edition: Edition, table: WordTable, unplaced: Sequence[str]) -> str:
    """The starter's groups, under their headings. No word has the same tag twice."""
    blocks: list[_Block] = []
    for block in text.strip().split("\n\n"):
        comments = [line for line in block.split("\n") if line.startswith("#")]
        rules = [line.split() for line in block.split("\n") if not line.startswith("#")]
        entries = [
            (tag, entry)
            for _, tag, *old in rules
            for entry in _entries(old, edition)
            if entry not in unplaced
        ]
        if entries or not rules:
            blocks.append(([_heading(c, edition) for c in comments], [*dict.fromkeys(entries)]))
    blocks = _with_each_word_once(blocks)
    grouped = {entry for _, own in blocks for _, entry in own}
    if others := [("Misc", word) for word in table if word not in grouped]:
        blocks.append((["# Other words. Give them tags of your own."], others))
    lines = ([*comments, *(f"1   {tag:8}{e}" for tag, e in own)] for comments, own in blocks)
    return "\n\n".join(map("\n".join, lines)) + "\n"


def _with_each_word_once(blocks: Sequence[_Block]) -> list[_Block]:
    """A word that several groups have under Misc moves to a group that suggests all their tags."""
    suggested = defaultdict(list)
    for comments, entries in blocks:
        for entry in (entry for tag, entry in entries if tag == "Misc"):
            suggested[entry].append(tags_in_heading(comments[0]))
    several = defaultdict(list)
    for entry, tags in suggested.items():
        if tags[1:]:
            several[", ".join(dict.fromkeys(chain(*tags)))].append(("Misc", entry))
    moved = set(chain(*several.values()))
    kept = [
        (c, [e for e in own if e not in moved]) for c, own in blocks if not own or set(own) - moved
    ]
    return kept + [
        ([f"# Words of several kinds ({tags})".removesuffix(" ()")], own)
        for tags, own in several.items()
    ]


def _entries(old: Sequence[str], edition: Edition) -> list[str]:
    """A name of several words stays only as it is."""
    if old[1:]:
        return [" ".join(old)] if all(word in edition.heirs(word) for word in old) else []
    return edition.heirs(old[0])


def _heading(comment: str, edition: Edition) -> str:
    """Its examples follow a colon."""
    return re.sub(r"(?<=: )[a-z ,]+(?=\.$| \()", lambda found: edition.example(found[0]), comment)


def _report(
    table: WordTable, file: Path, sentences: Sequence[Sentence], referee: Referee
) -> Iterator[str]:
    english, unplaced, problems = english_referee(), _unplaced(table), []
    for word, like in table.items():
        if unknown := [each for each in like if each not in english.words]:
            guess = did_you_mean(unknown[0], shipped.exercise_words())
            problems.append(
                f'{file}: "{word}" is like "{unknown[0]}", which cgw does not know.{guess}'
            )
    if unplaced:
        problems.append(
            f"{file}: cgw cannot place {quoted_words(unplaced)}, so the coach cannot be relied on "
            "for a sentence with such a word. After each, write a known word that is used in the "
            "same way. If there is none, leave it out."
        )
    nouns = (w for w in table if referee.edition and "Noun[sg]" in referee.edition.classes_of(w))
    if vowels := [word for word in nouns if word[0] in "aeiou" and "a" in table]:
        problems.append(
            f'{file}: The referee goes by classes, and will accept "a {vowels[0]}". To prevent '
            f'that, leave out "a", or {quoted_words(vowels)}.'
        )
    verdicts = referee.judge([each.words for each in sentences])
    for each, verdict in zip(sentences, verdicts, strict=True):
        if not verdict:
            cause = "rejects" if verdict is False else "cannot use some word of"
            stop = "" if is_punctuation(each.words[-1]) else " It has no closing mark."
            problems.append(f'{each.file}:{each.line}: The referee {cause} "{each.text}"{stop}')
    yield from problems
    yield (
        f"{len(table) - len(unplaced):,} of {counted(len(table), 'word')} are placed, and the "
        f"referee accepts {verdicts.count(True)} of {counted(len(sentences), 'sentence')}."
    )
    if problems:
        yield "The folder works as it is. To mend these, edit your files and make a new folder."
