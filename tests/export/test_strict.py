"""The strict normal form, against a textbook CKY."""

import pytest
from hypothesis import given, settings

import workbench
from tests.support import reference
from tests.support.builders import small_grammars, strict_rules
from workbench.export.folder import export_folder


def test_a_homework_parser_takes_the_strict_form(cgw, starter, tmp_path):
    code, out, _ = cgw("export", starter, tmp_path / "out", "--form", "strict")
    assert code == 0
    assert "gives up the line between S1 and S2" in out
    _, inside = reference.textbook_cky(
        strict_rules(tmp_path / "out"), ["Arthur", "is", "the", "king", "."]
    )
    expected = workbench.load(starter).parse("Arthur is the king .").probability
    assert inside[0, 5, "START"] == pytest.approx(expected, rel=1e-9, abs=0)


@settings(max_examples=20)
@given(grammar=small_grammars())
def test_the_strict_form_of_any_grammar(grammar, tmp_path_factory):
    text = "\n".join(f"{rule.weight} {rule.lhs} {' '.join(rule.rhs)}" for rule in grammar.rules)
    out = tmp_path_factory.mktemp("strict")
    export_folder(workbench.loads(text).team, out, "strict")
    rules, source = strict_rules(out), reference.language(reference.probabilities(grammar))
    for words in reference.STRINGS[1:]:
        expected = source.get(words, 0) / (1 - source.get((), 0))
        assert reference.textbook_cky(rules, words)[1][0, len(words), "START"] == pytest.approx(
            expected
        )
