"""A calculation from another package: a data file, a template and one function."""

from pathlib import Path

from builtbench.extension import calculation


def voltage_drop(run_m, current_a, section_mm2):
    return {"drop_v": 2 * run_m * 0.0175 * current_a / section_mm2}


FAMILY = calculation(Path(__file__).with_suffix(".toml"), voltage_drop)
