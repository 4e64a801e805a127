from workbench.grammar.writing import format_rule, with_weight


def test_new_text_keeps_its_neighbours_columns():
    assert with_weight("20    NP  Det N  # why", 0.125) == "0.125 NP  Det N  # why"
    assert format_rule(2, ("Nbar", ("A", "B")), "20  NP    Det") == "2   Nbar  A B"
    assert format_rule(2, ("N", ("A",)), "1\tNP\t-> Det") == "2\tN\t-> A"
    assert format_rule(2, ("N", ("(",)), "1 NP -> Det") == "2 N ("
