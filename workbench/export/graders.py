"""The targets of an export, and how each course's tools score and sample. It needs no NumPy."""

import math
import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

from workbench.grammar.writing import is_valid_symbol
from workbench.team import shipped
from workbench.team.backoff import MAIN_SYMBOL
from workbench.team.layout import FIVE_FILES, THREE_FILES

Target = Literal["mit", "stanford", "jar", "sfu", "nltk"]
NLTK = "nltk"
"""The one target that grades no contest, and so is not remembered."""
Form = Literal["plain", "binary", "cnf", "strict"]
LayoutName = Literal["three", "five"]

# compile.py takes e-mail for the empty string e followed by -mail, and splits at the first arrow.
_MISREAD_AFTER_ARROW = re.compile(r"^e\b|->|\[.*\?", re.ASCII)


@dataclass(frozen=True, kw_only=True)
class Grader:
    """One course's tools. Every fact here was seen by running them."""

    description: str
    """One line by which a student knows their course."""
    program: str
    form: Literal["plain", "binary"]
    arrows: bool = False
    start: str = "START"
    files: tuple[str, ...] = THREE_FILES
    word_file: str = "allowed_words"
    sentence_file: str = "dev.sen"
    built_in_words: Callable[[], frozenset[str]] | None = None
    """Set where the program ignores the word list, and skips sentences with other words."""

    score_command: str
    best_parse: bool = False
    """Whether a sentence scores by its best parse, and not by the sum over its parses."""
    figure_format: str = ".6g"
    prints_negative: bool = False
    failure_log2_prob: float = -math.inf
    stops_at_unknown_word: bool = False

    sample_command: str
    sample_files: tuple[str, ...] = THREE_FILES
    sample_start: str = "START"
    sample_exponent: float = 1.0
    """The sampler chooses a rule in proportion to its probability to this power."""
    s1_only_option: str = ""
    """What makes a sampler that would also draw from the backoff keep to S1."""

    @property
    def samples_backoff(self) -> bool:
        return self.sample_files == self.files

    @property
    def s1_start(self) -> str:
        """Where S1 alone begins in `sample_files`."""
        return MAIN_SYMBOL if self.samples_backoff else self.sample_start

    def can_spell(self, symbol: str) -> bool:
        return not self.arrows or (
            is_valid_symbol(symbol) and not _MISREAD_AFTER_ARROW.search(symbol)
        )


def _words_in_the_jar() -> frozenset[str]:
    return frozenset(shipped.exercise_words()) - {"ate"}


GRADERS: dict[str, Grader] = {
    "mit": Grader(
        description="You run parse and randsent, and have five files with Top.gr",
        program="parse",
        form="plain",
        files=FIVE_FILES,
        sentence_file="base-set.sen",
        score_command="cat Top.gr S1.gr S1_Vocab.gr S2.gr S2_Vocab.gr | parse -i base-set.sen -nC",
        sample_command="cat S1.gr S1_Vocab.gr | randsent -n 20 -s S1",
        sample_files=("S1.gr", "S1_Vocab.gr"),
        sample_start=MAIN_SYMBOL,
    ),
    "stanford": Grader(
        description="You run ./cs224n-parse.sh, and write rules with ->",
        program="cs224n-parse.sh",
        form="plain",
        arrows=True,
        score_command="./cs224n-parse.sh -i dev.sen -nC",
        sample_command="./cs224n-generate.sh -n 20",
        s1_only_option=f"-s {MAIN_SYMBOL}",
    ),
    "jar": Grader(
        description="You run java -jar pcfg.jar",
        program="pcfg.jar",
        # It splits long rules itself, and loses probability where two of them begin alike.
        form="binary",
        built_in_words=_words_in_the_jar,
        score_command="java -jar pcfg.jar parse dev.sen *.gr",
        best_parse=True,
        figure_format=".3f",
        sample_command="java -jar pcfg.jar generate -n 20 *.gr",
        # It keeps logarithms to base 2, and its sampler undoes them with exp.
        sample_exponent=1 / math.log(2),
    ),
    "sfu": Grader(
        description="You run python pcfg_parse_gen.py, and start from TOP",
        program="pcfg_parse_gen.py",
        form="binary",
        start="TOP",
        word_file="allowed_words.txt",
        sentence_file="example_sentences.txt",
        score_command='python pcfg_parse_gen.py -i -g "*.gr" < example_sentences.txt',
        best_parse=True,
        prints_negative=True,
        failure_log2_prob=math.log2(1e-323),
        stops_at_unknown_word=True,
        sample_command="python pcfg_parse_gen.py -o 20 -g S1.gr,Vocab.gr",
        sample_files=("S1.gr", "Vocab.gr"),
        sample_start="TOP",
    ),
}
