"""The bootstrap beside Inspect's, and the report's time and memory: `python benchmarks/report.py`.

Simulated: 20 models of 4,000 items, spread over families and buildings as in `full`. Times are
processor time. `python benchmarks/report.py bootstrap` or `site` runs one part.
"""

import os
import random
import shutil
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory
from time import process_time

import inspect_ai
from inspect_ai.log import read_eval_log, write_eval_log
from inspect_ai.scorer import SampleScore, Score, ci

from builtbench.families.catalogue import built_in_names
from builtbench.model.terms import TRACKS
from builtbench.stats.balanced import Result, balanced_mean

MODELS, ITEMS, REPLICATES = 20, 4000, 10_000


def simulated(model: int, share_buildings: bool) -> list[Result]:
    rng, results = random.Random(model), []
    for track in TRACKS:
        families = built_in_names(track)
        for place in range(ITEMS // len(TRACKS)):
            family, item = families[place % len(families)], f"{track}-item{place}"
            kind = "site" if track == "site" else family if family == "lux_level" else "plan"
            cluster = f"{kind}{place // len(families)}" if share_buildings else item
            results.append(Result(item, track, family, cluster, float(rng.random() < 0.6)))
    return results


def bootstrap() -> None:
    """The two layouts share no building, so each pays for drawing its own weights."""
    scores = [SampleScore(score=Score(value=one.score)) for one in simulated(0, True)]
    baseline_s = {}
    for replicates in (1000, REPLICATES):
        start = process_time()
        ci(method="bootstrap", num_samples=replicates)(scores)
        baseline_s[replicates] = process_time() - start
        print(f"Inspect's ci, one model, {replicates:,} replicates: {baseline_s[replicates]:.2f} s")
    for share_buildings in (True, False):
        runs = [simulated(model, share_buildings) for model in range(MODELS)]
        start = process_time()
        for results in runs:
            balanced_mean(results, REPLICATES)
        ours_s, buildings = process_time() - start, len({one.cluster for one in runs[0]})
        print(
            f"Ours, {MODELS} models, {REPLICATES:,} replicates, {buildings:,} buildings: "
            f"{ours_s:.2f} s, x{ours_s / baseline_s[REPLICATES]:.2f} of Inspect's for one"
        )


def write_logs(folder: Path) -> None:
    """One run of `lite`, without its events, tiled to size and copied under each model's name."""
    [log] = inspect_ai.eval(
        "builtbench/lite",
        model="builtbench/naive",
        task_args={"pictures": False},
        log_dir=str(folder / "lite"),
        display="none",
    )
    lite, log.samples = list(log.samples), []
    for place in range(ITEMS):
        sample, turn = lite[place % len(lite)], place // len(lite)
        own = {name: f"{sample.metadata[name]}{turn}" for name in ("origin", "fingerprint")}
        metadata = sample.metadata | own | {"cluster": f"{sample.metadata['cluster']}{turn % 5}"}
        changes = {"id": f"{own['origin']}.text", "metadata": metadata, "events": []}
        log.samples.append(sample.model_copy(update=changes))
    log.eval.dataset.sample_ids, log.reductions = [sample.id for sample in log.samples], None
    write_eval_log(log, folder / "tiled.eval")
    header = read_eval_log(folder / "tiled.eval", header_only=True)
    (folder / "logs").mkdir()
    for model in range(MODELS):
        header.eval.model = header.eval.task_id = f"simulated/{model}"
        copy = shutil.copy(folder / "tiled.eval", folder / "logs" / f"{model}.eval")
        write_eval_log(header, copy, header_only=True)


def site() -> None:
    with TemporaryDirectory() as name:
        folder = Path(name)
        # Apart, because a child's peak memory starts from its parent's.
        subprocess.run([sys.executable, __file__, "write_logs", folder], check=True)
        command = [Path(sys.executable).with_name("builtbench"), "report", "logs", "--out", "site"]
        process = subprocess.Popen(command, cwd=folder, stdout=subprocess.DEVNULL)
        _, status, usage = os.wait4(process.pid, 0)
        if status:
            raise SystemExit("the report failed")
        peak_mb = usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
        page_mb = (folder / "site" / "index.html").stat().st_size / 2**20
        time_s = usage.ru_utime + usage.ru_stime
        print(
            f"Report of {MODELS} models by {ITEMS:,} items: {time_s:.0f} s, "
            f"{peak_mb:.0f} MB at most (target 1,000), and a page of {page_mb:.1f} MB"
        )


if __name__ == "__main__":
    if sys.argv[1:2] == ["write_logs"]:
        write_logs(Path(sys.argv[2]))
    else:
        for part in (site, bootstrap):
            if part.__name__ in (sys.argv[1:] or [part.__name__]):
                part()
