"""Small helpers for messages."""

import math
import re
import unicodedata
from collections.abc import Container, Iterable
from itertools import chain, count

_UNSAFE = re.compile(
    "[\x00-\x08\x0b-\x1f\x7f-\x9f\u200b\u2028\u2029\u202a-\u202e\u2066-\u2069\ufeff\ud800-\udfff]"
)


def printable(text: str) -> str:
    """Show control characters as pictures, one for one, so that none reaches the terminal."""
    return _UNSAFE.sub(lambda found: chr(0x2400 + ord(found[0])) if found[0] < " " else "�", text)


def counted(number: int, noun: str, plural: str = "") -> str:
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def listed(items: Iterable[str], most: int = 5) -> str:
    """`a, b and 3 more`."""
    names = list(items)
    if len(names) > most:
        return f"{', '.join(names[:most])} and {len(names) - most:,} more"
    return " and ".join(filter(None, [", ".join(names[:-1]), *names[-1:]]))


def spaced(words: Iterable[str], most: int = 12) -> str:
    """For symbols, where a comma between them could be taken for one of them."""
    names = list(words)
    return " ".join(names[:most]) + (f" (and {len(names) - most:,} more)" if names[most:] else "")


def quoted_words(words: Iterable[str]) -> str:
    """Each in quotes of its own, so that they cannot be read as a sentence."""
    return listed((f'"{word}"' for word in words), 12)


def shortened(text: str, most: int = 60) -> str:
    """Cut between two words, unless the first is too long by itself."""
    return text if len(text) <= most else (text[:most].rpartition(" ")[0] or text[: most - 1]) + "…"


def name_key(name: str) -> str:
    """Without capitals, accents and spaces, for matching and sorting names."""
    letters = "".join(filter(str.isalnum, unicodedata.normalize("NFKD", name).casefold()))
    return letters or name


def bits(value: float, places: int = 2) -> str:
    return "∞" if math.isinf(value) else f"{value + 0.0:.{places}f}"


def show_probability(log2_prob: float) -> str:
    """Also where the probability is too small for a double."""
    if log2_prob > -1000 or math.isinf(log2_prob):
        return f"{2**log2_prob:.3g}"
    exponent, fraction = divmod(log2_prob * math.log10(2), 1)
    return f"{10**fraction:.2f}e{exponent:.0f}"


def closest(name: str, candidates: Iterable[str]) -> str | None:
    """The candidate that `name` is most likely a slip for, if any is near enough."""
    from rapidfuzz import process
    from rapidfuzz.distance import OSA

    near = process.extract(
        name,
        [each for each in candidates if each != name and abs(len(each) - len(name)) < 3],
        scorer=OSA.distance,
        processor=str.lower,
        score_cutoff=0 if sum(map(str.isalnum, name)) < 2 else 1 if len(name) < 6 else 2,
        limit=None,
    )
    # Among equals, swapped letters are a likelier slip than changed ones.
    ranked = sorted(near, key=lambda hit: (hit[1], sorted(hit[0]) != sorted(name), hit[0]))
    return ranked[0][0] if ranked else None


def did_you_mean(name: str, candidates: Iterable[str]) -> str:
    """A sentence to append to a message, or nothing."""
    guess = closest(name, candidates)
    return f" Did you mean {guess}?" if guess else ""


def fresh_name(wanted: str, taken: Container[str]) -> str:
    numbered = (f"{wanted}{number}" for number in count(2))
    return next(name for name in chain([wanted], numbered) if name not in taken)
