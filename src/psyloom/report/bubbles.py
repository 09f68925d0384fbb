"""Lay out a network as bubbles of labels. Labels are placed one at a time in free space, so none overlap."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import igraph
import numpy as np
from numpy.typing import NDArray

from psyloom.parallel import seeded_igraph

Points = NDArray[np.float64]

TITLE_HEIGHT = 14.0
_BUBBLE_GAP = _MARGIN = 5.0
_FILL = 0.62  # the share of a bubble that its labels' boxes are meant to take


class Bubble(NamedTuple):
    centre: Points
    radius: float


class Layout(NamedTuple):
    """In points, from the lower left corner. A title sits on the top of its bubble's rim."""

    positions: Points
    bubbles: dict[int, Bubble]
    width: float
    height: float


def bubble_layout(
    boxes: Points,
    groups: Sequence[int],
    edges: NDArray[np.int64],
    weights: Points,
    title_widths: Mapping[int, float],
) -> Layout:
    """`boxes` holds the width and height that each node needs, with the space around it."""
    group_of = np.asarray(groups)
    members = {group: group_of == group for group in title_widths}
    radii = {group: _radius_for(boxes[inside]) for group, inside in members.items()}
    pull = np.zeros((max(radii) + 1,) * 2)
    np.add.at(pull, tuple(group_of[edges.T]), weights)
    centres = _pack_bubbles(radii, title_widths, pull + pull.T)
    homes = np.array([centres[group] for group in group_of])
    positions = np.zeros_like(boxes)
    for group, inside in members.items():
        targets = _targets(inside, edges, weights, homes - centres[group])
        positions[inside] = _settle(targets, boxes[inside], radii[group])
    shapes = np.vstack([_outline(radii[g], title_widths[g], centre) for g, centre in centres.items()])
    low, high = _bounds(shapes)
    corner, (width, height) = low - _MARGIN, high - low + 2 * _MARGIN
    positions += homes - corner
    bubbles = {group: Bubble(centre - corner, radii[group]) for group, centre in centres.items()}
    return Layout(positions, bubbles, width, height)


def _radius_for(boxes: Points) -> float:
    """Room enough to pack the boxes from the centre outwards, and to spare."""
    radius = max(np.sqrt(boxes.prod(axis=1).sum() / _FILL / np.pi), np.hypot(*boxes.T).max() / 2)
    while _place_inside(np.zeros_like(boxes), boxes, radius) is None:
        radius *= 1.03
    return float(radius)


def _targets(inside: NDArray[np.bool_], edges: NDArray[np.int64], weights: Points, homes: Points) -> Points:
    """Spread a group's own force layout over the unit disc, turned so that nodes face their outside links."""
    within = inside[edges].all(axis=1)
    graph = igraph.Graph(int(inside.sum()), (np.cumsum(inside) - 1)[edges[within]].tolist())
    scaled = (weights[within] / weights[within].mean()).tolist() if within.any() else None
    with seeded_igraph(0):
        offsets = np.array(graph.layout_fruchterman_reingold(weights=scaled, niter=500).coords)
    offsets -= offsets.mean(axis=0)
    outward = np.zeros_like(homes)
    for node, other in (edges.T, edges.T[::-1]):
        np.add.at(outward, node, weights[:, None] * homes[other])
    left, _, right = np.linalg.svd(offsets.T @ outward[inside])
    offsets = offsets @ left @ right
    angle = np.arctan2(offsets[:, 1], offsets[:, 0])
    rank = np.argsort(np.argsort(np.hypot(*offsets.T), kind="stable"))
    reach = np.sqrt(rank / len(rank)) if len(rank) > 5 else np.full(len(rank), 0.7 * (len(rank) > 1))
    return (reach * [np.cos(angle), np.sin(angle)]).T


def _settle(targets: Points, boxes: Points, radius: float) -> Points:
    """Drawing the targets in packs tighter. With all at the centre the radius is known to suffice."""
    attempts = (_place_inside(targets * radius * share, boxes, radius) for share in np.linspace(0.9, 0, 10))
    return next(placed for placed in attempts if placed is not None)


def _place_inside(targets: Points, boxes: Points, radius: float) -> Points | None:
    steps = np.linspace(-radius, radius, 71)
    x, y = (axis.ravel() for axis in np.meshgrid(steps, steps))
    placed = np.zeros_like(targets)
    order = np.argsort(-boxes.prod(axis=1), kind="stable")
    for count, node in enumerate(order):
        width, height = boxes[node]
        free = np.hypot(np.abs(x) + width / 2, np.abs(y) + height * 0.35) <= radius
        free &= y + height * 0.35 <= radius - TITLE_HEIGHT / 2
        for other in order[:count]:
            apart_x = np.abs(x - placed[other, 0]) >= (width + boxes[other, 0]) / 2
            free &= apart_x | (np.abs(y - placed[other, 1]) >= (height + boxes[other, 1]) / 2)
        if not free.any():
            return None
        nearest = np.where(free, np.hypot(x - targets[node, 0], y - targets[node, 1]), np.inf).argmin()
        placed[node] = x[nearest], y[nearest]
    return placed


def _outline(radius: float, title_width: float, centre: Points) -> Points:
    """A bubble and its title as circles: x, y, radius."""
    along = np.linspace(-title_width / 2, title_width / 2, int(title_width / TITLE_HEIGHT) + 2)
    return np.array(
        [(*centre, radius), *((centre[0] + x, centre[1] + radius, TITLE_HEIGHT * 0.6) for x in along)]
    )


def _bounds(circles: Points) -> tuple[Points, Points]:
    lowest = (circles[:, :2] - circles[:, 2:]).min(axis=0, initial=np.inf)
    return lowest, (circles[:, :2] + circles[:, 2:]).max(axis=0, initial=-np.inf)


def _pack_bubbles(
    radii: dict[int, float], title_widths: Mapping[int, float], pull: Points
) -> dict[int, Points]:
    """Largest first, each where it keeps the figure small and lies near the bubbles that it links to."""
    extent = sum(sorted((radii[g] + title_widths[g] / 2 for g in radii), reverse=True)[:2])
    extent += 2.5 * np.sqrt(sum(radius**2 for radius in radii.values()))
    steps = np.linspace(-extent, extent, 241)
    spots = np.column_stack([axis.ravel() for axis in np.meshgrid(steps, steps)])
    centres: dict[int, Points] = {}
    taken = np.empty((0, 3))
    for group in sorted(radii, key=lambda group: -radii[group]):
        outline = _outline(radii[group], title_widths[group], np.zeros(2))
        free = spots
        for x, y, radius in outline:
            for other_x, other_y, other_radius in taken:
                squared = (free[:, 0] + x - other_x) ** 2 + (free[:, 1] + y - other_y) ** 2
                free = free[squared >= (radius + other_radius + _BUBBLE_GAP) ** 2]
        (own_low, own_high), (low, high) = _bounds(outline), _bounds(taken)
        size = np.maximum(free + own_high, high) - np.minimum(free + own_low, low)
        cost = np.maximum(size[:, 0], 1.2 * size[:, 1]) + 0.5 * size.sum(axis=1) + 0.1 * np.hypot(*free.T)
        links = sum(pull[group, other] for other in centres)
        for other, centre in centres.items():
            cost += 0.6 * pull[group, other] / (links or 1) * np.hypot(*(free - centre).T)
        centres[group] = free[cost.argmin()]
        taken = np.vstack([taken, _outline(radii[group], title_widths[group], centres[group])])
    return centres
