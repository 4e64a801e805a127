"""The coach's thresholds and budgets."""

from workbench.team.folder import Team

# ---- How much work is done. `affordable` cuts these down for a large grammar. ----

SAMPLES = 400
"""For the forecast."""
TEST_SENTENCES, EXAMPLE_SENTENCES, LONGEST_WRITTEN = 1_000, 1_200, 22
"""What the referee writes."""
MANY_SAMPLES = 1_000
"""For blame, for doubts, and to see which constructions S1 has."""
FEEDBACK = 200
"""For blame after a contest, where a class of teams waits and no fix is sought."""
NEW_SAMPLES = 90
"""Of the sentences that an edit adds, or that have one construction."""
PHRASES = 24
"""Of one symbol or rule, to see what it means."""
MOST_SYMBOLS, MOST_RULES = 400, 12
"""Of S1's, and of one of its lines, to be matched with the textbook's."""
RULES_SCORED, RULES_SEARCHED, RULES_TRIED, STEPS_TRIED = 6_000, 50, 8, 4
"""Single rules that are scored, parsed with and put to a trial; and steps from the textbook."""
TILES, TILINGS, LONGEST_RULE_FOUND = 24, 40, 5
"""The symbols over one span that such a rule is made from, and the rows of them."""
SHORT_SAMPLE, SHORT_PHRASE = 16, 8
"""In words."""
MOST_REMEMBERED = 20_000
"""Of the referee's verdicts and readings."""
LARGE_GRAMMAR_SAVING = 5


def affordable(team: Team, wanted: int) -> int:
    """Every trial compiles the whole grammar, so a large one gets fewer of everything."""
    return -(-wanted // LARGE_GRAMMAR_SAVING) if team.is_large else wanted


# ---- The referee and the forecast ----

FITTING_SHARE, FEWEST_KNOWN_WORDS = 0.7, 8
"""English fits a folder if it knows this share of the words, or these many and a third."""
FEWEST_TEST_SENTENCES = 20
SHARP_DROP = 0.08
UNSEEN = 0.001
"""The weight of a construction that S1 has not shown, when a sentence can be read without it."""
LENT_TAG = 1e-12
"""The weight of a tag that a word is given on trial, so that a parse uses it only if it must."""

# ---- Reading a fault ----

COST_OF_A_FAULT = 1e-5
"""A mal-rule's probability, against that of the rule that it breaks."""
FAULT_WITHIN = 0.01
"""The further cost of a wrong order, or of a wrong value inside the phrase that has the value."""
RAREST_RULE_BROKEN, COMMON_SYMBOL = 0.001, 0.1
"""In uses for each sentence."""
FAR_FETCHED = 0.02
"""A tag that has under this share of a word's uses makes a reading unsure."""
MOST_FAULTS = 3
"""In one reading."""
LARGEST_PARADIGM = 6
"""A tag with more words is a class, and not the forms of one word."""

# ---- Blame ----

MISFIT_WORD, MISFIT_PHRASE = 0.4, 0.1
"""A rule is wrong in itself with under this share of the good sentences that its siblings have."""
NEARLY_ALL = 0.9
FEWEST_WITNESSES, WITNESS_SHARE = 3, 0.1
"""Of the bad samples with a rule, those that must clearly show a fault that is in doubt."""
MOST_SUSPECTS, LEAST_BLAME = 5, 0.04

# ---- The review of an edit ----

REVIEWED, FEWEST_REVIEWED, MOST_REVIEWED = 32, 8, 1_000
"""Sentences for one line; for each of very many lines; and in all."""
ALARM, ALARM_IF_NEWS = 0.2, 0.04
"""The share of a line's new sentences that must show a fault that S1 had, or a new kind."""
SECOND_LOOK = 4
"""So many times more sentences are tried for a line that has a few bad ones."""

# ---- A goal ----

GOAL_SENTENCES, NEAR_MISSES = 5, 8

# ---- Advice ----

MOST_ADVICE = MOST_EXAMPLES = 3
MOST_LINES_ADDED, MOST_LINES_ALIKE = 12, 5
"""By one fix; and the other lines with the same fault that it mends too."""
MOST_RECALL_LOST, MOST_GOOD_LOST, NOISE = 0.003, 0.4, 0.03
"""Shares of the referee's examples, of the sentences that a fix stops, and of the samples."""
MOST_GOOD_REMOVED = 0.15
"""Of the sentences that it stops, where a fix removes a rule outright."""
MOSTLY, GOOD, WORSE = 0.5, 0.8, 0.2
"""Shares of good sentences among those that a hint adds; and how far below S1's own."""
FEWEST_GAINED = 2
"""Of the examples and dev sentences, for one rule to be more than a patch."""
FREQUENT_LINE = 3
"""A textbook line of this weight is written for both numbers, even if that takes two lines."""
LIGHTER_WEIGHTS = (1, 0.3, 0.1, 0.01)
"""Tried in turn, until a hint does not make the samples balloon."""
PRECISION, LIKENESS = 1.5, 0.3
"""In the ranking, against the logarithm of the number of sentences put right."""
FITS_PHRASE, FITS_TAG, FITS_VALUE = 0.75, 0.6, 0.85
"""The share of a symbol's phrases that must be the textbook's, for it to mean the same."""
