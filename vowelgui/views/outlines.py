"""Outlines round a share of some points: an ellipse, a hull, or contours of their density. Each is 2 × its corners."""

import numpy as np

_CIRCLE = np.array([np.cos(np.linspace(0, 2 * np.pi, 73)), np.sin(np.linspace(0, 2 * np.pi, 73))])
_NOTHING = np.zeros((2, 0))
_GRID = 80


def radius(share: float) -> float:
    """Return the radius, in SDs, of the ellipse that holds this share of a Gaussian in two dimensions."""
    return float(np.sqrt(-2 * np.log(1 - min(share, 0.999))))


def ellipse(mean: np.ndarray, covariance: np.ndarray, share: float) -> np.ndarray:
    variances, directions = np.linalg.eigh(covariance)
    return np.asarray(directions * np.sqrt(variances.clip(0)) @ _CIRCLE * radius(share) + mean[:, None])


def hull(points: np.ndarray, weights: np.ndarray | None = None, share: float = 1) -> np.ndarray:
    """Return the convex hull of that share of the points which lies nearest to their mean, by Mahalanobis distance."""
    from scipy.spatial import ConvexHull, QhullError

    if len(points) < 3:
        return _NOTHING
    offsets = points - np.average(points, 0, weights)
    distances = (offsets @ np.linalg.pinv(np.cov(points.T, aweights=weights)) * offsets).sum(1)
    inner = points[distances <= np.quantile(distances, share, weights=weights, method="inverted_cdf")]
    try:
        corners = ConvexHull(inner).vertices
    except QhullError:
        return _NOTHING  # They lie in a line.
    return np.asarray(inner[[*corners, corners[0]]].T)


def density_contours(points: np.ndarray, weights: np.ndarray, share: float) -> np.ndarray:
    """Return the contours of a Gaussian kernel density, by Scott's bandwidth, that hold this share of the points."""
    from scipy.ndimage import gaussian_filter

    sds = points.std(0)
    if len(points) < 5 or not sds.all():
        return _NOTHING
    low, high = np.percentile(points, [0.2, 99.8], axis=0)
    edges = np.linspace(low - 2 * sds, high + 2 * sds, _GRID + 1).T
    step, effective = edges[:, 1] - edges[:, 0], weights.sum() ** 2 / (weights**2).sum()
    across, down = ((points - edges[:, 0]) // step).astype(int).clip(0, _GRID - 1).T
    counts = np.bincount(down * _GRID + across, weights, _GRID**2).reshape(_GRID, _GRID)
    density = gaussian_filter(counts, np.maximum(sds * effective ** (-1 / 6) / step, 1)[::-1], mode="constant")
    level = np.quantile(density[down, across], 1 - share, weights=weights, method="inverted_cdf")
    x, y = edges[:, :-1] + step[:, None] / 2
    return contours(x, y, density, level)


def contours(x: np.ndarray, y: np.ndarray, heights: np.ndarray, level: float) -> np.ndarray:
    """Return the lines along which a grid of y × x has this height, with NaN between them."""
    from contourpy import contour_generator

    (lines,) = contour_generator(x, y, heights, line_type="ChunkCombinedNan").lines(level)[0]
    return _NOTHING if lines is None else np.asarray(lines).T
