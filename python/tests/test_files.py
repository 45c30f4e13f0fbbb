import gzip
from io import BytesIO, StringIO

import numpy as np
import pytest
from matrices import messy, values
from numpy.testing import assert_array_equal
from scipy import io, sparse

import spreorder as spr


@pytest.mark.parametrize("name", ["a.mtx", "a.mtx.gz", "a.npz", "é a.csv"])
def test_a_matrix_comes_back(home, tmp_path, name):
    spr.write(tmp_path / name, home.sparse(messy()))
    found = spr.read(tmp_path / name, dtype="f8")
    assert isinstance(found, sparse.csr_array) and found.has_canonical_format
    assert_array_equal(found.toarray(), messy().toarray(), strict=True)


@pytest.mark.parametrize("shape", [(7,), (7, 3)])
def test_an_array_comes_back(home, tmp_path, shape):
    spr.write(tmp_path / "x.npy", home.dense(values(shape, "c8")))
    assert_array_equal(np.load(tmp_path / "x.npy").reshape(shape), values(shape, "c8"))
    assert_array_equal(spr.read(tmp_path / "x.npy"), values(shape, "c8"), strict=True)


@pytest.mark.parametrize(
    ("name", "opener"),
    [
        ("a.mtx", open),
        ("a.csv", open),
        ("a.npz", lambda path: open(path, "rb")),  # noqa: SIM115
        ("a.mat", lambda path: BytesIO(path.read_bytes())),
        ("a.mtx.xz", lambda path: BytesIO(path.read_bytes())),
        ("a.mtx", lambda path: StringIO(path.read_text())),
        ("a.mtx.gz", gzip.open),
        ("a.csv.gz", lambda path: gzip.open(path, "rt")),  # noqa: SIM115
    ],
)
def test_an_open_file_reads_as_its_path(tmp_path, name, opener):
    spr.write(tmp_path / name, messy())
    with opener(tmp_path / name) as file:
        assert_array_equal(spr.read(file).toarray(), messy().toarray())
        assert not file.closed


def test_an_open_file_is_read_from_its_position():
    file = StringIO("a title\nZoë Al\n")
    file.readline()
    assert spr.read_graph(file, format="edges")[1] == ["Al", "Zoë"]
    with pytest.raises(spr.ArgumentError, match="the open file.*empty"):
        spr.read(file)
    with pytest.raises(spr.WrongTypeError, match="not a path"):
        spr.read(3)


def test_a_pattern_reads_as_in_scipy(tmp_path):
    path = tmp_path / "a.mtx"
    path.write_text("%%MatrixMarket matrix coordinate pattern symmetric\n3 3 2\n2 1\n3 3\n")
    assert_array_equal(spr.read(path).toarray(), io.mmread(path).toarray(), strict=True)


def test_assumptions_are_warnings_in_pythons_terms(tmp_path):
    (tmp_path / "g.txt").write_text("# a graph\n1 2\n2 3\n3 1\n")
    with pytest.warns(spr.Note, match="index_base=1 counts"):
        assert spr.read(tmp_path / "g.txt", format="edges").shape == (4, 4)
    assert spr.read(tmp_path / "g.txt", format="edges", index_base=1).shape == (3, 3)


def test_named_vertices(tmp_path):
    (tmp_path / "g.csv").write_text("source,target,weight\nZoë,Al,2\nAl,Bo,3\n", encoding="utf-8")
    with pytest.raises(ValueError, match="read_graph"):
        spr.read(tmp_path / "g.csv")
    a, names = spr.read_graph(tmp_path / "g.csv")
    assert a[names.index("Zoë"), names.index("Al")] == 2 and a.shape == (3, 3)


def test_failures_are_named_and_lose_nothing(tmp_path):
    path = tmp_path / "a.mtx"
    with pytest.raises(OSError, match="a.mtx"):
        spr.read(path)
    path.write_bytes(b"%%MatrixMarket matrix coordinate real general\n2 2 1\n1 1 \xff\n")
    before = path.read_bytes()
    with pytest.raises(ValueError, match="a.mtx:3|line 3"):
        spr.read(path)
    with pytest.raises(spr.Error, match="symmetric"):
        spr.write(path, messy(shape=(9, 9)), symmetry="symmetric")
    with pytest.raises(ValueError, match="null byte"):
        spr.write(f"{path}\0.gz", messy())
    assert path.read_bytes() == before


def test_system_errors_are_pythons_own(tmp_path):
    path = tmp_path / "my `type` f32 x.mtx"
    with pytest.raises(FileNotFoundError) as caught:
        spr.read(path)
    assert isinstance(caught.value, spr.FileError) and str(caught.value).startswith(f"{path}: ")
    with pytest.raises(FileNotFoundError):
        spr.write(path / "a.npy", np.ones(2))
    with pytest.raises(IsADirectoryError):
        spr.read(tmp_path)


def test_unsigned_integers_are_exact_or_refused(tmp_path):
    dense = np.array([[2**53 + 1, 0], [0, 2**63 - 1]], np.uint64)
    ordering = spr.reorder(sparse.identity(2), "none")
    for ending in ("npy", "mtx", "txt"):
        spr.write(tmp_path / f"a.{ending}", dense)
        assert spr.read(tmp_path / f"a.{ending}").tolist() == dense.tolist()
    assert ordering.permute(sparse.csr_array(dense)).toarray().tolist() == dense.tolist()
    dense[1, 1] += np.uint64(2)
    for mistake in (
        lambda: spr.write(tmp_path / "a.npy", dense),
        lambda: spr.write(tmp_path / "a.npz", sparse.csr_array(dense)),
        lambda: ordering.permute(sparse.csr_array(dense)),
    ):
        with pytest.raises(spr.ArgumentError, match=str(2**63 + 1)):
            mistake()
