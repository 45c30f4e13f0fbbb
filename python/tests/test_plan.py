import gc
import pickle
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest
from matrices import laplacian, messy, values
from numpy.testing import assert_allclose, assert_array_equal
from scipy import sparse
from scipy.sparse import linalg

import spreorder as spr


@pytest.mark.parametrize("format", ["coo", "csr", "csc"])
@pytest.mark.parametrize("dtype", ["f4", "f8", "c8", "c16"])
def test_products_of_every_view_and_width(home, format, dtype):
    a = messy(format, dtype)
    p, full = spr.plan(home.sparse(a), method="rcm"), a.toarray()
    assert p.device == home.device
    for view, expected in ((p, full), (p.T, full.T), (p.H, full.conj().T), (p.T.H, full.conj())):
        for width in ((), (0,), (1,), (5,), (70,)):
            x = values((expected.shape[1], *width), dtype)
            assert_array_equal(home.numpy(view @ home.dense(x)), expected @ x, strict=True)


def test_a_plan_and_its_transpose_hold_at_most_three_csrs(home):
    a = sparse.random_array((40_000, 30_000), density=5e-4, format="csr", rng=1)
    csr = a.data.nbytes + a.indices.nbytes + a.indptr.nbytes
    p = spr.plan(home.sparse(a))
    for width in (1, 4, 16, 64):
        p.T @ (p @ home.dense(values((a.shape[1], width))))
    assert csr < p.nbytes <= 3 * csr


@pytest.mark.parametrize("format", ["bsr", "dia", "lil", "dok"])
@pytest.mark.parametrize("cls", [sparse.coo_array, sparse.coo_matrix])
def test_scipys_other_formats(format, cls):
    a, x = cls(messy(count=40)).asformat(format), values(37)
    assert_array_equal(spr.plan(a) @ x, a @ x)
    assert_array_equal(values(50) @ spr.plan(a), values(50) @ a.toarray())


@pytest.mark.parametrize(
    ("of_a", "of_x", "of_y"),
    [("f4", "f8", "f8"), ("f8", "c8", "c16"), ("f4", "i8", "f8"), ("c8", "f4", "c8")],
)
def test_types_are_promoted(home, of_a, of_x, of_y):
    a, x = messy(dtype=of_a), values(37, of_x)
    y = home.numpy(spr.plan(home.sparse(a)) @ home.dense(x))
    assert_array_equal(y, (a @ x).astype(of_y), strict=True)


@pytest.mark.parametrize("dtype", ["?", "i1", "u4", "i8", "u8"])
def test_integers_become_float64(dtype):
    a = sparse.csr_array(np.eye(3, dtype=dtype))
    assert_array_equal(spr.plan(a) @ [1, 2, 3], np.array([1.0, 2, 3]), strict=True)


@pytest.mark.parametrize("shape", [(0, 0), (0, 3), (3, 0), (3, 4)])
def test_empty_matrices(home, shape):
    p = spr.plan(home.sparse(sparse.csr_array(shape)))
    assert_array_equal(home.numpy(p @ home.dense(np.ones(shape[1]))), np.zeros(shape[0]))


def test_any_strides_in_x_and_out(home):
    a = messy()
    p = spr.plan(home.sparse(a))
    views = [
        lambda block, n: block[:n, :4],
        lambda block, n: block[: 2 * n : 2, 1],
        lambda block, n: block[: 2 * n : 2, :8:2],
        lambda block, n: block.T[1 : n + 1, :3],
    ]
    for view in views:
        x, room = values((100, 100)), home.dense(np.full((100, 100), np.nan))
        out = view(room, 50)
        assert p.multiply(view(home.dense(x), 37), out=out) is out
        assert_array_equal(home.numpy(out), a @ view(x, 37))
        assert np.isfinite(home.numpy(room)).sum() == home.numpy(out).size


def test_numpys_odd_arrays():
    a, x = messy(), values(37)
    unaligned = np.zeros(8 * 37 + 1, "u1")[1:].view("f8")
    unaligned[:] = x
    for odd in (x[::-1], np.broadcast_to(2.0, 37), x.astype(">f8"), unaligned):
        assert_array_equal(spr.plan(a) @ odd, a @ np.array(odd, "f8"))


def test_updates_reach_every_view_or_none(home):
    a = messy("csr")
    p, x = spr.plan(home.sparse(a), method="rcm"), values((50, 3))
    transposed = p.T
    transposed @ home.dense(x)
    b = messy("coo")
    b.data = b.data * 3 + 1
    p.update(home.sparse(b))
    with pytest.raises(ValueError, match="the new matrix"):
        p.update(home.sparse(messy(count=300)))
    with pytest.raises(ValueError, match="does not fit f64"):
        p.update(home.sparse(messy(dtype="c16")))
    assert_array_equal(home.numpy(transposed @ home.dense(x)), b.T @ x)
    assert_array_equal(home.numpy(p @ home.dense(x[:37])), b @ x[:37])


def test_the_plan_outlives_and_ignores_its_matrix(home):
    a, x = messy("csr"), values(50)
    given = home.sparse(a)
    p = spr.plan(given)
    (given.col_indices() if home.name == "torch" else given.indices)[:] = 10**9
    del given
    gc.collect()
    assert_array_equal(home.numpy(p.T @ home.dense(x)), a.T @ x)


