"""What `cgw parse` makes of its standard input."""

import io


def test_a_line_that_is_no_text_is_named(cgw, tmp_path, monkeypatch):
    (tmp_path / "S1.gr").write_text("1 START owls\n")
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(b"owls\n\nni\0o\n")))
    code, out, err = cgw("parse", tmp_path)
    assert (code, out, err[:8]) == (2, "(START owls)\n\n", "stdin:3:")
