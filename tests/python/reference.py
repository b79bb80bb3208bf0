"""Seeded partial images, and what merging them pixel by pixel gives."""

import numpy as np

HEIGHT, WIDTH = 29, 67
SIZE = (WIDTH, HEIGHT)


def scale_of(dtype):
    return 1 if np.dtype(dtype).kind == "f" else np.iinfo(dtype).max


def colors(ranks, dtype=np.uint8, seed=1):
    """Premultiplied, with a third of the pixels empty."""
    random = np.random.default_rng(seed)
    color = random.random((ranks, HEIGHT, WIDTH, 4))
    color[..., :3] *= color[..., 3:]
    color[random.random((ranks, HEIGHT, WIDTH)) < 1 / 3] = 0
    return (color * scale_of(dtype)).astype(dtype)


def depths(ranks, seed=2):
    """With many ties, and every kind of empty pixel."""
    values = np.array([0.125, 0.25, 0.5, 0.75, 1, 2, np.inf, np.nan], np.float32)
    return np.random.default_rng(seed).choice(values, (ranks, HEIGHT, WIDTH))


def nearest(color, depth):
    image, least = np.zeros_like(color[0]), np.ones_like(depth[0])
    for one_color, one_depth in zip(color, depth, strict=True):
        wins = one_depth < least
        image[wins], least[wins] = one_color[wins], one_depth[wins]
    return image, least


def over(color):
    scale = scale_of(color.dtype)
    image = np.zeros(color.shape[1:])
    for layer in color:
        image += (1 - image[..., 3:]) * layer / scale
    return image * scale
