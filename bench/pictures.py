"""Comparing weft's pictures with a peer's."""

import math
from pathlib import Path

import numpy as np
from PIL import Image

from workloads import Array


def pixels(path: Path) -> Array:
    return np.asarray(Image.open(path).convert("RGB"), np.float32)


def psnr(first: Path, second: Path) -> float:
    errors = (pixels(first) - pixels(second)) ** 2
    # Equal pictures count as if one channel of one pixel were off by one.
    return 10 * math.log10(255**2 * errors.size / max(float(errors.sum(dtype=float)), 1))


def require_same_subject(ours: Path, theirs: Path, lit: bool) -> None:
    """A ratio means nothing unless both sides drew the same thing, on black.

    Each side has its own lights, so of lit pictures only the outlines are compared.
    """
    a, b = (pixels(path).max(axis=2) > 0 for path in (ours, theirs))
    overlap = np.sum(a & b) / max(np.sum(a | b), 1)
    if overlap < 0.95:
        raise RuntimeError(f"{ours} and {theirs} share only {overlap:.0%} of their drawn pixels")
    if not lit and (decibels := psnr(ours, theirs)) < 35:
        raise RuntimeError(f"{ours} and {theirs} agree only to {decibels:.1f} dB")
