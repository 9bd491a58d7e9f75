"""Where to put boxes, so that linked ones are near each other, the page is evenly used and none overlap.

Each connected part gets a share of the page and is laid out by stress majorisation (Gansner, Koren and North,
"Graph drawing by stress majorization", 2004). The boxes are then spread and pushed apart.
"""

from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Indices = NDArray[np.intp]

STRESS_ROUNDS, PUSH_ROUNDS = 70, 90
SPREAD = 0.62  # 0 keeps the shape that the links give; 1 fills the page evenly
GRID = 2.0
_SLACK = 0.02  # positions are kept rounded


def arrange(lengths: Floats, boxes: Floats, page: Floats, seed: int = 0) -> Floats:
    """The centres of `boxes` (width, height) on `page`, given the links' lengths (infinite where there is none)."""
    centres = np.zeros_like(boxes)
    if not len(boxes):
        return centres
    distances, areas = _shortest_paths(lengths), boxes.prod(axis=1)
    first_reached = np.isfinite(distances).argmax(axis=1)
    parts = sorted((np.flatnonzero(first_reached == part) for part in np.unique(first_reached)), key=len, reverse=True)
    random = np.random.default_rng(seed)
    for part, corner, extent in _share(parts, areas, np.zeros(2), page):
        shape = _stress_layout(distances[np.ix_(part, part)], random)
        shape = shape if extent[0] >= 0.8 * extent[1] else shape[:, ::-1]
        centres[part] = corner + _fill(shape, boxes[part], extent)
    return _push_apart(centres, boxes, page)


def settle(centres: Floats, boxes: Floats, page: Floats, order: Sequence[int]) -> Floats:
    """Move each box of `order` to the nearest place on the page that no earlier one covers."""
    centres = np.clip(centres, boxes / 2, page - boxes / 2)
    ranks = np.array(order, dtype=np.intp)
    for count, box in enumerate(ranks):
        earlier = ranks[:count]
        reach = (boxes[earlier] + boxes[box]) / 2
        if (np.abs(centres[earlier] - centres[box]) < reach - _SLACK).all(axis=1).any():
            centres[box] = _nearest_free(centres[box], boxes[box], centres[earlier], reach, page)
    return centres


def any_overlap(centres: Floats, boxes: Floats) -> bool:
    overlaps = (np.abs(centres[:, None] - centres) < (boxes[:, None] + boxes) / 2 - _SLACK).all(axis=2)
    return bool(np.triu(overlaps, 1).any())


def _shortest_paths(lengths: Floats) -> Floats:
    distances = lengths.copy()
    np.fill_diagonal(distances, 0)
    for via in range(len(distances)):
        np.minimum(distances, distances[:, via, None] + distances[via], out=distances)
    return distances


def _share(
    parts: list[Indices], areas: Floats, corner: Floats, extent: Floats
) -> Iterator[tuple[Indices, Floats, Floats]]:
    """Cut a rectangle into one for each part, in proportion to the area of its boxes."""
    if len(parts) == 1:
        yield parts[0], corner, extent
        return
    shares = np.cumsum([areas[part].sum() for part in parts])
    shares /= shares[-1]
    half = int(np.abs(shares[:-1] - 0.5).argmin())
    step = extent * shares[half] * _longer_side(extent)
    yield from _share(parts[: half + 1], areas, corner, np.where(step > 0, step, extent))
    yield from _share(parts[half + 1 :], areas, corner + step, extent - step)


def _longer_side(extent: Floats) -> Floats:
    # Labels are wide and low, so rectangles should be too.
    return np.array([1.0, 0.0] if extent[0] > 1.4 * extent[1] else [0.0, 1.0])


