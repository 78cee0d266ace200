"""How long `builtbench import` takes, with its start-up and drawings. It fails at 10 s.

python benchmarks/ifc.py [MODEL.ifc]

Without a model, it writes a generated apartment building as IFC4, in millimetres and turned.
"""

import resource
import subprocess
import sys
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory
from time import perf_counter

LIMIT_S = 10
COMMAND = "from builtbench_inspect.cli.main import main; main()"
BASELINE = """import sys, ifcopenshell, ifcopenshell.geom as geom
file = ifcopenshell.open(sys.argv[1])
for shape in geom.iterate(geom.settings(), file): pass"""


def generated(folder: Path) -> Path:
    sys.path.insert(0, str(Path(__file__).parents[1] / "tests/ifc"))
    from ifc_writer import write_plan

    from builtbench.generate.plans import make_plan

    write_plan(make_plan("medium", Random(14)), path := folder / "generated.ifc", turn_deg=30)
    return path


def timed(*arguments: object) -> tuple[float, float]:
    """On the clock and on the processor, in seconds."""
    before, started = resource.getrusage(resource.RUSAGE_CHILDREN), perf_counter()
    subprocess.run([sys.executable, "-c", *map(str, arguments)], check=True)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return perf_counter() - started, sum(after[:2]) - sum(before[:2])


if __name__ == "__main__":
    with TemporaryDirectory() as folder:
        model = Path(sys.argv[1]) if sys.argv[1:] else generated(Path(folder))
        clock_s, cpu_s = timed(COMMAND, "import", model, "--out", Path(folder, "plan.json"))
        _, meshing_s = timed(BASELINE, model)
        print(
            f"{model.name} ({model.stat().st_size / 1e6:.1f} MB): {clock_s:.1f} s, of which "
            f"{cpu_s:.1f} s on the processor; that is {cpu_s / meshing_s:.1f} times what "
            "ifcopenshell takes to mesh it"
        )
    raise SystemExit(clock_s >= LIMIT_S)
