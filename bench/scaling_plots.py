"""The plots of docs/scaling.md, from the results of scaling_study.py."""

import json
from collections.abc import Callable
from pathlib import Path
from typing import Any

from matplotlib.figure import Figure

Results = dict[str, list[dict[str, Any]]]


def lines(
    axes: Any,  # noqa: ANN401
    rows: list[Any],
    name: Callable[[Any], str],
    value: Callable[[Any], float],
    style: str,
) -> None:
    """One line over the rank count for each name. Only solid ones are in the legend."""
    for number, label in enumerate(dict.fromkeys(map(name, rows))):
        own = [row for row in rows if name(row) == label]
        ranks, values = [row["ranks"] for row in own], [value(row) for row in own]
        shown = None if "--" in style else label
        axes.plot(ranks, values, style, color=f"C{number}", markersize=4, label=shown)
    axes.set(xlabel="ranks", yscale="log")
    axes.set_xscale("log", base=2)
    axes.legend(fontsize="small", loc="upper left", bbox_to_anchor=(1, 1))


def size_of(row: dict[str, Any]) -> str:
    return "x".join(map(str, row["size"]))


def frame_rates(figure: Figure, results: Results) -> None:
    figure.suptitle("Measured: frames a second with the final gather, and dashed without")
    places = {
        "shared memory, on 2 cores": [row for row in results["shared_memory"] if row["ranks"] > 1],
        "emulated nodes": [row for row in results["emulated"] if row["schedule"] == "auto"],
    }
    for axes, (title, rows) in zip(figure.subplots(1, 2), places.items(), strict=True):
        lines(axes, rows, size_of, lambda row: 1000 / row["gathered_ms"], "o-")
        lines(axes, rows, size_of, lambda row: 1000 / row["distributed_ms"], "o--")
        axes.set_title(title)


def predictions(figure: Figure, results: Results) -> None:
    figure.suptitle("Predicted against measured: compositing with the final gather")
    for axes, engine in zip(figure.subplots(1, 2), ("simgrid", "latency-bandwidth"), strict=True):
        for part in ("loopback", "emulated", "emulated_eager"):
            measured = [row["gathered_ms"] for row in results[part]]
            predicted = [row[engine]["gathered_ms"] for row in results[part]]
            axes.loglog(measured, predicted, "o", markersize=4, label=part)
        axes.axline((1, 1), (10, 10), color="grey", linewidth=0.7)
        axes.set(title=engine, xlabel="measured, ms", ylabel="predicted, ms")
        axes.legend(fontsize="small")


def simulations(figure: Figure, results: Results) -> None:
    figure.suptitle("Simulated: milliseconds for the exchange")
    left, right = figure.subplots(1, 2)
    lines(left, results["classics"], lambda row: row["compositor"], exchange_ms, "o-")
    left.set(title="1024x1024 on a fat tree", yscale="linear", ylim=(0, None))
    lines(right, results["networks"], network_or_model, exchange_ms, "o-")
    right.set(title="auto, at 3840x2160", yscale="linear", ylim=(0, None))


def exchange_ms(row: dict[str, Any]) -> float:
    return float(row["exchange_ms"])


def network_or_model(row: dict[str, Any]) -> str:
    return str(row["network"] if row["engine"] == "simgrid" else row["engine"])


PLOTS = {
    frame_rates: {"shared_memory", "emulated"},
    predictions: {"loopback", "emulated", "emulated_eager"},
    simulations: {"classics", "networks"},
}


def draw(folder: Path) -> None:
    """Draws those plots whose results are in the folder."""
    results = {path.stem: json.loads(path.read_text()) for path in folder.glob("*.json")}
    for plot, needed in PLOTS.items():
        if needed <= results.keys():
            figure = Figure(figsize=(10, 4), dpi=90, layout="constrained")
            plot(figure, results)
            figure.savefig(folder / f"scaling-{plot.__name__.replace('_', '-')}.png")
