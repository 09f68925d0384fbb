"""Where the map's rows and boxes go, in points from its top."""

import textwrap
from collections.abc import Mapping
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.optimize import isotonic_regression

from psyloom.prose import shortened
from psyloom.report.plot.style import PAGE_WIDTH, text_width

SIZE = 6.5
EDGES = {"theme": (2.0, 96.0), "item": (146.0, 380.0), "factor": (408.0, PAGE_WIDTH - 2)}  # left and right

_LINE, _BETWEEN_FACTORS, _BETWEEN_BOXES = 8.0, 6.0, 3.0
_FOR_THE_LOADING = 18.0
_ROOM = 0.94  # small text is drawn a little wider than it measures
_MOST_LINES, _NARROWEST_LETTER = 4, 2.8


class Box(NamedTuple):
    text: str
    middle: float
    height: float


def lay_out(
    items: pd.DataFrame, labels: Mapping[str, Mapping[int, str]]
) -> tuple[dict[str, dict[int, Box]], float]:
    """The boxes of each kind, and the whole height. Items go by their row, and the others by `labels`."""
    texts = {
        kind: {key: _wrapped(text, np.ptp(EDGES[kind]) - 3) for key, text in own.items()}
        for kind, own in labels.items()
    }
    heights = {
        kind: pd.Series({key: _height(text) + 4 for key, text in own.items()}, dtype=float)
        for kind, own in texts.items()
    }
    rows = [
        _wrapped(_label(item), np.ptp(EDGES["item"]) - _FOR_THE_LOADING) for item in items.to_dict("records")
    ]
    sizes, factor = np.array([_height(text) + 2 for text in rows]), items["factor"].fillna(0).to_numpy(int)
    ends = (sizes + _BETWEEN_FACTORS * (np.diff(factor, prepend=factor[0]) != 0)).cumsum()
    room = max(ends[-1], *((own + _BETWEEN_BOXES).sum() for own in heights.values()))
    middles = pd.Series((ends - sizes / 2) * room / ends[-1], items.index)
    boxes = {"item": dict(enumerate(map(Box, rows, middles, sizes - 1)))}
    for kind, own in heights.items():
        places = _apart(middles.groupby(items[kind]).median(), own + _BETWEEN_BOXES, room)
        boxes[kind] = {key: Box(texts[kind][key], middle, own[key]) for key, middle in places.items()}
    return boxes, room


def _label(item: Mapping[str, str]) -> str:
    arrow = f" → {shortened(item['construct'], 24)}" if pd.notna(item["construct"]) else ""
    return (
        f"{shortened(item['item'], 20)}{' (R)' * bool(item['is_reversed'])}  "
        f"{shortened(item['text'], 190)}{arrow}"
    )


def _wrapped(text: str, width: float) -> str:
    """Each of its paragraphs, in as few lines as fit."""
    paragraphs = []
    for part in filter(None, text.split("\n")):
        letters = int(width / _NARROWEST_LETTER)
        while (
            excess := text_width(
                filled := textwrap.fill(part, letters, max_lines=_MOST_LINES, placeholder="…"), SIZE
            )
            / (width * _ROOM)
        ) > 1:
            letters = min(int(max(map(len, filled.split("\n"))) / excess) + 1, letters - 1)
        paragraphs.append(filled)
    return "\n".join(paragraphs)


def _height(text: str) -> float:
    return _LINE * (text.count("\n") + 1)


def _apart(wanted: pd.Series, heights: pd.Series, room: float) -> pd.Series:
    """The middles of boxes that do not overlap, each as near as can be to where it is wanted."""
    wanted = wanted.sort_values(kind="stable")
    sizes = heights.reindex(wanted.index)
    packed = sizes.cumsum() - sizes / 2
    slack = isotonic_regression((wanted - packed).to_numpy(float)).x if len(wanted) else np.empty(0)
    return packed + slack.clip(0, max(room - sizes.sum(), 0))
