import pytest

from tests.support.builders import said
from workbench.grammar.sentences import tokenize_typed


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("The king rides.", "the king rides ."),
        ("arthur’s king, 5,000...", "Arthur 's king , 5,000 ..."),
        ("the dragon rides", "the dragon rides"),
    ],
)
def test_typed_sentences(typed, meant):
    assert tokenize_typed(typed, said("the king rides . , ... Arthur 's 5,000")) == said(meant)