def test_threads_share_a_plan(home):
    a = laplacian(150, scramble=True)
    p, x = spr.plan(home.sparse(a), method="rcm"), values(a.shape[0])

    def work(factor):
        if factor % 7 == 0:
            p.update(home.sparse(a))
        return home.numpy((p.T if factor % 2 else p) @ home.dense(factor * x))

    with ThreadPoolExecutor(6) as pool:
        for factor, y in enumerate(pool.map(work, range(60))):
            assert_array_equal(y, factor * (a @ x))


def test_a_plan_can_be_pickled():
    a, x = messy(dtype="c16"), values(50)
    assert_array_equal(pickle.loads(pickle.dumps(spr.plan(a).H)) @ x, a.conj().T @ x)


def test_storage_rounds_the_values(home):
    a = sparse.csr_array([[0.1]])
    y = spr.plan(home.sparse(a), storage="float32") @ home.dense([1.0])
    assert_array_equal(home.numpy(y), np.array([np.float32(0.1)], "f8"), strict=True)


def test_scipys_solvers_take_a_plan():
    a = laplacian(12)
    p, b = spr.plan(a), values(144)
    assert isinstance(p, linalg.LinearOperator)
    assert_allclose(linalg.eigsh(p, k=1)[0], np.linalg.eigvalsh(a.toarray())[-1:])
    assert_allclose(a @ linalg.cg(p, b)[0], b, atol=1e-3)
    assert_array_equal((p @ p.T + 2 * p) @ b, a @ (a @ b) + 2 * a @ b)
    tall = messy(dtype="c16")
    assert_allclose(linalg.svds(spr.plan(tall), k=1)[1], np.linalg.norm(tall.toarray(), 2))


def test_wrong_operands_are_named(home):
    p, x = spr.plan(home.sparse(messy(shape=(37, 37)))), home.dense(values(37))
    for words, arguments in {
        r"x has shape \(36,\), but must have shape \(37,\)": [x[1:]],
        r"x has shape \(37, 1, 1\)": [x[:, None, None]],
        "x has dtype .*float16": [home.dense(values(37, "f2"))],
        "x must be dense": [home.sparse(messy())],
        r"but the result is \(37,\) of float64": [x, home.dense(values(37, "f4"))],
        "x and out overlap": [x, x],
        "out must be": [x, [0.0] * 37],
    }.items():
        with pytest.raises(spr.ArgumentError, match=words):
            p.multiply(*arguments)
    with pytest.raises(ValueError, match="out is read-only"):
        spr.plan(messy()).multiply(values(37), np.broadcast_to(np.zeros(50), 50))


@pytest.mark.parametrize(
    ("damage", "words"),
    [
        (lambda a: a.indices.__setitem__(3, 37), "37"),
        (lambda a: a.indptr.__setitem__(3, -5), "offset"),
        (lambda a: a.indptr.__setitem__(-1, 4000), "offset"),
        (lambda a: setattr(a, "indptr", a.indptr[:5]), "5 offsets, not 51"),
        (lambda a: setattr(a, "data", a.data[:5]), "400 indices, but 5 values"),
        (lambda a: setattr(a, "indices", a.indices * 1.0), "integers"),
    ],
)
def test_damaged_matrices_are_named(damage, words):
    a = messy("csr")
    damage(a)
    with pytest.raises(spr.ArgumentError, match=words):
        spr.plan(a)


@pytest.mark.parametrize(
    ("options", "kind", "words"),
    [
        ({"method": "best"}, ValueError, "rcm"),
        ({"device": "tpu"}, ValueError, "cpu, cuda"),
        ({"device": "cuda:99"}, spr.DeviceError, "cuda:99|driver|CUDA"),
        ({"columns": 1.5}, TypeError, "columns"),
        ({"calls": "few"}, ValueError, "calls"),
        ({"threads": 10**6}, ValueError, "threads"),
        ({"storage": "half"}, TypeError, "storage"),
    ],
)
def test_wrong_options_are_named(options, kind, words):
    with pytest.raises(kind, match=words) as caught:
        spr.plan(messy(), **options)
    assert isinstance(caught.value, spr.Error)


def test_a_dense_matrix_is_refused():
    with pytest.raises(TypeError, match="sparse matrix .* not a ndarray"):
        spr.plan(np.eye(3))


@pytest.mark.parametrize("of_a", ["?", "i2", "i4", "i8", "f4", "f8", "c8"])
def test_a_product_has_scipys_type(of_a):
    a = messy().tocsr().astype(of_a)
    for p in (spr.plan(a), pickle.loads(pickle.dumps(spr.plan(a)))):
        for of_x in ("?", "u1", "i2", "i4", "i8", "f4", "f8", "c8"):
            x = abs(values(37)).astype(of_x)
            expected = np.result_type(of_a, of_x)
            assert (p @ x).dtype == (expected if expected.kind in "fc" else np.float64)


def test_a_batch_of_vectors_goes_by_rows():
    a, batch = messy(shape=(9, 9), count=40), values((9, 9))
    p = spr.plan(a)
    # Before version 1.18, SciPy's matvec itself refuses a batch.
    assert_array_equal(p._matvec(batch), batch @ a.T)
    assert_array_equal(p._rmatvec(batch[None]), (batch @ a)[None])
    assert_array_equal(p.matmat(batch), a @ batch)


def test_stored_plans_open():
    pytest.importorskip("numpy", "2", "NumPy 2 pickled the arrays")
    plain, adjoint = pickle.loads((Path(__file__).parent / "stored/v2/plans.pickle").read_bytes())
    assert_array_equal(plain @ np.array([1, 10, 100]), [100, 32, 4, 0])
    assert_array_equal(adjoint @ np.ones(4), [-6j, -3j, -1j])