def _stress_layout(distances: Floats, random: np.random.Generator) -> Floats:
    count = len(distances)
    if count < 3:
        return np.arange(count)[:, None] * np.array([1.0, 0.0])
    # The noise parts nodes that have the same neighbours, and makes the eigenvectors unique.
    noise = random.uniform(0, 0.02, distances.shape)
    distances = distances * (1 + noise + noise.T)
    squares = distances**2
    values, vectors = np.linalg.eigh(squares.mean(0) + squares.mean(1)[:, None] - squares.mean() - squares)
    points = _upright(vectors[:, :-3:-1] * np.sqrt(np.abs(values[:-3:-1]) / 2)) + random.normal(0, 0.05, (count, 2))
    weights = np.divide(1, squares, out=np.zeros_like(squares), where=squares > 0)
    inverse = np.linalg.inv(np.diag(weights.sum(1)) - weights + 1 / count)
    wanted = weights * distances
    for _ in range(STRESS_ROUNDS):
        plane = points[:, 0] + 1j * points[:, 1]
        pulls = wanted / np.maximum(np.abs(plane[:, None] - plane), 1e-9)
        points = inverse @ (pulls.sum(1)[:, None] * points - pulls @ points)
    return _upright(points @ np.linalg.eigh(points.T @ points)[1][:, ::-1])


def _upright(points: Floats) -> Floats:
    # An eigenvector's sign depends on the machine.
    return points * np.where((points**3).sum(axis=0) < 0, -1, 1)


def _fill(shape: Floats, boxes: Floats, extent: Floats) -> Floats:
    """Stretch a shape over a rectangle, and ease its crowded places into its empty ones."""
    span = np.ptp(shape, axis=0)
    unit = np.divide(shape - shape.min(axis=0), span, out=np.full_like(shape, 0.5), where=span > 1e-6)
    stretched = extent / 2 + (unit - 0.5) * np.maximum(extent - boxes.mean(axis=0), 0) * min(1, 0.4 + len(shape) / 15)
    even = np.empty_like(shape)
    _spread(np.arange(len(shape)), stretched, boxes.prod(axis=1), np.zeros(2), extent, even)
    spread = SPREAD * min(1, len(shape) / 40)
    return stretched + spread * (even - stretched)


def _spread(members: Indices, points: Floats, areas: Floats, corner: Floats, extent: Floats, even: Floats) -> None:
    if len(members) == 1:
        even[members] = corner + extent / 2
        return
    side = _longer_side(extent)
    members = members[np.argsort(points[members] @ side, kind="stable")]
    half = len(members) // 2
    step = extent * side * areas[members[:half]].sum() / areas[members].sum()
    _spread(members[:half], points, areas, corner, np.where(step > 0, step, extent), even)
    _spread(members[half:], points, areas, corner + step, extent - step, even)


def _push_apart(centres: Floats, boxes: Floats, page: Floats) -> Floats:
    (x, y), (widths, heights) = centres.T.copy(), boxes.T
    reach_x, reach_y = (widths[:, None] + widths) / 2 + 3, (heights[:, None] + heights) / 2 + 2
    np.fill_diagonal(reach_x, 0)
    tie = np.subtract.outer(np.arange(len(x)), np.arange(len(x))) * 1e-6
    for _ in range(PUSH_ROUNDS):
        x, y = np.clip(x, widths / 2, page[0] - widths / 2), np.clip(y, heights / 2, page[1] - heights / 2)
        dx, dy = x[:, None] - x + tie, y[:, None] - y + tie
        depth_x, depth_y = reach_x - np.abs(dx), reach_y - np.abs(dy)
        overlaps = (depth_x > 0.5) & (depth_y > 0.5)
        if not overlaps.any():
            break
        sideways = depth_x < 1.5 * depth_y
        x = x + 0.45 * (np.copysign(depth_x, dx) * (overlaps & sideways)).sum(axis=1)
        y = y + 0.45 * (np.copysign(depth_y, dy) * (overlaps & ~sideways)).sum(axis=1)
    return np.column_stack([x, y])


def _nearest_free(wanted: Floats, box: Floats, others: Floats, reach: Floats, page: Floats) -> Floats:
    xs, ys = (np.arange(box[axis] / 2, page[axis] - box[axis] / 2 + 0.01, GRID) for axis in (0, 1))
    covers_x = np.abs(xs[:, None] - others[:, 0]) < reach[:, 0]
    covers_y = np.abs(ys[:, None] - others[:, 1]) < reach[:, 1]
    covered = covers_x.astype(np.float32) @ covers_y.T.astype(np.float32)
    cost = (xs[:, None] - wanted[0]) ** 2 + (ys - wanted[1]) ** 2 + covered.astype(np.float64) * 1e7
    column, row = np.unravel_index(cost.argmin(), cost.shape)
    return np.array([xs[column], ys[row]])
