"""Results, as a table and as JSON."""

import json
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Final, Literal

LIMIT: Final = "limit"


@dataclass(frozen=True)
class Row:
    """One figure of weft's, beside a peer's or a limit."""

    what: str
    weft: float
    against: str
    theirs: float
    goal: float | Literal["limit"] | None  # The least ratio; for a limit, that it is kept.
    unit: str = "ms"
    more_is_better: bool = False

    @property
    def ratio(self) -> float:
        """Above 1, weft is ahead."""
        return self.weft / self.theirs if self.more_is_better else self.theirs / self.weft

    @property
    def met(self) -> bool | None:
        if self.goal is None:
            return None
        return self.ratio >= (1 if self.goal == LIMIT else self.goal)


HEADING = (
    f"| {'case':<40} | {'weft':>12} | {'against':<22} | {'theirs':>12} |   ratio | {'goal':<11} |\n"
    f"|{'-' * 42}|{'-' * 13}:|{'-' * 24}|{'-' * 13}:|--------:|{'-' * 13}|"
)


def table_line(row: Row) -> str:
    weft, theirs = (
        f"{value:.{2 if value < 10 else 1}f} {row.unit}" for value in (row.weft, row.theirs)
    )
    verdict = {True: "met", False: "MISSED", None: ""}[row.met]
    goal = verdict if row.goal in (None, LIMIT) else f"{row.goal}x {verdict}"
    ratio = "" if row.goal == LIMIT else f"{row.ratio:.1f}x"
    return (
        f"| {row.what:<40} | {weft:>12} | {row.against:<22} | {theirs:>12} "
        f"| {ratio:>7} | {goal:<11} |"
    )


def write_json(
    path: Path, setup: dict[str, object], rows: list[Row], not_run: dict[str, str]
) -> None:
    results = [asdict(row) | {"ratio": row.ratio, "met": row.met} for row in rows]
    path.write_text(json.dumps(setup | {"results": results, "not_run": not_run}, indent=2) + "\n")
