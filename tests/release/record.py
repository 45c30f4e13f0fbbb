#!/usr/bin/env python3
"""Records a release: its C interface, its flags and JSON keys, and files that it wrote."""

import argparse
import json
import shutil
import subprocess
import tempfile
from pathlib import Path

import interface
from observe import content_of, flags_in, keys_in

COMMANDS = "info convert reorder permute spmv compare spy partition solve generate devices"
BANNER = "%%MatrixMarket matrix coordinate"
INPUTS = {
    "real.mtx": f"{BANNER} real general\n3 5 4\n1 1 0.1\n1 4 -2.5e-300\n2 2 0\n3 1 1e22\n",
    "integer.mtx": f"{BANNER} integer general\n4 4 2\n1 2 9007199254740993\n3 1 -7\n",
    "complex.mtx": f"{BANNER} complex general\n2 2 3\n1 1 2 0\n1 2 0.5 -3\n2 1 0.5 3\n",
    "skew.mtx": f"{BANNER} real general\n2 2 2\n1 2 1.5\n2 1 -1.5\n",
    "pattern.mtx": f"{BANNER} pattern general\n3 3 3\n1 3\n2 1\n3 3\n",
    "weighted.graph": "3 2 11\n4 2 7\n5 1 7 3 9\n6 2 9\n",
    "ids.txt": "70 10\n10 4000000000\n",
}
WRITES = [
    "generate laplacian --size 4 --scramble -o mesh.mtx",
    *(f"convert real.mtx a.{ending}" for ending in ["mtx", "edges", "csv", "tsv", "npz"]),
    *(f"convert real.mtx a.mtx.{ending}" for ending in ["gz", "bz2", "xz", "zst"]),
    *(f"convert real.mtx {layout}.npz --layout {layout}" for layout in ["csc", "coo"]),
    *(f"convert {kind}.mtx {kind}.npz" for kind in ["integer", "complex", "pattern"]),
    *(f"convert {kind}.mtx {kind}.edges" for kind in ["integer", "pattern"]),
    *(f"convert {kind}.mtx half_{kind}.mtx --store auto" for kind in ["mesh", "complex", "skew"]),
    *(f"convert {kind}.mtx whole_{kind}.mtx" for kind in ["integer", "pattern"]),
    "convert real.mtx single.npz --type f32",
    "convert mesh.mtx mesh.graph --as-graph",
    "convert weighted.graph weights.graph",
    "convert ids.txt compact.mtx --compact --id-map id_map.txt",
    "reorder mesh.mtx --method rcm --perm rcm.txt",
    "reorder real.mtx --method random --perm rows.txt --column-perm columns.txt",
    "partition mesh.mtx --parts 3 -o parts.txt --perm by_part.txt",
    *(f"spmv mesh.mtx --method none -o y.{ending}" for ending in ["txt", "npy", "mtx"]),
    "spmv complex.mtx --method none -o complex_y.txt",
]
# Files that are not matrices are read by the commands that take them.
OTHER_READS = [
    "permute mesh.mtx --perm rcm.txt -o - --to mtx",
    "permute mesh.mtx --perm by_part.txt --inverse -o - --to mtx",
    "permute a.mtx --perm rows.txt --column-perm columns.txt -o - --to mtx",
    "convert weights.graph - --to metis",
    *(f"convert {name}.txt - --from text --to text" for name in ["parts", "id_map", "complex_y"]),
    *(f"spmv mesh.mtx --method none --x y.{end} -o - --to text" for end in ["txt", "npy", "mtx"]),
]
REPORTS = [
    "info mesh.mtx --method rcm --fill --triangles",
    "convert mesh.mtx out.npz",
    "reorder mesh.mtx --method auto -o out.mtx",
    "permute mesh.mtx --perm rcm.txt -o out.mtx",
    "spmv mesh.mtx -o out.txt",
    "spmv mesh.mtx --method rcm --repeat 2",
    "compare mesh.mtx --methods rcm",
    "spy mesh.mtx",
    "spy mesh.mtx -o out.png",
    "partition mesh.mtx --parts 2",
    "solve mesh.mtx --solver cg -o out.txt",
    "solve mesh.mtx --solver qr",
    "generate rgg2d --size 50 -o out.mtx",
    "devices",
]


def record_command(command: Path, work: Path, files: Path) -> dict[str, dict[str, list[str]]]:
    def run(line: str) -> str:
        words = [str(command), *line.split()]
        return subprocess.run(words, cwd=work, check=True, capture_output=True, text=True).stdout

    for name, text in INPUTS.items():
        (work / name).write_text(text)
    for line in WRITES:
        run(line)
    shutil.copytree(work, files, ignore=lambda *_: INPUTS)
    matrices = sorted(file.name for file in files.iterdir() if file.suffix != ".txt")
    reads = [f"convert {name} - --to mtx" for name in matrices] + OTHER_READS
    return {
        "flags": {name: list(flags_in(run(f"{name} --help"))) for name in COMMANDS.split()},
        "readings": {line: content_of(run(line)) for line in reads},
        "keys": {line: sorted(set(keys_in(json.loads(run(f"{line} --json"))))) for line in REPORTS},
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("release", type=Path, help="its source, with every part built in build/")
    parser.add_argument("record", type=Path, help="a new folder, such as tests/release/v2")
    parser.add_argument("--toolkit", type=Path, default=Path("/usr/local/cuda"))
    arguments = parser.parse_args()
    release, record = arguments.release.resolve(), arguments.record
    record.mkdir()
    (record / "interface.c").write_text(interface.program(release / "include", arguments.toolkit))
    subprocess.run(["clang-format", "-i", record / "interface.c"], check=True)
    with tempfile.TemporaryDirectory() as work:
        seen = record_command(release / "build/bin/spreorder", Path(work), record / "files")
    (record / "command.json").write_text(json.dumps(seen, indent=1) + "\n")


if __name__ == "__main__":
    main()
