"""A short piece of styled text that follows the theme."""

from rich.text import Text
from textual.widget import Widget

from workbench.tui.widgets.styles import Role, styled


class Line(Widget):
    """Text that is never read as markup."""

    def __init__(self, text: str = "", *, id: str | None = None, classes: str = "") -> None:
        super().__init__(id=id, classes=classes)
        self._parts: tuple[tuple[str, Role], ...] = ((text, "plain"),)

    @property
    def text(self) -> str:
        return "".join(part for part, _ in self._parts)

    def show(self, *parts: tuple[str, Role]) -> None:
        if parts != self._parts:
            self._parts = parts
            self.refresh(layout=self.styles.height is not None and self.styles.height.is_auto)

    def render(self) -> Text:
        return styled(self.app, *self._parts)
