"""The terms that a first-day student may not know, to be explained where they are met."""

import re

_TERMS = {
    "auxiliar(y|ies)": "An auxiliary is a helping verb, such as does, has, is or may.",
    "modals?": "A modal is a helping verb with one form, such as can, may or will.",
    "participles?": 'A participle is the form of a verb that follows "has", such as "eaten".',
    "plain (form|verb)": 'The plain form of a verb is the one that follows "to", as in "to eat".',
    "(its|the) case|^Case": 'Case is the form of a pronoun: "he" as a subject, "him" as an object.',
    "determiners?": 'A determiner comes before a noun, as "the" and "every" do.',
    "clauses?": "A clause is a subject with its verb phrase.",
    "gap": 'A gap is the empty place in "what does he eat _ ?", which "what" stands for.',
    "parameters?": "A parameter is a value in brackets, as in NP[sg].",
    "near misses": "A near miss is a bad sentence that is one slip away from a good one.",
    "referee": "The referee is the grammar by which cgw judges sentences. It can be wrong.",
    "backoff": "The backoff is S2, the safety net that takes any string of words.",
    "recall": "Recall is the share of other people's good sentences that S1 parses.",
}


def terms_in(text: str) -> list[str]:
    """The meaning of each term that the text uses."""
    used = (term for term in _TERMS if re.search(rf"\b(?:{term})\b", text, re.I | re.M))
    return [_TERMS[term] for term in used]
