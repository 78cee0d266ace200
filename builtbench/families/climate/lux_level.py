"""The lumen method. `lux_level.toml` holds the inputs, archetypes, limits and wrong methods."""

from pathlib import Path

from builtbench.engines.lighting import lumen_method
from builtbench.families.calculation.family import calculation
from builtbench.families.climate.lux_tables import STAND_INS

FAMILY = calculation(Path(__file__).with_suffix(".toml"), lumen_method, STAND_INS)
