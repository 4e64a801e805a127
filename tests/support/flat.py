"""Grammars that know nothing of number, case or objects, and a judge that owes nothing to cgw."""

from itertools import pairwise

SINGULAR = {"king", "horse", "castle", "swallow", "Arthur", "Zoot", "he", "she", "him", "her"}
PLURAL = {"ants", "coconuts", "strangers", "they", "them"}
SINGULAR_VERBS = {"drinks", "rides", "carries", "migrates", "goes"}
PLURAL_VERBS = {"drink", "ride", "carry", "migrate"}
VERBS = SINGULAR_VERBS | PLURAL_VERBS | {"rode"}
SUBJECT_PRONOUNS, OBJECT_PRONOUNS = {"he", "she", "they"}, {"him", "her", "them"}


def _words(tag, words):
    return "".join(f"1  {tag:8} {word}\n" for word in words.split())


_NOUNS = "king horse castle swallow ants coconuts strangers"
_VERBS = "drinks drink rides ride carries carry migrates migrate"

ONE_TAG_EACH = f"""\
1  START    S1
1  S1       NP VP .  # a statement

# Phrases
4  NP       Det Noun
2  NP       Proper
2  NP       Pronoun
2  VP       Verb NP
1  VP       Verb

# Words
{_words("Det", "the")}{_words("Noun", _NOUNS)}{_words("Proper", "Arthur Zoot")}\
{_words("Pronoun", "he she they him her them")}{_words("Verb", _VERBS)}"""

TAGS_BY_NUMBER = f"""\
1  START    S1
1  S1       S .  # a statement
1  S        NP VP

# Phrases
6  NP       Det Nbar
2  NP       Proper
2  NP       Pronoun
4  Nbar     NounS
3  Nbar     NounP
1  Nbar     Adj Nbar
1  Nbar     Nbar PP
1  PP       Prep NP
3  VP       Verb NP
2  VP       Verb
1  VP       VP PP
1  Verb     VerbS
1  Verb     VerbP

# Words
{_words("Det", "the a every")}{_words("NounS", "king horse castle")}\
{_words("NounP", "ants coconuts")}{_words("Proper", "Arthur Zoot")}\
{_words("Pronoun", "he she they him them")}{_words("VerbS", "drinks rides carries migrates goes")}\
{_words("VerbP", "drink ride carry migrate")}{_words("Adj", "weary tiny")}\
{_words("Prep", "near with")}"""

SHORTHAND = """\
1  START  -> S1
1  S1     -> NP V (NP) (PP) .  # a statement

# Phrases
3  NP     -> the (Adj) N
2  NP     -> {Arthur | Zoot}
2  NP     -> {he | she | they | him | them}
1  PP     -> {near | with} NP

# Words
1  Adj    -> {weary | tiny}
1  N      -> {king | horse | castle | swallow | ants}
1  V      -> {drinks | drink | rides | ride | rode | migrates | migrate}
"""

ONE_PLURAL = f"""\
1  START    S1
1  S1       NP VP .
6  NP       Det Noun
2  NP       Arthur
{_words("NP", "he him they them")}1  NP       NP PP
1  PP       near NP
4  VP       Verb NP
1  VP       Verb NP PP
3  VP       Verb
{_words("Det", "the a every")}{_words("Noun", "king horse castle swallow ants")}\
{_words("Verb", "drinks drink rides carries migrates goes")}"""

RULES_BY_NUMBER = f"""\
1  START    S1
1  S1       NP VP .
3  NP       the NounS
2  NP       the NounP
1  NP       Arthur
2  NP       Pronoun
2  VP       VerbS NP
2  VP       VerbP NP
1  VP       VerbS
1  VP       VerbP
{_words("NounS", "king horse")}{_words("NounP", "ants")}{_words("Pronoun", "he they him them")}\
{_words("VerbS", "drinks rides migrates")}{_words("VerbP", "drink ride migrate")}"""

FLAT = {
    "one tag each": ONE_TAG_EACH,
    "tags by number": TAGS_BY_NUMBER,
    "rules by number": RULES_BY_NUMBER,
    "one plural": ONE_PLURAL,
    "shorthand": SHORTHAND,
}


def _verb_at(words):
    return next(at for at, word in enumerate(words) if word in VERBS)


def _head_at(words):
    return next(at for at, word in enumerate(words) if word in SINGULAR | PLURAL)


def disagrees(words):
    verb = words[_verb_at(words)]
    return verb in (PLURAL_VERBS if words[_head_at(words)] in SINGULAR else SINGULAR_VERBS)


def has_a_wrong_subject(words):
    return words[0] in OBJECT_PRONOUNS


def has_a_wrong_object(words):
    return not SUBJECT_PRONOUNS.isdisjoint(words[1:])


def has_a_stray_object(words):
    verb, after = words[_verb_at(words) :][:2]
    return verb in {"migrates", "migrate", "goes"} and after not in {".", "near", "with"}


ERRORS = (disagrees, has_a_wrong_subject, has_a_wrong_object, has_a_stray_object)


def is_english(words):
    verb, after = words[_verb_at(words) :][:2]
    lacks_object = verb in {"carries", "carry"} and after in {".", "near", "with"}
    one_of_many = any(
        word in {"a", "every"} and words[at:][_head_at(words[at:])] in PLURAL
        for at, word in enumerate(words)
    )
    after_a_pronoun = any(
        word in SUBJECT_PRONOUNS | OBJECT_PRONOUNS and following == "near"
        for word, following in pairwise(words)
    )
    return not (
        lacks_object or one_of_many or after_a_pronoun or any(error(words) for error in ERRORS)
    )


FAULTS = {
    "the king drink .": disagrees,
    "Arthur rides he .": has_a_wrong_object,
    "Arthur migrates the king .": has_a_stray_object,
}
