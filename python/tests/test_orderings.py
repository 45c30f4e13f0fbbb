import math
import pickle
from xml.etree import ElementTree

import numpy as np
import pytest
from matrices import laplacian, messy, values
from numpy.testing import assert_allclose, assert_array_equal
from scipy import sparse

import spreorder as spr


@pytest.mark.parametrize("format", ["coo", "csr", "csc"])
def test_a_matrix_is_permuted_and_restored(home, format):
    a = messy(format, "f4")
    given = home.sparse(a)
    o = spr.reorder(given, "rcm")
    rows, cols = home.numpy(o.old_of_new), home.numpy(o.column_old_of_new)
    assert_array_equal(home.numpy(o.new_of_old), np.argsort(rows))
    assert_array_equal(home.numpy(o.column_new_of_old), np.argsort(cols))
    b = o.permute(given)
    assert type(b) is type(given)
    assert_array_equal(home.numpy(b), a.toarray()[rows][:, cols], strict=True)
    assert_array_equal(home.numpy(o.permute(given, "rows")), a.toarray()[rows])
    assert_array_equal(home.numpy(o.unpermute(b)), a.toarray())
    x = values(37, "f4")
    y = spr.plan(b) @ o.permute(home.dense(x), "columns")
    assert_array_equal(home.numpy(o.unpermute(y, "rows")), a @ x)
    with pytest.raises(ValueError, match="give side="):
        o.permute(home.dense(x))
    with pytest.raises(ValueError, match="moves 50 rows"):
        o.permute(home.dense(x), "rows")


def test_any_array_is_permuted():
    o = spr.reorder(laplacian(4, scramble=True), "rcm")
    names = np.array(list("abcdefghijklmnop" * 6)).reshape(16, 2, 3)
    assert_array_equal(o.permute(names), names[o.old_of_new])
    assert_array_equal(o.permute(list(range(16))), o.old_of_new)


@pytest.mark.parametrize("method", spr.methods())
def test_every_method_gives_a_permutation(method):
    o = spr.reorder(laplacian(9, scramble=True), method)
    assert sorted(o.old_of_new) == list(range(81))
    assert (o.groups is not None) == (method in ("nd", "color", "btf", "components", "kway"))
    assert (o.tree is not None, o.scaling is not None) == (method == "nd", method == "matching")


def test_what_a_method_found(home):
    a = home.sparse(laplacian(3))
    colors = spr.reorder(a, "color")
    assert_array_equal(home.numpy(colors.labels), np.arange(9) % 2)
    assert_array_equal(home.numpy(colors.groups), [0, 5, 9])
    rows, cols = map(home.numpy, spr.reorder(a, "matching").scaling)
    assert_allclose(4 * rows * cols, 1)


def test_options_reach_the_method():
    a = laplacian(9)
    first, again, other = (spr.reorder(a, "random", seed=s).old_of_new for s in (1, 1, 2))
    assert (first == again).all() and (first != other).any()
    with pytest.raises(ValueError, match="no option 'sead'; choose from side, seed"):
        spr.reorder(a, "random", sead=1)
    with pytest.raises(ValueError, match="choose from normal, high"):
        spr.reorder(a, "rcm", rcm_effort="most")


def test_a_partition(home):
    a = laplacian(20)
    weights = np.r_[np.full(100, 3), np.ones(300, int)]
    found = spr.partition(home.sparse(a), 4, vertex_weights=home.dense(weights))
    parts, pairs = home.numpy(found.parts), a.tocoo()
    assert found.edge_cut == (parts[pairs.row] < parts[pairs.col]).sum()
    assert found.imbalance == pytest.approx(np.bincount(parts, weights).max() / 150)
    assert_array_equal(home.numpy(found.ordering.permute(found.parts)), np.sort(parts))


