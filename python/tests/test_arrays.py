"""spr.csr_array beside SciPy's own, and under the libraries that take one."""

import pickle

import numpy as np
import pytest
from matrices import laplacian, messy, values
from scipy import sparse
from scipy.sparse import linalg

import spreorder as spr

SHAPE = 300, 200


@pytest.fixture(autouse=True)
def products(monkeypatch):
    """Counts those that are ours, which here start at a smaller size."""
    monkeypatch.setattr(spr._arrays, "_FEWEST_TERMS", 15_000)
    calls, multiply = [], spr._core.multiply_view
    monkeypatch.setattr(spr._core, "multiply_view", lambda *a: calls.append(multiply(*a)))
    return calls


def large(dtype="f8", format="csr"):
    return messy(format, dtype, SHAPE, 30_000)


@pytest.mark.parametrize("format", ["csr", "csc"])
@pytest.mark.parametrize("dtype", ["f4", "f8", "c8", "c16", "i4"])
@pytest.mark.parametrize("of_x", ["f4", ">f8", "c8"])
@pytest.mark.parametrize("width", [(), (1,), (6,)])
def test_each_product_is_ours_and_equals_scipys(products, format, dtype, of_x, width):
    a = large(dtype, format)
    b = getattr(spr, f"{format}_array")(a)
    x, z = values((SHAPE[1], *width), of_x), values((*width, SHAPE[0]), of_x)
    x.flags.writeable = False
    for product in (
        lambda m: m @ x,
        lambda m: m.dot(np.asfortranarray(x[::-1])),
        lambda m: z @ m,
        lambda m: m.T @ z.T,
        lambda m: m.T.conj().T.copy() @ x,
    ):
        np.testing.assert_array_equal(product(b), product(a), strict=True)
    assert len(products) == 5


def test_other_products_are_scipys(products):
    for a, x in (large("i4"), values(200, "i8")), (messy("csr"), values(37)):
        np.testing.assert_array_equal(spr.csr_array(a) @ x, a @ x, strict=True)
    row = spr.csr_array(np.ones(30_000))
    assert row @ np.ones(30_000) == 30_000 and not products


def test_it_follows_every_change_in_place():
    b, x, z = spr.csr_array(large()), values((200, 3)), values(300)
    transpose = b.T

    def reverse_columns():
        b.indices[:] = 199 - b.indices

    def move_a_boundary():
        b.indptr[1] = b.indptr[2]

    def replace_values():
        b.data = values(b.nnz, "f4", seed=9)

    in_place = lambda: np.negative(b.data, out=b.data), reverse_columns, move_a_boundary
    for change in (*in_place, b.sum_duplicates, b.eliminate_zeros, replace_values):
        b @ x, z @ b
        change()
        np.testing.assert_array_equal(b @ x, b.toarray() @ x)
        np.testing.assert_array_equal(z @ b, z @ b.toarray())
        if change in in_place:
            np.testing.assert_array_equal(transpose @ z, z @ b.toarray())


def test_it_is_a_csr_array_in_all_else():
    a = large().tocoo().tocsr()
    b = spr.csr_array(a)
    assert isinstance(b, sparse.csr_array) and isinstance(b.T, sparse.csc_array)
    assert np.shares_memory(b.data, a.data) and repr(b) == repr(a)
    for step in (
        lambda m: m * m + m,
        lambda m: m @ m.T,
        lambda m: a.T @ m,
        lambda m: m[5:90, ::2],
        lambda m: sparse.vstack([m, a]),
        lambda m: pickle.loads(pickle.dumps(m.T)),
    ):
        np.testing.assert_array_equal(step(b).toarray(), step(a).toarray())
    np.testing.assert_array_equal(spr.plan(b) @ values(200), a @ values(200))
    assert type(pickle.loads(pickle.dumps(b))) is spr.csr_array


def test_broken_arrays_raise_our_errors():
    b = spr.csr_array(large())
    b.indices[777] = 200
    for product in lambda: b @ values(200), lambda: values(300) @ b:
        with pytest.raises(spr.ArgumentError, match="777"):
            product()
    b.data = b.data[:-1]
    with pytest.raises(spr.ArgumentError, match="29999 values"):
        b @ values(200)


@pytest.mark.parametrize("name", ["TruncatedSVD", "PCA", "NMF"])
def test_scikit_learn_gives_its_usual_results(products, name):
    decomposition = pytest.importorskip("sklearn.decomposition")
    a = abs(large().tocoo().tocsr())
    options = {"tol": 0.01} if name == "NMF" else {}
    found, expected = (
        getattr(decomposition, name)(3, random_state=0, **options).fit_transform(each)
        for each in (spr.csr_array(a), a)
    )
    np.testing.assert_allclose(found, expected, atol=1e-6)
    assert len(products) > 10


@pytest.mark.filterwarnings("ignore:Exited")
@pytest.mark.parametrize(
    "call",
    [
        lambda a: linalg.svds(a, 2, v0=np.sin(np.arange(4900)), tol=1e-6)[1],
        lambda a: linalg.lobpcg(a, values((4900, 3)), maxiter=20)[0],
        lambda a: linalg.expm_multiply(-a, values((4900, 2))),
    ],
)
def test_scipys_algorithms_give_their_usual_results(products, call):
    a = laplacian(70, scramble=True)
    np.testing.assert_allclose(call(spr.csr_array(a)), call(a), atol=1e-6)
    assert len(products) > 10
