"""Words in sentences that are outside the vocabulary."""

import re
from collections.abc import Iterable

from workbench.grammar.sentences import Sentence, tokenize_typed
from workbench.support.errors import Mend, Problem
from workbench.support.limits import MOST_LISTED
from workbench.support.wording import counted, did_you_mean, shortened
from workbench.team.folder import Team


def word_problems(
    team: Team, sentences: Iterable[Sentence], most: int = MOST_LISTED
) -> list[Problem]:
    """One problem for each such word, at its first use."""
    uses: dict[str, list[Sentence]] = {}
    for sentence in sentences:
        for word in dict.fromkeys(sentence.words):
            if word not in team.vocabulary:
                uses.setdefault(word, []).append(sentence)
    problems = []
    for word, (first, *others) in list(uses.items())[:most]:
        meant = tokenize_typed(word, team.vocabulary)
        if len(meant) > 1 and team.vocabulary.issuperset(meant):
            advice = f"Punctuation needs a space on each side. Write: {' '.join(meant)}"
        elif team.vocabulary.issuperset(meant):
            advice = f"Capitals and spelling matter. Write: {meant[0]}"
        elif word.startswith("#"):
            advice = "A comment in a sentence file needs a line of its own."
        else:
            remedy = "Reword the sentence." if team.allowed_words else "Give it a tag, or reword."
            advice = did_you_mean(word, team.vocabulary).strip() or remedy
        what = "an allowed word" if team.allowed_words else "a word of the grammar"
        also = f" (also in {counted(len(others), 'other sentence')})" if others else ""
        message = f"{shortened(word)} is not {what}{also}. {advice}"
        mend = None
        if team.vocabulary.issuperset(meant) and first.file in team.texts:
            lines, right = team.lines[first.file], " ".join(meant)
            token = re.compile(rf"(?<!\S){re.escape(word)}(?!\S)")
            numbers = dict.fromkeys(each.line for each in (first, *others))
            edits = ((first.file, n, (right.join(token.split(lines[n - 1])),)) for n in numbers)
            mend = Mend(f"Write {right}", tuple(edits))
        problems.append(
            Problem(first.file, first.line, "sentence-word", "error", message, mend=mend)
        )
    return problems
