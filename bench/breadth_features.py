"""Features at three sizes, on data that nothing was tuned to. Each side builds them by name."""

from dataclasses import dataclass, field

from weft_program import Json
from workloads import SURFACE_COLOR

# Points along a side of the unit cube. The last of each has ten times the second's data.
SIDES = {"grid": (40, 110, 237), "cells": (25, 70, 151)}
PLANE_ORIGIN, PLANE_NORMAL = (0.47, 0.5, 0.52), (0.3, -1.0, 0.4)
ISOVALUE, Q_VALUE = 0.35, 25.0
OPACITY = 0.3
SEED_LINE, SEEDS, LINE_STEPS = ((0.1, 0.2, 0.15), (0.9, 0.7, 0.85)), 500, 200
LINE_DURATION, TUBE_RADIUS = 0.6, 0.002
COLORS = [(-1.5, 0.1, 0.3, 1.0), (1.5, 1.0, 0.4, 0.1)]
OPACITIES = [(-1.5, 0.0), (0.2, 0.0), (1.5, 0.4)]
UNIT_DISTANCE = 0.02


@dataclass(frozen=True)
class Feature:
    geometry: str  # What is extracted, or "volume".
    look: Json = field(default_factory=dict)  # More keys of weft's layer.
    samples: int = 1
    inside: bool = False

    @property
    def is_plain(self) -> bool:
        return not self.look and self.samples == 1 and not self.inside


GEOMETRIES = ("slice", "isosurface", "clip", "threshold", "Q", "arrows", "tubes")
FEATURES = {
    "grid": {name: Feature(name) for name in (*GEOMETRIES, "lines")}
    | {
        "translucent": Feature("isosurface", {"opacity": OPACITY}),
        "4 samples": Feature("isosurface", samples=4),
        "wireframe": Feature("isosurface", {"representation": "wireframe"}),
        "inside a surface": Feature("isosurface", inside=True),
        "lit volume": Feature("volume", {"shade": True}),
        "maximum intensity": Feature("volume", {"mode": "maximum"}),
        "inside a volume": Feature("volume", inside=True),
    },
    "cells": {name: Feature(name) for name in ("surface", *GEOMETRIES)},
}


def layer_of(feature: Feature, side: int) -> Json:
    plane = {"origin": PLANE_ORIGIN, "normal": PLANE_NORMAL}
    by_field: Json = {"color": "s", "range": (-1.5, 1.5)}
    plain: Json = {"color": SURFACE_COLOR}
    lines = plain | {
        "type": "streamlines",
        "field": "v",
        "seeds": {"shape": "line", "from": SEED_LINE[0], "to": SEED_LINE[1], "count": SEEDS},
        "duration": LINE_DURATION,
        "step": LINE_DURATION / LINE_STEPS,
        "direction": "forward",
    }
    layers: dict[str, Json] = {
        "surface": by_field | {"type": "surface"},
        "slice": by_field | plane | {"type": "slice"},
        "isosurface": plain | {"type": "isosurface", "field": "s", "values": [ISOVALUE]},
        "clip": by_field | plane | {"type": "clip"},
        "threshold": by_field | {"type": "threshold", "field": "c", "between": (ISOVALUE, None)},
        "Q": plain | {"type": "isosurface", "field": "Q(v)", "values": [Q_VALUE]},
        "arrows": plain | {"type": "glyphs", "field": "v", "count": 1000},
        "lines": lines,
        "tubes": lines | {"radius": TUBE_RADIUS},
        "volume": {
            "type": "volume",
            "field": "s",
            "colormap": COLORS,
            "opacity": OPACITIES,
            "unit_distance": UNIT_DISTANCE,
            "step": 1 / (side - 1),
            "shade": False,
        },
    }
    return layers[feature.geometry] | feature.look
