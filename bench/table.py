"""Prints one table from the results that the benchmarks left in their build folders."""

import argparse
import json
import re
import statistics
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from targets import TARGETS, Target

OURS = "Hestenes"
HEADER = "Workload|Interface|Scalar|Flags|Hestenes|Against|Its time|Ratio|Target|Verdict|MiB (its)"


@dataclass(frozen=True)
class Entry:
    """One solver with one setting on one workload. The time is 0 if there is a fault."""

    workload: str
    solver: str
    setting: str
    flags: str
    seconds: float
    mebibytes: float = 0
    fault: str = ""


@dataclass(frozen=True)
class Row:
    ours: Entry
    rival: Entry | None
    target: Target
    absent: str = ""  # a rival that was not built

    @property
    def speed_up(self) -> float:
        """0 unless both answers passed."""
        return self.rival.seconds / self.ours.seconds if self.rival and self.ours.seconds else 0


def read(path: Path) -> Iterator[Entry]:
    try:
        results = json.loads(path.read_text())
    except json.JSONDecodeError:
        yield Entry(path.stem, OURS, ", ", "", 0, fault="the program ended early")
        return
    for run in results["benchmarks"]:
        workload, solver, setting = run["name"].split("/")[:3]
        entry = Entry(workload, solver, setting, results["context"]["flags"], 0)
        if run.get("error_occurred"):
            yield replace(entry, fault=run["error_message"])
            continue
        yield replace(entry, seconds=run["real_time"] / 1e6, mebibytes=run["MiB"])
        for key, seconds in run.items():
            if key.startswith("rival "):
                yield replace(entry, solver=key.removeprefix("rival "), seconds=seconds)


def compare(ours: Entry, entries: list[Entry], target: Target) -> Row:
    """Against the fastest rival that passed. A race has rivals of its own for each setting."""
    if target.base:
        rivals = [
            replace(each, solver=f"itself, {target.base}")
            for each in entries
            if (each.workload, each.solver, each.setting) == (target.base, OURS, ours.setting)
        ]
        absent = "" if rivals else target.base
    else:
        rivals = [each for each in entries if each.workload == ours.workload]
        others = {each.setting for each in rivals if each.solver == OURS} - {ours.setting}
        rivals = [each for each in rivals if each.solver != OURS and each.setting not in others]
        rivals = [each for each in rivals if each.solver in target.rivals or not target.rivals]
        absent = ", ".join(sorted(set(target.rivals) - {each.solver for each in rivals}))
    passed = [each for each in rivals if not each.fault]
    return Row(ours, min(passed, key=lambda each: each.seconds, default=None), target, absent)


def mean_of(rows: list[Row], target: Target) -> Row:
    """Leaves out the workloads on which no rival passed. One fault of ours spoils it."""
    pairs = [(row.ours, row.rival) for row in rows if row.rival and row.speed_up]
    ours = replace(
        rows[0].ours,
        workload=f"{target.mean}, mean of {len(pairs)}",
        seconds=statistics.geometric_mean(a.seconds for a, _ in pairs) if pairs else 0,
        mebibytes=0,
        fault=", ".join(row.ours.workload for row in rows if row.ours.fault),
    )
    rival = replace(
        ours,
        solver=" or ".join(target.rivals),
        seconds=statistics.geometric_mean(b.seconds for _, b in pairs) if pairs else 0,
    )
    return Row(ours, rival if pairs else None, target, max(row.absent for row in rows))


