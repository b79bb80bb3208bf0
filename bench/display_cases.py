"""Posters in strips, against the largest picture that is drawn whole."""

from collections.abc import Callable
from functools import partial

from cases import Bench, Rows
from cell_cases import subject_of
from report import LIMIT, Row
from weft_program import run

WHOLE_SIDE = 4096
MOST_MIB = 512


def cost(bench: Bench, side: int, extension: str) -> tuple[float, float]:
    """Millions of pixels a second and the peak MiB of the whole command, by GNU time."""
    log = bench.weft.folder / f"{bench.name}.time"
    picture = bench.weft.folder / f"{bench.name}.{extension}"
    flags = ["--size", f"{side}x{side}", "--samples", 1, "--device", "cpu", "-o", picture]
    command = [bench.weft.program, "render", subject_of("motorBike", bench).case, *flags]
    run("time", "--format=%e %M", f"--output={log}", *command)
    picture.unlink()
    seconds, kibibytes = map(float, log.read_text().split())
    return side**2 / seconds / 1e6, kibibytes / 1024


def poster(extension: str, bench: Bench) -> Rows:
    side = 8192 if bench.quick else 32768
    whole_rate, _ = cost(bench, WHOLE_SIDE, extension)
    rate, peak = cost(bench, side, extension)
    what = f"poster of {side}², {extension}"
    yield Row(what, rate, f"{WHOLE_SIDE}², whole", whole_rate, 1, "M/s", more_is_better=True)
    yield Row(f"{what}, memory", peak, "at most", MOST_MIB, LIMIT, "MiB")


CASES: dict[str, Callable[[Bench], Rows]] = {
    "poster-png": partial(poster, "png"),
    "poster-jpeg": partial(poster, "jpg"),
}
