"""Random sentences.

Each choice is a race between the sibling rules, with times hashed from the rule and from the
node's place in the tree. So an edit changes only the samples in which an edited rule wins or
loses a race, and reordering lines changes none.
"""

import hashlib
import math
import random
from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from workbench.engine import jit
from workbench.engine.derivations import Derivations
from workbench.engine.pcfg import NONE, Floats, Ints, Pcfg, for_recent_grammars, pcfg_of
from workbench.grammar.model import Grammar, Production
from workbench.support.limits import MAX_SENTENCE_WORDS
from workbench.support.progress import checkpoint

MAX_STEPS = 20_000
_ROOM = 5 * MAX_STEPS
_USUAL_NODES, _SECONDS_A_STEP = 30, 1.3e-6
_LOG_RANGE, _RANGE = math.log(2**64), float(2**64)
Keys = NDArray[np.uint64]
Spine = Sequence[tuple[int, int]]
"""A forced path down from the root: each step is a production's number, and the position of the
child that takes the next step."""
_LONGEST_DETOUR = 12
_TOLL = 1e-9
"""On every step, so that the likeliest way down never goes round a loop."""
_EVENING = 0.3


class _Tables(NamedTuple):
    options: Ints
    """The productions that can be chosen, grouped by their left sides."""
    option_start: Ints
    option_key: Keys
    mean_time: Floats
    rhs: Ints
    rhs_start: Ints
    child_key: Keys


@lru_cache(maxsize=100_000)
def _hash(text: str) -> int:
    digest = hashlib.blake2b(text.encode(errors="replace"), digest_size=8).digest()
    return int.from_bytes(digest) | 1


def _hashes(texts: Iterable[str]) -> Keys:
    return np.fromiter(map(_hash, texts), np.uint64)


def _child_keys(pcfg: Pcfg) -> Keys:
    """Equal children of one rule are told apart by counting from the right."""
    alike = pcfg.rhs_owner * len(pcfg.names) + pcfg.rhs
    order, from_right = np.argsort(alike, kind="stable"), np.empty(len(alike), np.uint64)
    from_right[order] = alike[order].searchsorted(alike[order], "right") - np.arange(len(alike))
    return _hashes(pcfg.names)[pcfg.rhs] * from_right


@jit.kernel
def _draw(
    tables: _Tables,
    roots: Ints,
    seeds: Keys,
    spines: Ints,
    spine_start: Ints,
    most_words: int,
    out: Ints,
    ends: Ints,
) -> int:
    """Writes productions to `out` until that may be full, and gives the number of samples done."""
    options, option_start, option_key, mean_time, rhs, rhs_start, child_key = tables
    stack, keys = np.empty((2, 2 * MAX_STEPS), np.int64), np.empty(2 * MAX_STEPS, np.uint64)
    used = 0
    for sample in range(len(roots)):
        if used + MAX_STEPS >= len(out):
            return sample
        first, last_step = used, spine_start[sample + 1]
        stack[0, 0], stack[1, 0], keys[0] = roots[sample], spine_start[sample], seeds[sample]
        pending, words = 1, 0
        while pending:
            pending -= 1
            symbol, step, key = stack[0, pending], stack[1, pending], keys[pending]
            if symbol >= len(option_start) - 1:
                words += 1
                continue
            key = (key ^ key >> np.uint64(30)) * np.uint64(0xBF58476D1CE4E5B9)  # SplitMix64.
            key = (key ^ key >> np.uint64(27)) * np.uint64(0x94D049BB133111EB)
            key = key ^ key >> np.uint64(31) | np.uint64(1)
            winner, heir, soonest = -1, -1, math.inf
            if step < last_step:
                winner, heir = spines[step, 0], spines[step, 1]
            else:
                for option in range(option_start[symbol], option_start[symbol + 1]):
                    drawn = float(option_key[option] * key)
                    if (1 - drawn / _RANGE) * mean_time[option] < soonest:  # A bound on the time.
                        time = (_LOG_RANGE - math.log(drawn)) * mean_time[option]
                        if time < soonest:
                            winner, soonest = options[option], time
            if winner < 0 or words > most_words or used - first + words + pending > MAX_STEPS:
                words = most_words + 1
                break
            out[used] = winner
            used += 1
            for place in range(rhs_start[winner + 1] - 1, rhs_start[winner] - 1, -1):
                follows = place - rhs_start[winner] == heir
                stack[0, pending], stack[1, pending] = (
                    rhs[place],
                    step + 1 if follows else last_step,
                )
                keys[pending] = key + child_key[place]
                pending += 1
        used = first if words > most_words else used
        ends[sample] = used
    return len(roots)