def rows_of(entries: list[Entry], details: bool) -> Iterator[Row]:
    """The members of a mean are shown only where the rival wins, or with `details`."""
    ours = [each for each in entries if each.solver == OURS]
    shown: set[Entry] = set()
    for target in TARGETS:
        chosen = [
            each
            for each in ours
            if re.fullmatch(target.workload, each.workload)
            and re.fullmatch(target.setting, each.setting)
        ]
        shown.update(chosen)
        if not target.mean:
            yield from (compare(each, entries, target) for each in chosen)
            continue
        member = replace(target, faster=0)
        for setting in dict.fromkeys(each.setting for each in chosen):
            rows = [compare(each, entries, member) for each in chosen if each.setting == setting]
            yield mean_of(rows, target)
            yield from (row for row in rows if details or row.ours.fault or 0 < row.speed_up < 1)
    yield from (compare(each, entries, Target("")) for each in ours if each not in shown)


def verdict(row: Row) -> str:
    ours, rival, target = row.ours, row.rival, row.target
    if ours.fault:
        return f"FAILS: {ours.fault}"
    if target.seconds:
        small = not target.megabytes or 0 < ours.mebibytes * 1.048576 < target.megabytes
        return "holds" if ours.seconds < target.seconds and small else "SHORT"
    if row.absent:
        return f"missing: {row.absent}"
    if rival is None:
        return "no rival passed" if target.rivals or target.base else ""
    if not (target.faster or target.slower):
        return ""
    if row.speed_up < (target.faster or 1 / target.slower):
        return "SHORT"
    lean = not target.lean or 0 < ours.mebibytes <= rival.mebibytes
    return "holds" if lean else "SHORT: memory"


def figure(value: float) -> str:
    return f"{value:.{2 if value < 10 else 1 if value < 100 else 0}f}"


def duration(seconds: float) -> str:
    for unit, size in (("s", 1), ("ms", 1e-3), ("µs", 1e-6), ("ns", 1e-9)):
        if seconds >= size:
            return f"{figure(seconds / size)} {unit}"
    return ""


def cells(row: Row) -> list[str]:
    ours, rival, target = row.ours, row.rival, row.target
    ratio = ""
    if row.speed_up:
        as_time = target.slower or (row.speed_up < 1 and not target.faster)
        ratio = f"{figure(1 / row.speed_up)}x time" if as_time else f"{figure(row.speed_up)}x speed"
    wishes = (
        (target.faster, f"≥ {target.faster:g}"),
        (target.slower, f"≤ {target.slower:g}"),
        (target.lean, "≤ its MiB"),
        (target.seconds, f"< {target.seconds:g} s"),
        (target.megabytes, f"< {target.megabytes:g} MB"),
    )
    memory = figure(ours.mebibytes) if ours.mebibytes >= 0.5 else ""
    if memory and rival and rival.mebibytes >= 0.5:
        memory += f" ({figure(rival.mebibytes)})"
    return [
        ours.workload,
        *ours.setting.split(", "),
        "own"
        if re.match("run |compile ", ours.workload)
        else ours.flags.removesuffix(" -fno-math-errno"),
        duration(ours.seconds),
        rival.solver if rival else "",
        duration(rival.seconds) if rival else "",
        ratio,
        ", ".join(text for wish, text in wishes if wish),
        verdict(row),
        memory,
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("builds", nargs="+", type=Path, help="build folders, such as build/bench")
    parser.add_argument("--details", action="store_true", help="show every member of each mean")
    arguments = parser.parse_args()
    rows: list[Row] = []
    for build in arguments.builds:
        entries = [each for path in sorted(build.glob("results/*.json")) for each in read(path)]
        rows += rows_of(entries, arguments.details)
    lines = [HEADER.split("|"), *map(cells, rows)]
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    lines.insert(1, ["-" * width for width in widths])
    for line in lines:
        print("|", " | ".join(map(str.ljust, line, widths)), "|")

    verdicts = [verdict(row).split(":")[0] for row in rows]
    print(
        "\n" + ", ".join(f"{word}: {verdicts.count(word)}" for word in sorted({*verdicts} - {""}))
    )
    if unmeasured := set(TARGETS) - {row.target for row in rows}:
        print(f"No results for {len(unmeasured)} of the {len(TARGETS)} lines of bench/targets.py.")


if __name__ == "__main__":
    main()
