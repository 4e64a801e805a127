"""Guesses what a symbol or a word is from its name.

A category is one character, so that a rule's right side is a string for patterns to match:

    n noun (phrase)   d determiner   a adjective   r adverb   w wh-word   ' possessive 's
    v verb (phrase)   u auxiliary    g gerund or infinitive   c clause
    p preposition     P its phrase   s subordinator           M its clause, or an aside
    & conjunction     . punctuation  x unknown
"""

import re
from functools import lru_cache

from workbench.grammar.model import is_punctuation

UNKNOWN = "x"

_TAG_NAMES = {
    "w": r"wh\w*|wdt|wp|wrb|rel pro\w*",
    "'": r"pos$|poss marker",
    "d": r"det\w*|d|dt|pdt|art(icle)?|poss\w*|prp poss|num\w*|cds?|quant\w*",
    "a": r"adj\w*|a|jj\w*|(comp|super) adj",
    "r": r"adv\w*|rb\w?|neg\w*|not|particle|rp",
    "s": r"sub ?conj\w*|sconj|sc|subord\w*|comp|complementi[sz]er|c",
    "&": r"conj\w*|cc|cconj|coord\w*",
    "p": r"prep\w*|p|in|to|adp",
    "u": r"aux\w*|modal|md|cop(ula)?",
    "v": r"verbs?|verbe|v|vb\w?|v[it]|[it]v|vinf|participle|past|present",
    "n": r"nouns?|nom|n|nn\w*|np|proper|propn|name|pron\w*|pro|prp|pn",
}
_PHRASE_NAMES = {
    "w": r"wh|whnp|whadvp|whpp",
    "n": r"\w?np|n ?bar|nom(inal)?|nml|dp|subj(ect)?|obj(ect)?|noun phrase",
    "v": r"vp|v ?bar|verb phrase",
    "g": r"gp|gerund|infinitive",
    "P": r"pp|prep (p|phrase)",
    "a": r"ap|adj ?p|adj phrase",
    "r": r"adv ?p|adv phrase",
    "M": r"s ?bar|cp|sub|rel(ative)?|rc",
    "c": r"s|sq|sinv|sbarq|sentence|clause|q|question|ip|tp|start|root|top",
}
_WORDS = {
    "u": "be am is are was were been being have has had having do does did "
    "can could may might must shall should will would ought",
    "d": "a an the this these those every each some any no another my your his its our their",
    "n": "i you he she it we they me him her us them there",
    "w": "who whom whose what which where why how",
    "s": "that because if whether although though unless while when",
    "&": "and or but nor either neither",
    "p": "to of in on at by for from with into onto near over under through about above below",
    "r": "not n't never so very also only",
    "'": "'s",
}
_OF_WORD = {word: category for category, words in _WORDS.items() for word in words.split()}
_NAME_PART = re.compile(r"[a-z]NP|[A-Z]?[a-z]+|[A-Z]+(?![a-z])")


def of_word(word: str) -> str:
    """Only English function words tell anything."""
    return "." if is_punctuation(word) else _OF_WORD.get(word.lower(), UNKNOWN)


@lru_cache(maxsize=10_000)
def of_tag(symbol: str) -> str:
    """The first part that tells anything counts, as Noun does in PluralNoun."""
    parts = _parts(symbol)
    found = (_look_up(_TAG_NAMES, parts[first:]) for first in range(len(parts)))
    return next((category for category in found if category != UNKNOWN), UNKNOWN)


@lru_cache(maxsize=10_000)
def of_phrase(symbol: str) -> str:
    return _look_up(_PHRASE_NAMES, _parts(symbol))


def _parts(symbol: str) -> list[str]:
    """`VerbT_pl[sg]` is verb, t and pl. What follows a bracket or a slash is a feature."""
    name = re.split(r"[\[/^|<]", symbol)[0].replace("$", "_poss")
    return [part.lower() for part in _NAME_PART.findall(name)]


def _look_up(names: dict[str, str], parts: list[str]) -> str:
    name = " ".join(parts)
    return next((key for key, start in names.items() if re.match(rf"({start})\b", name)), UNKNOWN)
