"""Where to put labels so that they cover neither each other nor any point. Pixels are complex numbers here."""

import numpy as np

from vowelgui.views.marks import Frame

# The ways that a label may lie from its point, the most usual first, and how far.
_DIRECTIONS = np.exp(1j * np.radians([-90, -45, -135, 0, 180, 90, 45, 135, *np.arange(22.5, 360, 45)]))
_GAPS = np.array([5, 11, 18, 27, 38, 52, 70, 95])
_POINT, _TIE = 4 + 4j, 1 + 1j
_ALONG_A_TIE = np.array([0.3, 0.5, 0.7, 0.9])


def clear_places(
    frame: Frame, points: np.ndarray, halves: np.ndarray, others: np.ndarray | None = None, may_cover: bool = False
) -> tuple[np.ndarray, np.ndarray]:
    """Return each label's centre, and whether it is so far off as to need a tie.

    `halves` are half the labels' widths and heights, and `others` any further points to keep clear of.
    With `may_cover`, a label lies right on its point if there is room.
    """
    dots = np.concatenate([points, [] if others is None else others[np.isfinite(others)][:300]])
    centres, are_far = np.zeros(len(points), complex), np.zeros(len(points), bool)
    done, ties = list[int](), np.zeros(0, complex)
    # Those in the thick of it have the fewest places to go.
    for i in np.argsort(np.abs(points - points.mean()), kind="stable"):
        point, half, best = points[i], halves[i], (np.inf, 0j, 0)
        if may_cover and not _covered(place := _inside(frame, point[None], half), half + halves[done], centres[done]):
            best = (0, place[0], 0)
        for gap in _GAPS if best[0] else ():
            sides = (
                np.clip(1.5 * _DIRECTIONS.real, -1, 1) * half.real
                + 1j * np.clip(1.5 * _DIRECTIONS.imag, -1, 1) * half.imag
            )
            places = _inside(frame, point + sides + gap * _DIRECTIONS, half)
            along = point + _ALONG_A_TIE[:, None] * (places - sides - point)
            costs = gap + 100 * _covered(places, half + halves[done], centres[done])
            costs += 5 * _covered(places, half + _POINT, dots) + _covered(places, half + _TIE, ties)
            costs += _covered(along.ravel(), halves[done], centres[done]).reshape(along.shape).sum(0)
            best = min(best, (costs.min(), places[costs.argmin()], gap), key=lambda choice: choice[0])
            if best[0] <= gap + 6:
                break
        centres[i], are_far[i] = best[1], best[2] > _GAPS[0]
        done.append(i)
        ties = np.append(ties, point + _ALONG_A_TIE * (centres[i] - point) if are_far[i] else [])
    return centres, are_far


def _covered(places: np.ndarray, reach: np.ndarray | complex, taken: np.ndarray) -> np.ndarray:
    """Return how much a box at each place overlaps those that are taken. `reach` adds their half sizes."""
    apart = places[:, None] - taken
    overlaps = np.maximum(np.real(reach) - np.abs(apart.real), 0) * np.maximum(np.imag(reach) - np.abs(apart.imag), 0)
    return np.asarray(overlaps.sum(1))


def _inside(frame: Frame, places: np.ndarray, half: complex) -> np.ndarray:
    x = places.real.clip(frame.left + half.real + 1, frame.right - half.real - 1)
    return np.asarray(x + 1j * places.imag.clip(frame.top + half.imag + 1, frame.bottom - half.imag - 1))
