"""What an installed package brings: its command, its account of itself, and its manners."""

import importlib.util
import signal
import subprocess
import sys
import sysconfig
from pathlib import Path

import pytest
from matrices import laplacian
from numpy.testing import assert_array_equal

import spreorder as spr

COMMAND = Path(sysconfig.get_path("scripts"), "spreorder")


def command(*words, **options):
    return subprocess.run([COMMAND, *words], capture_output=True, text=True, timeout=60, **options)


def test_the_command_does_the_main_job(tmp_path):
    spr.write(tmp_path / "é.mtx.gz", laplacian(4))
    spr.write(tmp_path / "x.txt", laplacian(4).diagonal())
    done = command("spmv", "é.mtx.gz", "--x", "x.txt", "-o", "-", "--quiet", cwd=tmp_path)
    assert done.returncode == 0, done.stderr
    assert_array_equal([*map(float, done.stdout.split())], laplacian(4) @ laplacian(4).diagonal())


def test_the_command_gives_its_status():
    assert command("--version").stdout == f"spreorder {spr.__version__}\n"
    assert command("info", "missing.mtx").returncode == 1
    assert command("info", "--no-such-flag").returncode == 2


def test_the_command_ends_quietly_in_a_closed_pipe():
    words = [COMMAND, "generate", "box27", "--size", "30", "-o", "-", "--quiet"]
    with subprocess.Popen(words, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as writer:
        writer.stdout.read(1)
        writer.stdout.close()
        assert (writer.stderr.read(), writer.wait()) == (b"", -signal.SIGPIPE)


@pytest.mark.parametrize("method", spr.methods())
def test_each_listed_method_works(method):
    assert sorted(spr.reorder(laplacian(5), method).old_of_new) == list(range(25))


def test_the_configuration_is_true(capsys):
    spr.show_config()
    shown = capsys.readouterr().out
    assert shown.startswith(f"spreorder {spr.__version__}, ")
    for part, method in [("metis and metis-nd", "metis"), ("amd and colamd", "amd")]:
        assert ("yes  " if method in spr.methods() else "no   ") + part in shown


NEIGHBOURS = {
    "torch": "import torch; torch.ones(300, 300) @ torch.ones(300, 300)",
    "sklearn": "from sklearn.cluster import KMeans; KMeans(2).fit([[0], [1], [5]])",
    "cupy": "import cupy; assert cupy.arange(4).sum() == 6",
}
OURS = """import spreorder, matrices
a, x = matrices.laplacian(200), matrices.values(40000)
assert abs(spreorder.plan(a, threads=2, device=device) @ x - a @ x).max() < 1e-9"""


@pytest.mark.parametrize("is_first", [True, False])
def test_it_shares_a_process_with_other_runtimes(is_first):
    present = [name for name in NEIGHBOURS if importlib.util.find_spec(name)]
    theirs = [NEIGHBOURS[name] for name in present]
    steps = [OURS, *theirs] if is_first else [*theirs, OURS]
    device = f"device = {'cuda' if 'cupy' in present else 'cpu'!r}"
    script = "\n".join([device, *steps, *steps])
    subprocess.run([sys.executable, "-c", script], cwd=Path(__file__).parent, check=True)
