"""Small text plots, the same in the app and on the command line."""

import threading
from collections.abc import Sequence

_one_at_a_time = threading.Lock()  # plotext keeps its figure in a global.


def line_plot(
    points: Sequence[tuple[float, float]],
    title: str,
    size: tuple[int, int],
    ticks: Sequence[int],
    highlight: tuple[float, float] | None = None,
) -> str:
    import plotext

    with _one_at_a_time:
        plotext.clear_figure()
        plotext.limit_size(False, False)
        plotext.plot_size(*size)
        plotext.plot(*zip(*points, strict=True), marker="braille")
        if highlight:
            plotext.scatter([highlight[0]], [highlight[1]], marker="●")
        plotext.xticks(list(ticks), [str(tick) for tick in ticks])
        heights = sorted({min(y for _, y in points), max(y for _, y in points)})
        plotext.yticks(heights, [f"{height:.3g}" for height in heights])
        drawn: str = plotext.uncolorize(plotext.build())
    return "\n".join([title, *(line.rstrip() for line in drawn.splitlines())])
