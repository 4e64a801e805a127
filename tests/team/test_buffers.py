"""However edits, saves, teammates and crashes interleave, no line is lost or doubled."""

import os
import random
from collections import Counter
from itertools import count

import pytest

from workbench.support.diffs import lines_of
from workbench.support.errors import InputError
from workbench.team.buffers import Buffers, restoration
from workbench.team.folder import open_team
from workbench.team.merge import merge

FILES = ("S1.gr", "Vocab.gr")


def opened(root):
    return Buffers(open_team(root), pytest.fail)


class Sitting:
    """The model knows only which lines ought to exist, as sets. It never merges a text."""

    def __init__(self, root, dice):
        self.root, self.dice, self._numbers = root, dice, count()
        for name in FILES:
            (root / name).write_text("".join(f"{self._new_line()}\n" for _ in range(6)))
        self.wanted = {line for name in FILES for line in self._on_disk(name)}
        self.undoable, self.theirs = [], set()
        self.away = {}
        self.buffers = opened(root)

    def _new_line(self):
        return f"1 S1 w{next(self._numbers)}"

    def _on_disk(self, name):
        return lines_of((self.root / name).read_text())

    def _current(self):
        return [line for name in FILES for line in lines_of(self.buffers.files[name].current)]

    def _changed(self, lines, may_remove):
        """Add a line, delete one, or rewrite one."""
        at, new = self.dice.randint(0, len(lines)), [self._new_line()]
        kind = self.dice.choice(["add", "append", "delete", "rewrite"])
        if kind in ("add", "append") or at == len(lines) or not may_remove(lines[at]):
            at = len(lines) if kind == "append" else at
            return lines[:at] + new + lines[at:], set(new), set()
        new = new if kind == "rewrite" else []
        return lines[:at] + new + lines[at + 1 :], set(new), {lines[at]}

    def type(self):
        name = self.dice.choice(FILES)
        old = lines_of(self.buffers.files[name].current)
        lines, added, removed = self._changed(old, lambda line: line in self.wanted)
        self.buffers.edit({name: "".join(f"{line}\n" for line in lines)})
        self.wanted = (self.wanted | added) - removed
        self.undoable.append((added, removed))

    def teammate_edits(self):
        name = self.dice.choice(FILES)
        if name not in self.away:
            lines, added, removed = self._changed(self._on_disk(name), lambda _: True)
            (self.root / name).write_text("".join(f"{line}\n" for line in lines))
            self.wanted = (self.wanted | added) - removed
            self.undoable = [(a, r - removed) for a, r in self.undoable]

    def both_add_one_rule(self):
        name, line = self.dice.choice(FILES), self._new_line()
        if name not in self.away:
            self.buffers.edit({name: f"{line}\n{self.buffers.files[name].current}"})
            (self.root / name).write_text(f"{(self.root / name).read_text()}{line}\n")
            self.wanted.add(line)
            self.undoable.append((set(), set()))
            self.reload()

    def file_vanishes(self):
        name = self.dice.choice(FILES)
        if not self.away:
            self.away[name] = (self.root / name).rename(self.root.with_name("away"))
            self.buffers.reload()

    def reload(self):
        for name, path in self.away.items():
            path.rename(self.root / name)
        self.away = {}
        self.buffers.reload()
        if self.buffers.clashes():
            self.buffers.resolve("both")
        assert Counter(self._current()) == Counter(self.wanted)

    def save(self):
        self.reload()
        self.buffers.save()
        assert Counter(line for name in FILES for line in self._on_disk(name)) == Counter(
            self.wanted
        )

    def undo(self):
        """It may take back this window's own edits, and nothing that only a teammate wrote."""
        self.reload()
        try:
            self.buffers.undo(redo=self.dice.random() < 0.3)
        except InputError:  # A teammate has changed one of the step's lines.
            assert set(self._current()) == self.wanted
        now = set(self._current())
        own = set().union(*(added | removed for added, removed in self.undoable))
        assert now ^ self.wanted <= own
        self.wanted = now
        self.reload()

    def restore(self):
        self.save()
        self.buffers.recorder.flush()
        history = self.buffers.recorder.history
        if versions := history.versions():
            version = history.texts(self.dice.choice(versions))
            before = self.wanted
            self.buffers.edit(restoration(self.buffers, version).keeping_newer)
            self.wanted = set(self._current())
            assert self.wanted >= {
                line for name in FILES for line in lines_of(version.get(name, ""))
            }
            self.undoable.append((self.wanted - before, before - self.wanted))
            self.save()
            self.buffers.recorder.flush()
            kept = (history.texts(each) for each in history.versions())
            assert any(before == {x for n in FILES for x in lines_of(t.get(n, ""))} for t in kept)

    def crash(self):
        self.reload()
        self.buffers.close()  # Leaves what kill -9 would: the draft, unlocked.
        for _ in range(self.dice.randrange(3)):
            self.teammate_edits()
        self.buffers, self.undoable = opened(self.root), []
        for path, drafts in self.buffers.recorder.drafts.abandoned():
            before = set(self._current())
            self.buffers.edit(self.buffers.recovered(drafts, "both")[0])
            self.buffers.retire_draft(path, drafts)
            self.undoable.append((self.wanted - before, before - self.wanted))
        self.reload()