class Sampler:
    """Draws any samples of a seeded sequence, by their numbers."""

    def __init__(self, pcfg: Pcfg) -> None:
        self.pcfg = pcfg
        live = np.flatnonzero(pcfg.probabilities > 0)
        options = live[np.argsort(pcfg.lhs[live], kind="stable")]
        counts = np.bincount(pcfg.lhs[live], minlength=len(pcfg.nonterminal_ids))
        self._tables = _Tables(
            options,
            np.append(0, np.cumsum(counts)),
            _hashes([" ".join((lhs, *rhs)) for lhs, rhs in pcfg.productions])[options],
            1 / pcfg.probabilities[options],
            pcfg.rhs,
            pcfg.rhs_start,
            _child_keys(pcfg),
        )
        self._steps = _USUAL_NODES * (10 + float(counts @ counts) / max(1, len(live)))

    def draw(
        self,
        numbers: Sequence[int],
        seed: int = 0,
        starts: Sequence[str] = (),
        spines: Sequence[Spine] = (),
        most_words: int = MAX_SENTENCE_WORDS,
    ) -> Derivations:
        """One that runs away, or passes `most_words`, has no tree. `starts` and `spines` go with
        the numbers, one each."""
        size, ids = len(numbers), self.pcfg.nonterminal_ids
        roots = np.array([ids[start] for start in starts] or [0] * size, np.int64)
        seeds = _hashes(f"{seed} {number}" for number in numbers)
        steps = np.array([step for spine in spines for step in spine], np.int64).reshape(-1, 2)
        step_start = np.cumsum([0, *([len(spine) for spine in spines] or [0] * size)])
        parts, ends, done, used = [np.zeros(0, np.int64)], np.zeros(size + 1, np.int64), 0, 0
        jit.expect(size * self._steps * _SECONDS_A_STEP)
        while done < size:
            checkpoint()
            out, own_ends = np.empty(_ROOM, np.int64), ends[done + 1 :]
            last = size if jit.is_compiled() else done + 1  # Any one of them may run away.
            with np.errstate(over="ignore"), jit.metered():
                drawn = _draw(
                    self._tables,
                    roots[done:last],
                    seeds[done:],
                    steps,
                    step_start[done:],
                    most_words,
                    out,
                    own_ends,
                )
            parts.append(out[: own_ends[drawn - 1]])
            own_ends[:drawn] += used
            done, used = done + drawn, used + len(parts[-1])
        return Derivations(self.pcfg, np.concatenate(parts), ends)


@for_recent_grammars
def sampler_of(grammar: Grammar) -> Sampler:
    return Sampler(pcfg_of(grammar))


def evened_sampler(grammar: Grammar) -> Sampler:
    """With the weights drawn together, so that light rules come up as well."""
    rules = (rule._replace(weight=rule.weight**_EVENING) for rule in grammar.rules)
    return Sampler(Pcfg(replace(grammar, rules=tuple(rules))))


class SteeredSampler:
    """The ways from the start symbol down to some productions."""

    def __init__(self, grammar: Grammar, productions: Collection[Production]) -> None:
        self._sampler = sampler_of(grammar)
        pcfg = self._sampler.pcfg
        wanted = np.array([pcfg.numbers[p] for p in productions if p in pcfg.numbers], np.int64)
        users = pcfg.rhs_owner
        places = np.flatnonzero(~pcfg.word_flags[pcfg.rhs] & (pcfg.probabilities[users] > 0))
        users = users[places]

        # A step is a production and one of its children. The last is a wanted one, and has none.
        self._number = np.append(wanted, users)
        self._position = np.append(np.full(len(wanted), NONE), places - pcfg.rhs_start[users])
        self._child = np.append(np.full(len(wanted), NONE), pcfg.rhs[places])
        self._lhs = pcfg.lhs[self._number]
        chances = np.append(np.maximum(pcfg.probabilities[wanted], 1e-9), pcfg.probabilities[users])
        own_cost, least = _TOLL - np.log(chances), np.full(len(pcfg.nonterminal_ids) + 1, np.inf)
        least[NONE] = 0.0
        while (better := (cost := own_cost + least[self._child]) < least[self._lhs]).any():
            checkpoint()
            np.minimum.at(least, self._lhs[better], cost[better])
        self._cost, self.is_possible = cost, bool(least[0] < np.inf)
        self._options: dict[int, tuple[list[int], list[float]]] = {}

    def draw(self, numbers: Sequence[int], most_words: int = MAX_SENTENCE_WORDS) -> Derivations:
        spines = [self._spine(random.Random(number)) for number in numbers]
        return self._sampler.draw(numbers, 1, spines=spines, most_words=most_words)

    def _spine(self, dice: random.Random) -> Spine:
        symbol, spine = 0, list[tuple[int, int]]()
        while symbol != NONE:
            steps, totals = self._steps_from(symbol)
            is_lost = len(spine) >= _LONGEST_DETOUR
            step = steps[0] if is_lost else dice.choices(steps, cum_weights=totals)[0]
            spine.append((self._number[step], self._position[step]))
            symbol = int(self._child[step])
        return spine

    def _steps_from(self, symbol: int) -> tuple[list[int], list[float]]:
        """Likeliest first, with their running total."""
        if symbol not in self._options:
            steps = np.flatnonzero((self._lhs == symbol) & (self._cost < np.inf))
            steps = steps[np.argsort(self._cost[steps], kind="stable")]
            chances = np.exp(self._cost[steps[0]] - self._cost[steps])
            self._options[symbol] = steps.tolist(), np.cumsum(chances).tolist()
        return self._options[symbol]
