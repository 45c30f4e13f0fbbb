"""MatMult beside aij's, or aijcusparse's where PETSc has CUDA. It needs a build in build/."""

import json
import shutil
import tempfile
from pathlib import Path
from typing import Any

from common import BUILT, run
from machine import Machine, Race, Row

import spreorder as spr


def run_on(a: Any, ranks: int, *options: str) -> Any:
    program = shutil.which("bench_petsc") or BUILT / "bench_petsc"
    with tempfile.TemporaryDirectory() as folder:
        spr.write(file := Path(folder) / "A.petsc", a)
        return json.loads(run("mpiexec", "-n", ranks, program, "-f", file, *options))


def measure(a: Any, machine: Machine, *options: str) -> Row:
    first, later = run_on(a, machine.options.ranks, *options)
    return {"The first": Race(*first), "Each further one": Race(*later)}
