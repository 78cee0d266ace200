"""A sweep's speed with two workers, and its memory with ten times the samples.

python benchmarks/sweeps.py [TASK]
"""

import subprocess
import sys
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from time import perf_counter, sleep

import psutil


def sweep(task: str, samples: int, workers: int) -> tuple[float, float]:
    """Seconds from start to finished report, and the peak of all its processes together, in MB."""
    with TemporaryDirectory() as out:
        command = [str(Path(sys.executable).with_name("builtbench")), "sweep", "--out", out]
        command += ["--model", "builtbench/oracle", "--suite", task, "--workers", str(workers)]
        command += ["-T", f"n={samples}", "-T", "tier=text"]
        start, peak = perf_counter(), 0
        process = psutil.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
        while process.poll() is None:
            with suppress(psutil.Error):
                peak = max(peak, sum(p.memory_info().rss for p in (process, *process.children())))
            sleep(0.5)
        if process.returncode:
            raise SystemExit(f"the sweep exited with {process.returncode}")
        return perf_counter() - start, peak / 2**20


if __name__ == "__main__":
    name = sys.argv[1] if sys.argv[1:] else "lux_level"
    (_, few_mb), (one_s, many_mb) = sweep(name, 400, 1), sweep(name, 4000, 1)
    two_s, _ = sweep(name, 4000, 2)
    print(f"4,000 samples: {one_s:.0f} s with one worker, and {two_s:.0f} s with two")
    print(f"Two workers: x{one_s / two_s:.2f} as fast (target 1.6)")
    print(f"Memory: {few_mb:.0f} MB for 400 samples, and {many_mb:.0f} MB for 4,000")
    print(f"Ten times the samples: x{many_mb / few_mb:.2f} the memory (target 2)")