@pytest.mark.parametrize("seed", range(25))
def test_no_line_is_lost_or_doubled(tmp_path, seed, monkeypatch):
    monkeypatch.setattr(os, "fsync", lambda _: None)
    (tmp_path / "team").mkdir()
    dice = random.Random(seed)
    sitting = Sitting(tmp_path / "team", dice)
    steps = [sitting.type] * 5 + [sitting.teammate_edits] * 4 + [sitting.undo] * 2
    steps += [sitting.both_add_one_rule, sitting.file_vanishes, sitting.reload, sitting.save]
    for step in dice.choices([*steps, sitting.restore, sitting.crash], k=80):
        step()
    sitting.save()
    sitting.buffers.close()


@pytest.mark.parametrize(
    ("mine", "theirs", "joined", "clashes"),
    [
        ("A b c", "a b c d", "A b c d", 0),
        ("A b c", "a B c", "A B c", 0),
        ("a x b c", "a y b c", "a y x b c", 0),
        ("a b c x", "a b c x y", "a b c y x", 0),
        ("x a b c", "a b c x", "x a b c", 0),
        ("a c", "a c d", "a c d", 0),
        ("a X c", "a Y c", "a Y X c", 1),
        ("a X c", "a c", "a X c", 1),
    ],
)
def test_only_two_changes_to_one_line_clash(mine, theirs, joined, clashes):
    result = merge(*(text.replace(" ", "\n") + "\n" for text in ("a b c", mine, theirs)))
    assert result.text.split() == joined.split()
    assert len(result.clashes) == clashes


def test_choosing_a_side_keeps_the_other_sides_other_changes():
    assert merge("a\nb\nc\n", "a\nX\nc\nm\n", "t\na\nY\nC\n", "mine").text == "t\na\nX\nC\nm\n"


def test_a_renamed_folder_is_followed_and_a_deleted_one_is_not_made_again(starter):
    buffers = Buffers(open_team(starter), lambda _: None)
    buffers.edit({"S1.gr": "1 START a\n"})
    moved = starter.rename(starter.with_name("renamed"))
    buffers.keep_drafts()
    buffers.reload()
    buffers.save()
    assert (moved / "S1.gr").read_text() == "1 START a\n"
    assert not starter.exists()
    buffers.recorder.flush()
    (starter.parent / "elsewhere").mkdir()
    moved.rename(starter.parent / "elsewhere/team")
    buffers.edit({"S1.gr": "1 START b\n"})
    buffers.reload()
    with pytest.raises(InputError, match="was moved or deleted"):
        buffers.save()
    buffers.close()
    assert not moved.exists()
    assert buffers.unsaved == {"S1.gr": "1 START b\n"}
