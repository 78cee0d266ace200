import shutil
from datetime import date
from pathlib import Path

from builtbench.results.history import History
from builtbench_inspect.sweep import ledger
from builtbench_inspect.sweep.config import read_config
from builtbench_inspect.sweep.folders import sweep_to_run, sweeps_in
from builtbench_inspect.sweep.monitor import Pins
from builtbench_inspect.sweep.summary import Summary

STORED = Path(__file__).parents[1] / "stored/sweep-v1"


def test_a_stored_sweep_opens_and_its_model_keeps_its_pin(tmp_path):
    out = shutil.copytree(STORED, tmp_path / "out")
    (model,) = read_config(out / "sweep.toml", models=()).models
    (state,) = sweeps_in(out)
    assert Pins.read(out).sweeps == {model.key: state.name}
    assert [entry.served for entry in ledger.entries(out / state.name)] == [{"naive"}]
    assert sweep_to_run(out, state.planned, date(2030, 1, 1), "resume").name == state.name
    summary = Summary.model_validate_json((out / "summary.json").read_text())
    assert [point.score for point in History.read(out).points] == [summary.models[0].score]
