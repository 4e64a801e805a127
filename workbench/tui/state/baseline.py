"""What a figure is compared with: the last save, or just after a save, the one before."""

from typing import Generic, TypeVar

from workbench.team.folder import Team

Figure = TypeVar("Figure")


class Baseline(Generic[Figure]):
    """One kind of result, for the last two saved texts that have one."""

    def __init__(self) -> None:
        self._team: Team | None = None
        self._latest: Figure | None = None
        self._earlier: Figure | None = None

    def saved(self, team: Team, figure: Figure) -> bool:
        """Whether this save is new."""
        is_new = team is not self._team
        if is_new:
            self._team, self._earlier = team, self._latest
        self._latest = figure
        return is_new

    def before(self, team: Team) -> Figure | None:
        return self._earlier if team is self._team else self._latest
