"""The scores of the folders in tests/data/dialects, with none of cgw's reader, layout or engine."""

import math
import re
from types import SimpleNamespace

from tests.support import reference
from tests.support.builders import DIALECTS, DIALECTS_FOLDER, FIVE_FILES, PROJECT

BUILT_IN_SENTENCES = PROJECT / "sample_sentences/dev.sen"


def _lines(path):
    lines = (line.partition("#")[0].strip() for line in path.read_text("utf-8").split("\n"))
    return [line for line in lines if line]


def _expansions(tokens):
    """Takes shorthand off the list, up to the end or to an unmatched closing bracket."""
    finished, current = [], [()]
    while tokens and (token := tokens.pop(0)) not in ("}", ")"):
        if token == "|":
            finished, current = finished + current, [()]
            continue
        if token in ("{", "("):
            choices = _expansions(tokens) + ([()] if token == "(" else [])
        else:
            choices = [()] if token == "e" else [(token,)]
        current = [head + tail for head in current for tail in choices]
    return finished + current


def _rules(folder, files):
    rules = []
    for line in (line for name in files for line in _lines(folder / name)):
        weight, lhs, *rhs = line.split()
        flat = [tuple(rhs)]
        if rhs[:1] == ["->"]:
            flat = _expansions(re.findall(r"[(){}|]|[^\s(){}|]+", " ".join(rhs[1:])))
        rules += [(lhs, each, float(weight) / len(flat)) for each in flat]
    # In `. .` the right side is the word. Everywhere else, the name means the tag.
    tags = {lhs: f"the tag {lhs}" for lhs, rhs, _ in rules if rhs == (lhs,)}
    return [
        (tags.get(lhs, lhs), rhs if rhs == (lhs,) else tuple(tags.get(s, s) for s in rhs), weight)
        for lhs, rhs, weight in rules
    ]


def _probabilities(rules):
    return reference.probabilities(SimpleNamespace(rules=rules))


def whole_grammar(name):
    return _probabilities(_rules(DIALECTS_FOLDER / name, DIALECTS[name].files))


def expected_scores(name):
    """In the shape of `cgw score --json`."""
    folder, (files, start, sentence_file) = DIALECTS_FOLDER / name, DIALECTS[name]
    whole = whole_grammar(name)
    if files == FIVE_FILES:
        s1, s1_start = _probabilities(_rules(folder, ["S1.gr", "S1_Vocab.gr"])), "S1"
    else:
        s1, s1_start = {rule: p for rule, p in whole.items() if rule != (start, ("S2",))}, start

    def log2(words, combine):
        found = reference.sentence_probability(whole, start, words, combine)
        return math.log2(found) if found else None

    texts = _lines(folder / sentence_file if sentence_file else BUILT_IN_SENTENCES)
    sentences = [
        {
            "text": " ".join(words),
            "s1": reference.sentence_probability(s1, s1_start, words, max) > 0,
            "log2_prob": log2(words, sum),
            "log2_best": log2(words, max),
        }
        for words in (tuple(text.split()) for text in texts)
    ]
    length = sum(len(text.split()) for text in texts)

    def bits_per_word(key):
        figures = [each[key] for each in sentences]
        return None if None in figures else -sum(figures) / length

    return {
        "grammar_files": sorted(files),
        "s1_covered": sum(each["s1"] for each in sentences),
        "words": length,
        "cross_entropy": bits_per_word("log2_prob"),
        "best_parse_cross_entropy": bits_per_word("log2_best"),
        "sentences": sentences,
    }
