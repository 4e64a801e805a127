"""The hidden folder that holds a team's history, drafts and locks."""

from pathlib import Path

from workbench.grammar.problem import InputError

STATE_FOLDER = ".cgw"


def state_folder(root: Path, part: str = "") -> Path:
    """Made if need be, and kept out of git. A team folder that has gone is not made again."""
    state = root / STATE_FOLDER
    try:
        if not (state / part).is_dir():
            state.mkdir(exist_ok=True)
            (state / part).mkdir(exist_ok=True)
            (state / ".gitignore").write_text("*\n", encoding="utf-8")
    except OSError as error:
        raise InputError(
            f"Cannot keep drafts and history in {state}: {error.strerror}. "
            "The team's folder must be there, in a place where you may write."
        ) from None
    return state / part
