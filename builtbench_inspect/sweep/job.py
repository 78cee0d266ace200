"""One shard of one task for one model. It runs in a process of its own, here or on a cluster."""

import subprocess
import sys
from pathlib import Path

from pydantic import BaseModel

from builtbench_inspect.sweep import ledger
from builtbench_inspect.sweep.config import Asked, Limits, Model, Patience

_RUNNING: set["subprocess.Popen[bytes]"] = set()


class Job(BaseModel, frozen=True):
    model: Model
    asked: Asked
    shard: tuple[int, int]
    epochs: int
    limits: Limits
    patience: Patience
    usd_per_token: tuple[float, float]
    """Read, and written."""
    split_tag: str
    """Of the secret, which a worker must hold itself."""
    sweep: Path
    part: str
    """`logs`, or `rerun`."""
    working_folder: Path

    @property
    def name(self) -> str:
        return f"{self.asked.name}-{self.shard[0]}-of-{self.shard[1]}"

    @property
    def log_folder(self) -> Path:
        return self.sweep / self.part / self.model.key / self.name

    @property
    def ledger_path(self) -> Path:
        return self.sweep / ledger.FOLDER / f"{self.part}.{self.model.key}.{self.name}.json"

    def entry(self) -> ledger.Entry:
        return ledger.read_entry(self.ledger_path, self.model.key)


def run_job(written: str) -> str:
    """Returns the last of what it wrote on standard error. How it ended is in its ledger entry.

    The process stops, with its log saved, when this one dies and its standard input closes.
    """
    command = [sys.executable, "-P", "-m", "builtbench_inspect.sweep.shard"]
    with subprocess.Popen(
        command,
        stdin=subprocess.PIPE,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.PIPE,
        start_new_session=True,
    ) as process:
        assert process.stdin
        assert process.stderr
        _RUNNING.add(process)
        try:
            process.stdin.write(f"{written}\n".encode())
            process.stdin.flush()
            return process.stderr.read()[-500:].decode(errors="replace")
        finally:
            _RUNNING.discard(process)


def stop_jobs() -> None:
    for process in list(_RUNNING):
        if process.stdin:
            process.stdin.close()