def test_an_edge_index_is_cut_and_ordered_as_its_matrix(home):
    a = laplacian(20)
    a.resize(402, 402)
    pairs = a.tocoo()
    edges, weights = home.dense(np.stack([pairs.col, pairs.row])), home.dense(pairs.data)
    found = spr.partition(edges, 5, size=402, edge_weights=weights, effort="high")
    expected = spr.partition(a, 5, edge_weights=True, effort="high")
    assert_array_equal(home.numpy(found.parts), expected.parts)
    assert_array_equal(
        home.numpy(spr.reorder(edges, "rcm").new_of_old),
        spr.reorder(laplacian(20), "rcm").new_of_old,
    )
    with pytest.raises(spr.ArgumentError, match="399"):
        spr.partition(edges, 5, size=399)
    with pytest.raises(spr.ArgumentError, match="must be an array"):
        spr.partition(edges, 5, edge_weights=True)


def test_the_options_choose_the_partitioner():
    a = laplacian(20)
    kway, metis = (
        spr.partition(a, 7, partitioner=name, seed=3).parts for name in ("kway", "metis")
    )
    assert (kway != metis).any()
    assert_array_equal(spr.partition(a, 7, seed=3).parts, kway)
    assert_array_equal(spr.partition(a, 7, seed=3, metis_imbalance=30).parts, metis)
    assert np.bincount(spr.partition(a, 2, most_rows=50).parts).max() <= 50


def test_info(home):
    found = spr.info(home.sparse(laplacian(5)), fill=True)
    assert (found["rows"], found["nnz"], found["bandwidth"], found["fill"]) == (25, 105, 5, 129)
    assert (found["row_degrees"]["max"], found["triangles"]) == (5, None)


def test_a_comparison_displays_itself(home):
    a = home.sparse(messy(shape=(300, 200)))
    found = spr.compare(a, ["rcm", "btf"], rank_by="bandwidth", repeat=1)
    assert [trial.method for trial in found.trials] == ["rcm", "none", "btf"]
    assert found.recommended == "rcm" and "square" in found.trials[-1].error
    assert math.isinf(found.trials[1].payback_calls) or found.trials[1].payback_calls == 0
    assert f"{found.trials[0].profile:,}" in repr(found)
    failed = spr.Trial("<b>", "a & b", *[None] * 9)
    page = ElementTree.fromstring(f"<div>{spr.Comparison([failed], '<b>')._repr_html_()}</div>")
    assert [cell.text for cell in page.iter("td")][::7] == ["<b>", "a & b"]


def test_a_picture_displays_itself(home):
    a = home.sparse(laplacian(30, scramble=True))
    picture = spr.spy(a, spr.reorder(a, "rcm"), size=10)
    assert picture.counts.sum() == 4380 and not np.triu(picture.counts, 2).any()
    paths = ElementTree.fromstring(picture._repr_svg_()).findall("{*}path")
    assert sum(path.get("d").count("M") for path in paths) == 28
    assert spr.spy(sparse.csr_array((0, 0))).counts.sum() == 0


@pytest.mark.parametrize("method", ["nd", "matching"])
def test_an_ordering_is_pickled_whole(home, method):
    a = laplacian(20, scramble=True)
    ordering = spr.reorder(home.sparse(a), method)
    twin = pickle.loads(pickle.dumps(ordering))
    for name in ("new_of_old", "column_old_of_new", "groups", "labels", "tree"):
        found, expected = getattr(twin, name), getattr(ordering, name)
        assert found is expected is None or (found == expected).all()
    assert (twin.scaling is None) == (method == "nd")
    assert_array_equal(*(home.numpy(each.permute(home.sparse(a))) for each in (twin, ordering)))


def test_a_partition_is_pickled():
    parts = spr.partition(laplacian(20), 3)
    twin = pickle.loads(pickle.dumps(parts))
    assert_array_equal(twin.parts, parts.parts)
    assert_array_equal(twin.ordering.old_of_new, parts.ordering.old_of_new)
