"""Measures weft beside its peers. Run it with a Python that has VTK, NumPy and Pillow.

The composite-* and stream-* cases need no VTK. Exits with 1 if a goal is missed or a case fails.
See docs/performance.md.
"""

import argparse
import fnmatch
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import balance_cases
import breadth_cases
import cases
import cell_cases
import compositing
import decomposition_cases
import display_cases
import flow_cases
import gpu_cases
import lattice_cases
import particle_cases
import python_cases
import serve_cases
import streams
from cases import Bench
from report import HEADING, Row, table_line, write_json
from weft_program import Weft
from workloads import UnavailableError

BUILD = Path(__file__).resolve().parent.parent / "build"
CASES = (
    cases.CASES
    | balance_cases.CASES
    | breadth_cases.CASES
    | cell_cases.CASES
    | display_cases.CASES
    | flow_cases.CASES
    | lattice_cases.CASES
    | gpu_cases.CASES
    | particle_cases.CASES
    | decomposition_cases.CASES
    | compositing.CASES
    | streams.CASES
    | serve_cases.CASES
    | python_cases.CASES
)


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__, epilog=f"Cases: {' '.join(CASES)}")
    add = parser.add_argument
    add("cases", nargs="*", help="names or wildcards (default: all)")
    add("--quick", action="store_true", help="a trial: small pictures, one frame, no huge mesh")
    add("--frames", type=int, help="timed frames or repeats a case (default: 5)")
    add("--weft", type=Path, default=BUILD / "bin/weft", help="the program to measure")
    add("--output", type=Path, default=BUILD / "bench", help="for results, pictures and data")
    add(
        "--ospray",
        type=Path,
        default=os.environ.get("OSPRAY_ROOT", sys.prefix),
        help="where OSPRay 3 is installed (default: $OSPRAY_ROOT, or with this Python)",
    )
    add(
        "--pvbatch",
        default=os.environ.get("PVBATCH", "pvbatch"),
        help="ParaView's batch program (default: $PVBATCH, or on the PATH)",
    )
    add(
        "--python",
        default="/usr/bin/python3",
        help="the Python, with mpi4py, that weft's module was built for (default: %(default)s)",
    )
    add(
        "--brain",
        type=Path,
        default="/usr/share/mricron/templates/ch2better.nii.gz",
        help="MRIcron's ch2better.nii.gz (default: that of the package mricron-data)",
    )
    add(
        "--motorbike",
        type=Path,
        default=BUILD.parent.parent / "shared/data/openfoam/motorBike",
        help="OpenFOAM's motorBike tutorial, solved (default: that of the reference data)",
    )
    options = parser.parse_args()
    for pattern in options.cases:
        if not fnmatch.filter(CASES, pattern):
            parser.error(f"no case matches '{pattern}'; the cases are {' '.join(CASES)}")
    if options.frames is None:
        options.frames = 1 if options.quick else 5
    if options.frames < 1:
        parser.error("--frames must be 1 or more")
    if not options.weft.is_file():
        parser.error(f"{options.weft} not found: build it with scripts/demo, or give --weft")
    return options


def chosen_cases(options: argparse.Namespace) -> list[str]:
    if options.cases:
        return [name for name in CASES if any(fnmatch.fnmatch(name, p) for p in options.cases)]
    return [name for name in CASES if not (options.quick and name.endswith(("10M", "20M", "100M")))]


def gpu_name() -> str:
    if not shutil.which("nvidia-smi"):
        return ""
    query = ["nvidia-smi", "--query-gpu=name", "--format=csv,noheader"]
    done = subprocess.run(query, capture_output=True, text=True)
    return done.stdout.partition("\n")[0] if done.returncode == 0 else ""


def describe_setup(options: argparse.Namespace) -> dict[str, object]:
    model = re.search(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
    return {
        "cpu": model[1] if model else os.uname().machine,
        "cores": len(os.sched_getaffinity(0)),
        "gpu": gpu_name() or None,
        "frames": options.frames,
        "quick": options.quick,
    }


def main() -> int:
    options = parse_options()
    output = options.output.resolve()
    for folder in ("data", "pictures"):
        (output / folder).mkdir(parents=True, exist_ok=True)
    weft = Weft(options.weft.resolve(), output / "pictures")
    peers = (options.brain, options.ospray, options.pvbatch, options.python, options.motorbike)
    setup = describe_setup(options)
    print(", ".join(f"{key}: {value}" for key, value in setup.items()), HEADING, sep="\n\n")

    rows: list[Row] = []
    not_run: dict[str, str] = {}
    failed = False
    for name in chosen_cases(options):
        bench = Bench(name, weft, output / "data", options.frames, options.quick, *peers)
        try:
            if bench.device == "cuda" and not setup["gpu"]:
                raise UnavailableError("no NVIDIA GPU")
            for row in CASES[name](bench):
                rows.append(row)
                print(table_line(row), flush=True)
        except (UnavailableError, RuntimeError, OSError) as error:
            not_run[name] = str(error)
            failed |= not isinstance(error, UnavailableError)

    write_json(output / "results.json", setup, rows, not_run)
    print()
    for name, reason in not_run.items():
        print(f"Not run: {name}: {reason}")
    print(f"Results and both sides' pictures are in {output}")
    return 1 if failed or any(row.met is False for row in rows) else 0


if __name__ == "__main__":
    sys.exit(main())
