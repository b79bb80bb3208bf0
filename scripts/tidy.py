"""Usage: tidy.py JOBS FILE...   Runs clang-tidy on source files, many at a time.

Most of clang-tidy's time on a file goes into the standard headers. So files are checked in
batches that are compiled as one, and a file whose private names clash with another's moves to a new
batch. Flags come from build/compile_commands.json; kernels are checked for every CPU target.
"""

import itertools
import json
import os
import re
import shlex
import subprocess
import sys
import tempfile
from collections import defaultdict
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

PROJECT = Path(__file__).resolve().parent.parent
BUILD = PROJECT / "build"
BATCH_FILES = 64
COMPILE_ERROR = re.compile(r"^(?:(.*?):\d+:\d+: )?error: .*\[clang-diagnostic-error\]$", re.M)


@dataclass(frozen=True)
class Unit:
    """A source file, as the build compiles it."""

    source: Path
    target_flags: tuple[str, ...] = ()  # Files share a batch only if these are equal.
    library_flags: tuple[str, ...] = ()  # A batch has those of all its files.


def units_of(entry: dict[str, str]) -> Iterator[Unit]:
    words = shlex.split(entry["command"].replace(" -isystem ", " -isystem"))
    target = [word for word in words if word.startswith(("-m", "-std="))]
    library = tuple(word for word in words if word.startswith(("-I", "-isystem", "-D")))
    sources = [Path(entry["file"]).resolve()]
    if sources[0].is_relative_to(BUILD.resolve()):
        # The build compiles kernels and test suites through files that include them.
        text = sources[0].read_text()
        for name, value in re.findall(r"^#define (\w+) ?(.*)", text, re.M):
            target.append(f"-D{name}={value}")
        sources = [sources[0].parent / name for name in re.findall(r'#include "(.*?)"', text)]
    for source in sources:
        yield Unit(source.resolve(), tuple(target), library)


def batches_of(files: set[Path]) -> list[list[Unit]]:
    entries = json.loads((BUILD / "compile_commands.json").read_text())
    built = [unit for e in entries if not e["file"].endswith(".cu") for unit in units_of(e)]
    # A file that this configuration leaves out takes the flags of one in its folder.
    by_folder = {u.source.parent: u for u in built if not u.source.name.endswith(".kernel.cpp")}
    for source in files - {unit.source for unit in built}:
        like = by_folder.get(source.parent)
        if like is None:
            sys.exit(f"{source} is not part of the build: run `cmake --preset dev`")
        built.append(Unit(source, like.target_flags, like.library_flags))

    groups = defaultdict(list)
    for unit in {(u.source, u.target_flags): u for u in built if u.source in files}.values():
        # A program may have libraries of its own, whose names would be taken for ours misplaced.
        program = unit.source if unit.source.name == "main.cpp" else None
        is_test = unit.source.is_relative_to(PROJECT / "tests")
        groups[unit.target_flags, is_test, program].append(unit)
    batches = []
    for group in groups.values():
        group.sort(key=lambda unit: unit.source)
        batches += [group[i : i + BATCH_FILES] for i in range(0, len(group), BATCH_FILES)]
    return sorted(batches, key=len, reverse=True)


def clang_tidy(batch: list[Unit], *options: str) -> subprocess.CompletedProcess[str]:
    library_flags = dict.fromkeys(itertools.chain(*(unit.library_flags for unit in batch)))
    flags = [*batch[0].target_flags, *library_flags, "-w", "-ferror-limit=0"]
    flags.append("-fdelayed-template-parsing")  # Most templates of the headers are never used.
    # Under this name, the static analyser also walks the files that are included.
    suffix = batch[0].source.suffix
    with tempfile.NamedTemporaryFile("w", prefix="UnifiedSource", suffix=suffix, dir=BUILD) as file:
        file.writelines(f'#include "{unit.source}"\n' for unit in batch)
        file.flush()
        configuration = f"--config-file={PROJECT / '.clang-tidy'}"
        command = ["clang-tidy", "--quiet", configuration, *options, file.name, "--", *flags]
        return subprocess.run(command, capture_output=True, text=True)


def without_clashes(batch: list[Unit]) -> list[list[Unit]]:
    """Splits the batch until each part compiles or is one file. Compiling alone is quick."""
    if len(batch) == 1:
        return [batch]
    # clang-tidy wants at least one check; this one does next to nothing.
    output = clang_tidy(batch, "--checks=-*,bugprone-macro-parentheses").stdout
    blamed = {Path(name) for name in COMPILE_ERROR.findall(output)}
    if not blamed:
        return [batch]
    # A clash inside a header moves the files beside that header.
    folders = {path.parent for path in blamed if path.suffix == ".h"}
    moved = [unit for unit in batch if unit.source in blamed or unit.source.parent in folders]
    if len(moved) in (0, len(batch)):
        moved = batch[len(batch) // 2 :]
    return without_clashes([unit for unit in batch if unit not in moved]) + without_clashes(moved)


def check(batch: list[Unit]) -> bool:
    # The static analyser takes as long as all else together.
    options = [] if os.environ.get("WEFT_ANALYZE") else ["--checks=-clang-analyzer-*"]
    results = [clang_tidy(part, *options) for part in without_clashes(batch)]
    for done in results:
        if done.returncode != 0:
            print(done.stdout or done.stderr, end="", flush=True)
    return all(done.returncode == 0 for done in results)


def main() -> int:
    jobs, *names = sys.argv[1:]
    batches = batches_of({Path(name).resolve() for name in names})
    with ThreadPoolExecutor(int(jobs)) as pool:
        return 0 if all(list(pool.map(check, batches))) else 1


if __name__ == "__main__":
    sys.exit(main())
