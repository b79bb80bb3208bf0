"""The manual's code runs: it is run here, or it is an excerpt of a program that other tests run."""

import contextlib
import os
import re
import subprocess
import tempfile
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
SUFFIXES = {"c": ".c .cpp", "cpp": ".cpp .h", "c++": ".cpp .h", "python": ".py", "cmake": ".txt"}
GAP = re.compile(r"^\s*(?://|/\*|#) \.\.\..*$", re.MULTILINE)


def blocks_of(page):
    """Each fenced block's language, first line and text."""
    text = page.read_text()
    for block in re.finditer(r"^ *```(\S+)\n(.*?)^ *```$", text, re.MULTILINE | re.DOTALL):
        yield block[1], text.count("\n", 0, block.start(2)) + 1, block[2]


def bare(code):
    """Without comments and layout."""
    return re.sub(r"(?:^|\s)(?://|# ).*|/\*(?s:.*?)\*/|\s", "", code)


def is_excerpt(block, source):
    """A comment that starts with "..." stands for lines that are left out."""
    at = 0
    for part in map(bare, GAP.split(block)):
        at = source.find(part, at)
        if at < 0:
            return False
        at += len(part)
    return True


def built_sources():
    """Of examples/ and tests/: Python, CMake, and what a nearby CMakeLists.txt names."""
    for folder in ("examples", "tests"):
        for path in (ROOT / folder).rglob("*"):
            if path.suffix in (".c", ".cpp"):
                lists = [f / "CMakeLists.txt" for f in path.parents[:2]]
                if not any(f.exists() and path.name in f.read_text() for f in lists):
                    continue
            if path.suffix in (".c", ".cpp", ".h", ".py", ".txt"):
                yield path.suffix, bare(path.read_text())


class Manual(unittest.TestCase):
    def test_code_is_run_or_taken_from_what_is(self):
        sources = list(built_sources())
        checked = 0
        for page in PAGES:
            names = {"__name__": "__main__"}
            with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
                for language, line, block in blocks_of(page):
                    suffixes = SUFFIXES.get(language, "").split()
                    checked += bool(suffixes)
                    fitting = (source for suffix, source in sources if suffix in suffixes)
                    if not suffixes or any(is_excerpt(block, source) for source in fitting):
                        continue
                    with self.subTest(f"{page.name}:{line}"):
                        self.assertEqual(language, "python", "not in examples/ or tests/")
                        exec(compile("\n" * (line - 1) + block, page, "exec"), names)
        self.assertGreater(checked, 10)

    def test_an_excerpt_keeps_the_order_and_marks_its_gaps(self):
        source = bare("a(1);  // one\nb(2);\nc(\n  3);\n")
        self.assertTrue(is_excerpt("b(2);  // two\nc(3);", source))
        self.assertTrue(is_excerpt("a(1);\n// ...\nc(3);", source))
        for block in ("a(1);\nc(3);", "c(3);\n// ...\na(1);", "b(4);"):
            self.assertFalse(is_excerpt(block, source), block)

    def test_the_job_script_renders_on_the_ranks_that_srun_starts(self):
        script = ROOT / "examples/render.sbatch"
        self.assertIn(script.read_text(), (ROOT / "docs/install.md").read_text())
        with tempfile.TemporaryDirectory() as folder:
            srun, picture = Path(folder, "srun"), Path(folder, "a b.png")
            srun.write_text('#!/bin/sh\nshift\nexec "$WEFT_LAUNCHER" -n 2 "$@"\n')
            srun.chmod(0o755)
            path = f"{folder}:{Path(os.environ['WEFT_PROGRAM']).parent}:{os.environ['PATH']}"
            subprocess.run(
                ["bash", script, "demo:8", "--size", "32x24", "-o", picture],
                env={**os.environ, "PATH": path, "SLURM_CPUS_PER_TASK": "1"},
                check=True,
            )
            self.assertEqual(picture.read_bytes()[1:4], b"PNG")


class Layers(unittest.TestCase):
    def test_the_command_and_python_include_only_public_headers(self):
        # core/error.h only formats the text of a weft::Error.
        allowed = re.compile(r"(weft|cli)/\w+\.h|\w+\.h|core/error\.h")
        for folder in ("src/cli", "python/native"):
            for path in (ROOT / folder).glob("*.*"):
                for header in re.findall(r'#include "(.*)"', path.read_text()):
                    self.assertTrue(allowed.fullmatch(header), f"{path} includes {header}")
