"""The types of keywords and results."""

import os
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any, Literal, NamedTuple, Protocol, TypeAlias, TypedDict

from numpy.typing import NDArray

if TYPE_CHECKING:
    from ._operators import CustomOperator

Rect: TypeAlias = tuple[int, int, int, int]
"""Left, top, right and bottom, in pixels from the top left; without the last two."""

Format: TypeAlias = Literal["rgba8", "rgba16", "rgba32f", "float32"]

Array: TypeAlias = NDArray[Any] | Any
"""A numpy array, or anything with `__cuda_array_interface__` or DLPack."""

PathLike: TypeAlias = str | bytes | os.PathLike[str]

Completeness: TypeAlias = Literal["approximate", "partial", "incomplete", "full"]


class MpiCommunicator(Protocol):
    def py2f(self) -> int: ...


class CompositorOptions(TypedDict, total=False):
    schedule: str
    ranks_per_node: int
    shared_bytes: int
    coding: bool | None
    skip_unchanged: bool
    interlace: bool
    gpu_aware: bool | None
    progress: Literal["calls", "steps", "thread"]
    frames_at_once: int
    fragment_budget: int
    time_limit: float
    threads: int


class ImageOptions(TypedDict, total=False):
    order: Sequence[int] | None
    merge: "Literal['nearest', 'over', 'maximum', 'deep'] | CustomOperator | None"
    size: tuple[int, int] | None
    format: Format | None
    drawn: Rect | None
    area: Rect | None
    bottom_up: bool
    root: int
    out: Array | None


class FrameOptions(ImageOptions, total=False):
    keep_depth: bool
    out_depth: Array | None
    distributed: bool
    tiles: Sequence[tuple[Rect, int]] | None


class Phase(TypedDict):
    ms: float
    bytes: int


class Statistics(TypedDict):
    """What one frame cost this rank."""

    bounds: Phase
    agree: Phase
    pack: Phase
    code: Phase
    read_back: Phase
    exchange: Phase
    blend: Phase
    gather: Phase
    total_ms: float
    messages: int
    received_bytes: int
    shared_bytes: int
    saved_by_coding: int
    saved_by_skipping_unchanged: int
    passes: int


class RendererOptions(TypedDict, total=False):
    """As the command's flags of these names."""

    device: str
    threads: int
    compositor: str
    ranks_per_node: int
    decomposition: str
    groups: int
    balance: bool
    clusters: str
    expected_frames: int
    gpus: Sequence[int]
    gpu_memory: int


class SceneKeys(TypedDict, total=False):
    """As in a scene file."""

    data: Any
    time: float | Literal["first", "last", "all"]
    size: Sequence[int]
    samples: int
    background: str | Sequence[float]
    transparent: bool
    annotations: bool
    camera: str | Mapping[str, Any]
    layers: Sequence[Mapping[str, Any]]


class ServerOptions(TypedDict, total=False):
    address: str
    port: int | None
    certificate: PathLike
    key: PathLike
    hosts: Sequence[str]
    display: PathLike


class RenderKeywords(SceneKeys, RendererOptions, total=False): ...


class SituServeKeywords(SceneKeys, ServerOptions, total=False): ...


class ServeKeywords(SituServeKeywords, RendererOptions, total=False): ...


class Load(NamedTuple):
    """What one rank did for a picture."""

    render_ms: float
    composite_ms: float
    """With the wait for other ranks."""
    migrate_ms: float
    triangles: int
    caller_ms: float
    """What `add_load` was given."""
