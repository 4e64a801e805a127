"""Who judges what: never their own sentence, and with loads as even as that allows."""

import random
from collections import deque
from collections.abc import Mapping, Sequence

from workbench.grammar.problem import InputError


def assign_judges(
    authors: Mapping[str, set[str]], judges: Sequence[str], per_sentence: int, dice: random.Random
) -> dict[str, list[str]]:
    """Each judge's sentences, shuffled."""
    own = {sentence: {name.casefold() for name in names} for sentence, names in authors.items()}
    eligible = {s: [j for j in judges if j.casefold() not in own[s]] for s in sorted(authors)}
    for sentence, able in eligible.items():
        if len(able) < per_sentence:
            raise InputError(
                f'Too few judges: "{sentence}" needs {per_sentence} who did not write it; there '
                f"{'is' if len(able) == 1 else 'are'} {len(able)}. Name more with --judges, or "
                "lower --judges-per-sentence."
            )
    loads: dict[str, dict[str, None]] = {judge: {} for judge in judges}
    for sentence in dice.sample(list(eligible), len(eligible)):
        able = sorted(eligible[sentence], key=lambda judge: (len(loads[judge]), dice.random()))
        for judge in able[:per_sentence]:
            loads[judge][sentence] = None
    while any(_pass_one_on(judge, loads, eligible) for judge in judges):
        pass
    return {judge: dice.sample(list(load), len(load)) for judge, load in loads.items()}


def _pass_one_on(
    first: str, loads: dict[str, dict[str, None]], eligible: Mapping[str, list[str]]
) -> bool:
    """Move a sentence along a chain of judges that ends at one with at least two fewer."""
    wanted = len(loads[first]) - 2
    if min(map(len, loads.values())) > wanted:
        return False
    handed: dict[str, tuple[str, str]] = {}
    queue = deque([first])
    while queue:
        giver = queue.popleft()
        if len(loads[giver]) <= wanted:
            taker = giver
            while taker != first:
                giver, sentence = handed[taker]
                del loads[giver][sentence]
                loads[taker][sentence] = None
                taker = giver
            return True
        for sentence in loads[giver]:
            for taker in eligible[sentence]:
                if taker != first and taker not in handed and sentence not in loads[taker]:
                    handed[taker] = giver, sentence
                    queue.append(taker)
    return False
