"""What a problem's mend does to the files."""

from collections.abc import Mapping

from workbench.analysis.vocabulary import Vocabulary
from workbench.edit.patch import Patch
from workbench.edit.safety import Edit
from workbench.grammar.writing import edited_texts
from workbench.support.errors import Problem
from workbench.support.files import read_text
from workbench.team.folder import Team

_LEAVING_S1_ALONE = ("duplicate", "no-final-newline", "sentence-word", "backoff-leak")


def mending(team: Team, problem: Problem, marks: Mapping[str, bool]) -> Edit:
    """For a mend that renames a file, the edit has the same effect, and serves only to try it."""
    mend = problem.mend
    assert mend
    if mend.tag:
        vocabulary = Vocabulary(team)
        rules = vocabulary.tag_rules({mend.tag: vocabulary.suggested_for(mend.tag)})
        changes = Patch(team).add_rules(rules).changes()
    elif mend.rename_to.endswith(".gr"):
        changes = {mend.rename_to: read_text(team.layout.root / problem.file, problem.file)}
    elif mend.rename_to:
        changes = {problem.file: ""}
    else:
        changes = edited_texts(team.texts, mend.lines)
    return Edit(team, changes, marks, "nothing" if problem.code in _LEAVING_S1_ALONE else "rules")
