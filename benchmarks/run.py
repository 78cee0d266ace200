"""Print every speed figure beside its baseline and its target: `make bench`.

Each measurement runs in a fresh process, the contenders take turns, and the median is shown.
"""

import os
import platform
import subprocess
import sys
from pathlib import Path
from statistics import median

PROBE = Path(__file__).with_name("probes.py")
ROUNDS = 5


def measure(*probes: str) -> dict[str, float]:
    runs: dict[str, list[float]] = {probe: [] for probe in probes}
    for _ in range(ROUNDS):
        for probe in probes:
            print(f"  running {probe}", file=sys.stderr)
            output = subprocess.check_output([sys.executable, PROBE, *probe.split()], text=True)
            runs[probe].append(float(output.split()[-1]))
    return {probe: median(values) for probe, values in runs.items()}


def show(label: str, figure: str, target: str = "", met: bool = True) -> None:
    verdict = f"target {target}: {'met' if met else 'MISSED'}" if target else ""
    print(f"{label:<52}{figure:<24}{verdict}", flush=True)


def evaluation() -> None:
    labels = {
        "evaluate text": "lux_level, text tier",
        "evaluate tools": "lux_level, tools tier",
        "evaluate oracle": "lux_level, tools tier, oracle",
    }
    seconds = measure("evaluate bare", "evaluate bare_with_tool", *labels)
    bare = seconds["evaluate bare"]
    show("1,000 samples: bare Inspect task", f"{bare:.1f} s")
    offered = seconds["evaluate bare_with_tool"]
    show("1,000 samples: bare task that offers the tool", f"{offered:.1f} s, x{offered / bare:.2f}")
    for probe, label in labels.items():
        ratio = seconds[probe] / bare
        figure = f"{seconds[probe]:.1f} s, x{ratio:.2f}"
        show(f"1,000 samples: {label}", figure, "x1.25", ratio <= 1.25)


def start_up() -> None:
    share = measure("entry_point")["entry_point"]
    show("Entry point, as a share of importing Inspect", f"{share:.1%}", "10%", share <= 0.1)


def generation() -> None:
    rates = measure(*(f"make_items {d}" for d in ("all", "easy", "medium", "hard", "expert")))
    mixed = rates.pop("make_items all")
    show("Items a second, with prompts: default mix", f"{mixed:,.0f}", "3,500", mixed >= 3500)
    for probe, rate in rates.items():
        show(f"Items a second, with prompts: {probe.split()[1]}", f"{rate:,.0f}")


def reading() -> None:
    growth = measure("read_replies")["read_replies"]
    show("Worst time to read a reply ten times as long", f"x{growth:.1f}")


def calculator() -> None:
    show("One calculator call", f"{measure('calculate')['calculate'] * 1000:.1f} ms")


if __name__ == "__main__":
    parts = {p.__name__: p for p in (generation, start_up, reading, calculator, evaluation)}
    print(f"Python {platform.python_version()}, {platform.machine()}, {os.cpu_count()} cores")
    for name in sys.argv[1:] or parts:
        parts[name]()
