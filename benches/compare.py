#!/usr/bin/env python3
"""Compares `assize stress` and `assize judge` with a shell loop over the same programs, and with oj.

The programs are in benches/programs. Every rate is taken over the whole command, start-up included, with builds
cached and confinement on. The loop runs the interpreter itself and not a shim. oj is measured if it is on PATH.

    benches/compare.py target/release/assize
"""

import argparse
import json
import os
import shutil
import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

from grade import POLL_SECONDS, peak_kib

PROGRAMS = Path(__file__).resolve().parent / "programs"
CASES = 400
STRESS_LOOP = """
end=$((${{EPOCHREALTIME/./}} + {micros}))
for ((i = 0; ${{EPOCHREALTIME/./}} < end; i++)); do
  {gen} $i > in && {brute} < in > expected && {sol} < in > printed && cmp -s expected printed || exit 1
done
echo $i
"""
JUDGE_LOOP = 'for input in test/*.in; do ./sol < "$input" > printed && cmp -s printed "${input%in}out" || exit 1; done'
# What oj runs, with its check for updates switched off.
OJ = "from onlinejudge_command import main, update_checking as u; u.run = lambda: True; main.main()"


def timed(folder: Path, *command: str) -> tuple[float, str]:
    start = time.perf_counter()
    output = subprocess.run(command, cwd=folder, check=True, capture_output=True, text=True).stdout
    return time.perf_counter() - start, output


def median_of(times: int, measure: Callable[[], float]) -> float:
    return statistics.median(measure() for _ in range(times))


def row(work: str, ours: float, rival: str, theirs: float, target: float) -> None:
    ratio = ours / theirs
    missed = "" if ratio >= target else " (missed)"
    cells = [work, f"{ours:,.0f}", rival, f"{theirs:,.1f}", f"{ratio:,.1f}×", f"{target:,}×{missed}"]
    print(f"| {' | '.join(cells)} |", flush=True)


class Bench:
    def __init__(self, assize: str, folder: Path, seconds: float) -> None:
        self.assize, self.folder, self.seconds = assize, folder, seconds

    def loop_rate(self, run: str) -> float:
        """`run` is the command for a program, with {} for its name."""
        commands = {name: run.format(name) for name in ("gen", "brute", "sol")}
        script = STRESS_LOOP.format(micros=int(self.seconds * 1e6 / 2), **commands)
        seconds, count = timed(self.folder, "bash", "-c", script)
        return int(count) / seconds

    def stress_rate(self, *operands: str, share: float = 1) -> float:
        command = [self.assize, "stress", *operands, "--json", "--seed", "1", "--isolation", "required"]
        timed(self.folder, *command, "--count", "2")
        seconds, report = timed(self.folder, *command, "--time", str(self.seconds * share))
        return int(json.loads(report)["inputs"]) / seconds

    def stress_mib(self, seconds: float, *operands: str) -> float:
        command, peak = [self.assize, "stress", *operands, "--time", str(seconds)], 0
        run = subprocess.Popen(command, cwd=self.folder, stdout=subprocess.DEVNULL)
        while run.poll() is None:
            peak = max(peak, peak_kib(run.pid))
            time.sleep(POLL_SECONDS)
        return peak / 1024

    def judge_rates(self, *commands: list[str]) -> list[float]:
        """The commands take turns, since a shared machine's speed drifts."""
        turns = [[timed(self.folder, *command)[0] for command in commands] for _ in range(5)]
        return [CASES / statistics.median(times) for times in zip(*turns, strict=True)]


def operands(language: str, extension: str) -> list[str]:
    return [str(PROGRAMS / language), str(PROGRAMS / language / f"sol.{extension}")]


def compare(bench: Bench) -> None:
    folder, cpp = bench.folder, operands("cpp", "cpp")
    for name in "gen", "brute", "sol":
        timed(folder, "g++", "-O2", str(PROGRAMS / f"cpp/{name}.cpp"), "-o", name)
    timed(folder, "javac", "-d", ".", *map(str, PROGRAMS.glob("java/*.java")))
    (folder / "test").mkdir()
    make = f"for i in $(seq {CASES}); do ./gen $i > test/$i.in; ./brute < test/$i.in > test/$i.out; done"
    timed(folder, "bash", "-c", make)

    print("| Work | Inputs a second | Against | Its inputs a second | Ratio | Target |\n|---|--:|---|--:|--:|--:|")
    cpp_loop, cpp_rate = bench.loop_rate("./{}"), bench.stress_rate(*cpp)
    row("`stress`, all C++", cpp_rate, "shell loop", cpp_loop, 8)
    interpreter = timed(folder, "python3", "-c", "import sys; print(sys.executable)")[1].strip()
    python_loop = bench.loop_rate(f"'{interpreter}' '{PROGRAMS}/python/{{}}.py'")
    row("`stress`, all Python", bench.stress_rate(*operands("python", "py")), "shell loop", python_loop, 15)
    row("`stress`, all Java", bench.stress_rate(*operands("java", "java")), "shell loop", bench.loop_rate("java {}"), 50)
    lights_rate = bench.stress_rate("lights-out")
    row("`stress lights-out`, in process", lights_rate, "the C++ loop", cpp_loop, 1000)
    for work, problem in ("`stress`, all C++", cpp), ("`stress lights-out`, in process", ["lights-out"]):
        # In turns, since a shared machine's speed drifts.
        turns = [[bench.stress_rate(*problem, jobs, share=0.2) for jobs in ("-j2", "-j1")] for _ in range(5)]
        two, one = map(statistics.median, zip(*turns, strict=True))
        row(f"{work}, `-j 2`", two, "itself at `-j 1`", one, 1.7)

    rivals = [("shell loop", ["bash", "-c", JUDGE_LOOP], 2)]
    if oj := shutil.which("oj"):
        python = Path(oj).read_text().splitlines()[0].removeprefix("#!").split()
        rivals.append(("`oj test -j 2`", [*python, "-c", OJ, "test", "-j2", "-c", "./sol"], 10))
    ours, *theirs = bench.judge_rates([bench.assize, "judge", "test", cpp[1]], *(command for _, command, _ in rivals))
    for (name, _, target), rate in zip(rivals, theirs, strict=True):
        row(f"`judge`, {CASES} tiny cases in C++", ours, name, rate, target)

    short, long = bench.seconds / 4, bench.seconds * 3
    print(f"\nPeak memory of `stress`, all C++: {bench.stress_mib(short, *cpp):.1f} MiB in {short:g} s,", end=" ")
    print(f"{bench.stress_mib(long, *cpp):.1f} MiB in {long:g} s.")
    start_up = median_of(50, lambda: timed(folder, bench.assize, "--version")[0])
    print(f"Start-up (`assize --version`): {start_up * 1000:.1f} ms.")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("assize", type=Path)
    parser.add_argument("--seconds", type=float, default=10, help="the length of each stress run")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        os.environ["ASSIZE_CACHE_DIR"] = f"{name}/cache"
        compare(Bench(str(args.assize.resolve()), Path(name), args.seconds))


if __name__ == "__main__":
    main()
