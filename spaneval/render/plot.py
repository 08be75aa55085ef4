"""The curves as a figure for a paper. It needs matplotlib, which is the `plot` extra."""

from __future__ import annotations

from importlib.util import find_spec
from itertools import cycle
from pathlib import PurePath
from typing import IO, TYPE_CHECKING, Any

import numpy as np

from spaneval.explain.curve import Curve
from spaneval.explain.sweep import Sweep
from spaneval.model.errors import InputError
from spaneval.render.document import Ratio, shown
from spaneval.render.scores import counted_as
from spaneval.render.terminal import printable

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure
    from matplotlib.text import Text

FORMS = ("png", "svg", "pdf")
# Okabe and Ito's colours, which colour-blind readers can tell apart. Dashes do the same in print.
_COLOURS = ("#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9")
_DASHES = ("--", "-.", ":")
_LONGEST_NAME = 40


def form_of(name: str) -> str:
    """The kind of image that a file's name asks for, if it can be drawn."""
    form = PurePath(name).suffix[1:].lower()
    if form not in FORMS:
        raise InputError("a plot is PNG, SVG or PDF; end the name with .png, .svg or .pdf", name)
    _need_matplotlib()
    return form


def write_plot(curve: Curve, form: str, file: IO[bytes]) -> None:
    from matplotlib import rc_context

    with rc_context({"pdf.fonttype": 42, "text.usetex": False}):  # publishers refuse the default, Type 3 fonts
        figure_of(curve).savefig(file, format=form, dpi=200, bbox_inches="tight")


def figure_of(curve: Curve) -> Figure:
    _need_matplotlib()
    from matplotlib.figure import Figure
    from matplotlib.ticker import PercentFormatter

    figure = Figure(figsize=(5, 4.5))
    axes = figure.add_subplot(xlabel="Recall", ylabel="Precision", xlim=(0, 1.02), ylim=(0, 1.02))
    for axis in (axes.xaxis, axes.yaxis):
        axis.set_major_formatter(PercentFormatter(1))
    axes.spines[["top", "right"]].set_visible(False)
    axes.grid(color="0.92")
    names = [_draw(axes, "overall", curve.overall, color="black", linewidth=2, zorder=3)]
    labels = sorted(curve.labels.items(), key=lambda label: -label[1].gold) if len(curve.labels) > 1 else []
    for (name, sweep), colour, dashes in zip(labels, _COLOURS, cycle(_DASHES), strict=False):
        names.append(_draw(axes, name, sweep, color=colour, linestyle=dashes, linewidth=1.3))
    for title, point, marker in (("best F1", curve.best, "o"), ("target", curve.target, "D")):
        if point:
            axes.plot(point.recall, point.precision, marker, color="black", markerfacecolor="white", zorder=4)
            names.append(f"{title}, threshold {point.threshold:.4g}")
    which = f"The {len(_COLOURS)} commonest of {len(labels):,} labels" if len(labels) > len(_COLOURS) else None
    # The names are set afterwards, as a legend leaves out any that starts with an underscore.
    legend = axes.legend(axes.lines, ["?"] * len(names), title=which, frameon=False, loc=(1.03, 0))
    for text, name in zip(legend.get_texts(), names, strict=True):
        _set_plainly(text, name)
    _set_plainly(axes.title, counted_as(curve.result))
    return figure


def _need_matplotlib() -> None:
    if find_spec("matplotlib") is None:
        raise InputError('a plot needs matplotlib. In your clone of spaneval, run: pip install ".[plot]"')


def _draw(axes: Axes, name: str, sweep: Sweep, **style: Any) -> str:
    """Draw the steps whose area is the average precision, and give their name in the legend."""
    precisions = sweep.precisions
    recalls = np.append(0, sweep.recalls) if len(precisions) else precisions
    axes.step(recalls, np.append(precisions[:1], precisions), where="pre", **style)
    return f"{name[:_LONGEST_NAME]}{'…' * (len(name) > _LONGEST_NAME)} (AP {shown(Ratio(sweep.average_precision))}%)"


def _set_plainly(text: Text, content: str) -> None:
    """Never as mathematics, and in fonts that have its characters. One that no font has is spelled out."""
    from matplotlib.font_manager import findfont, fontManager, get_font

    def lacking(path: str, characters: set[str]) -> set[str]:
        font = get_font(path)
        return {character for character in characters if not font.get_char_index(ord(character))}

    content, families = printable(content), list(text.get_fontfamily())
    missing = lacking(findfont(text.get_fontproperties()), set(content))
    for font in sorted(fontManager.ttflist, key=lambda font: font.name):
        ordinary = font.style == "normal" and font.weight == 400 and not font.name.startswith("Last Resort")
        if missing and ordinary and (rest := lacking(font.fname, missing)) != missing:
            missing = rest
            families.append(font.name)
    spelled = "".join(ascii(character)[1:-1] if character in missing else character for character in content)
    text.set(text=spelled, fontfamily=families, parse_math=False, usetex=False)
