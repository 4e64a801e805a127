"""Where the panes go. Each keeps its place, and the focused one takes the room."""

from textual.geometry import Region, Size

LISTS = ("samples", "dev", "problems")
_WIDE = Size(110, 32)
_FOLDED = 4
"""A border, and two rows."""


def is_wide(window: Size) -> bool:
    return window.width >= _WIDE.width and window.height >= _WIDE.height


def _stacked(area: Region, heights: dict[str, int]) -> dict[str, Region]:
    """The pane with no height takes the rest."""
    regions, y, rest = {}, area.y, area.height - sum(heights.values())
    for name, height in heights.items():
        regions[name] = Region(area.x, y, area.width, height or rest)
        y += height or rest
    return regions


def wide_regions(size: Size, focus: str, last_list: str) -> dict[str, Region]:
    """The editor over the tree, and the three lists beside them."""
    share = {"tree": 0.64, "editor": 0.6}.get(focus, 0.5)
    left, right = size.region.split_vertical(round(share * size.width))
    editor = {"editor": 0.66, "tree": 0.3, "problems": 0.66}.get(focus, 0.36)
    if focus in LISTS:
        lists = {name: 0 if name == focus else _FOLDED for name in LISTS}
    else:
        lists = {"samples": size.height // 3, "dev": size.height // 3, "problems": _FOLDED + 2}
        lists[last_list if last_list != "problems" else "dev"] = 0
    column = {"editor": round(editor * size.height), "tree": 0}
    return _stacked(left, column) | _stacked(right, lists)


def narrow_regions(size: Size, focus: str) -> dict[str, Region]:
    """At full width: the focused pane, and the one that goes with it."""
    if focus == "editor" and size.height < 3 * _FOLDED:  # The text and its review come first.
        return {focus: size.region}
    heights = {
        "editor": {"editor": 0, "tree": max(_FOLDED, size.height // 3)},
        "tree": {"tree": 0},
        "problems": {"editor": 2 * size.height // 5, "problems": 0},
    }
    return _stacked(size.region, heights.get(focus, {focus: 0, "tree": 2 * size.height // 5 + 1}))
