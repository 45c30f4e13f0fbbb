"""MATLAB's, PETSc's and NumPy's files, against SciPy and the formats' own descriptions."""

import gzip
import struct
import unittest

from support import CommandTest

try:
    import numpy as np
    import scipy.io
    from scipy import sparse
except ImportError as missing:
    raise unittest.SkipTest("SciPy is not installed") from missing

A = np.array([[4.0, 0, 1], [0, 2, 0], [1, 0, 8]])
WIDE = np.array([[0, 1.5, 0, 0], [-2, 0, 0, 7]])


def petsc(item, index=">i4", scalar=">f8"):
    if item.ndim == 1:
        return np.array([1211214, len(item)], index).tobytes() + item.astype(scalar).tobytes()
    csr = sparse.csr_matrix(item)
    integers = [1211216, *csr.shape, csr.nnz, *np.diff(csr.indptr), *csr.indices]
    return np.array(integers, index).tobytes() + csr.data.astype(scalar).tobytes()


class BinaryFormats(CommandTest):
    def assert_reads(self, name, expected, flags=""):
        said = self.run_command(f"convert {name} out.npy {flags}").stderr
        found = np.load(self.folder / "out.npy")
        np.testing.assert_array_equal(found.reshape(np.shape(expected)), expected)
        return said

    def save(self, name, data):
        (self.folder / name).write_bytes(data)

    def test_mat_files_from_scipy(self):
        samples = [WIDE, WIDE * (1 + 2j), WIDE != 0, np.zeros((2, 3))]
        samples = [*map(sparse.csc_matrix, samples), *samples]
        samples += [WIDE.astype(kind) for kind in ("f4", "c8", "i2", "i8")]
        for sample in samples:
            for options in ({}, {"do_compression": True}):
                scipy.io.savemat(self.folder / "a.mat", {"M": sample, "note": "text"}, **options)
                dense = sample.toarray() if sparse.issparse(sample) else sample
                self.assertEqual(self.assert_reads("a.mat", dense), "")
        scipy.io.savemat(self.folder / "a.mat", {"M": samples[0]}, format="4")
        self.assert_reads("a.mat", WIDE)

    def test_mat_files_for_scipy_and_in_version_7_3(self):
        for dense in (WIDE, WIDE * (1 + 2j), WIDE != 0, np.zeros((2, 3))):
            sparse.save_npz(self.folder / "a.npz", sparse.csr_matrix(dense))
            np.save(self.folder / "a.npy", dense)
            for name in ("a.npz", "a.npy"):
                self.run_command(f"convert {name} a.mat")
                found = scipy.io.loadmat(self.folder / "a.mat")["A"]
                self.assertEqual(sparse.issparse(found), name == "a.npz")
                np.testing.assert_array_equal(sparse.csr_matrix(found).toarray(), dense)
                self.run_command(f"convert {name} new.mat.gz --mat-version 7.3")
                content = gzip.decompress((self.folder / "new.mat.gz").read_bytes())
                self.assertEqual(content[512:516], b"\x89HDF")
                self.assert_reads("new.mat.gz", dense)

    def test_a_problem_struct(self):
        problem = {"name": "a/b", "Zeros": sparse.eye(3).tocsc(), "A": sparse.csc_matrix(A)}
        problem |= {"id": 7, "b": A @ [[1], [2], [3]], "aux": {"coord": WIDE}}
        for packed in (False, True):
            scipy.io.savemat(self.folder / "p.mat", {"Problem": problem}, do_compression=packed)
            self.assertEqual(self.assert_reads("p.mat", A), "")
            self.assert_reads("p.mat", np.eye(3), "--member Problem.Zeros")
            self.run_command("solve p.mat --own-b -o x.npy")
            np.testing.assert_allclose(np.load(self.folder / "x.npy"), [1, 2, 3])

    def test_choosing_among_variables(self):
        both = {"K": sparse.csc_matrix(A), "M": sparse.csc_matrix(WIDE)}
        scipy.io.savemat(self.folder / "a.mat", both)
        self.assert_fails("info a.mat", "--member chooses among: K, M")
        self.assert_fails("info a.mat --member C", "no matrix 'C'")
        self.assert_reads("a.mat", WIDE, "--member M")
        scipy.io.savemat(self.folder / "a.mat", both | {"A": sparse.csc_matrix(2 * A)})
        self.assertIn("--member", self.assert_reads("a.mat", 2 * A))

    def test_a_file_cut_short_is_refused(self):
        np.save(self.folder / "a.npy", WIDE)
        self.run_command("convert a.npy new.mat --mat-version 7.3")
        scipy.io.savemat(self.folder / "a.mat", {"A": sparse.csc_matrix(WIDE)})
        self.save("a.petsc", petsc(WIDE))
        for name in ("a.mat", "new.mat", "a.petsc"):
            whole = (self.folder / name).read_bytes()
            for length in range(len(whole) - 1, 0, -max(len(whole) // 25, 3)):
                self.save(name, whole[:length])
                self.assertEqual(self.run_command(f"info {name}", status=1).stderr.count("\n"), 1)

    def test_a_claimed_size_buys_no_memory(self):
        huge = 2_000_000_000
        for sample in (WIDE, sparse.csc_matrix(WIDE)):
            scipy.io.savemat(self.folder / "a.mat", {"A": sample})
            whole = (self.folder / "a.mat").read_bytes()
            self.save(
                "a.mat", whole.replace(struct.pack("ii", 2, 4), struct.pack("ii", huge, 4), 1)
            )
            self.assert_fails("info a.mat --memory 64", "--max-dimension")
        for header, words in (
            ((1211216, 1, huge, 0, 0), "--max-dimension"),
            ((1211216, huge, 1, 0), "cut short"),
            ((1211216, 1, 1, huge, huge), "cut short"),
            ((1211216, 2, 2, 1, 1, 1, 0, 0, 0), "cannot have"),
            ((1211214, huge), "cut short"),
        ):
            self.save("a.petsc", np.array(header, ">i4").tobytes())
            self.assert_fails("info a.petsc --memory 64", words)

    def test_petsc_files_of_each_build(self):
        for index, bits in ((">i4", 32), (">i8", 64)):
            for scalar, factor in ((">f8", 1), (">c16", 1 + 2j)):
                for item in (WIDE * factor, WIDE[1] * factor):
                    self.save("a.dat", petsc(item, index, scalar))
                    self.assertEqual(self.assert_reads("a.dat", item), "")
                    self.run_command(f"convert a.dat b.petsc --petsc-indices {bits}")
                    self.assertEqual(
                        (self.folder / "b.petsc").read_bytes(), petsc(item, index, scalar)
                    )
        self.save("single", petsc(WIDE, scalar=">f4"))
        self.assert_fails("info single", "--type f32")
        self.assert_reads("single", WIDE, "--type f32")

    def test_petsc_objects_in_a_row(self):
        self.save("system", petsc(A) + petsc(A @ [1, 2, 3]))
        self.assertEqual(self.run_command("solve system --own-b -o x.npy").stderr, "")
        np.testing.assert_allclose(np.load(self.folder / "x.npy"), [1, 2, 3])
        self.save("two", petsc(A) + petsc(WIDE))
        self.assertIn("further objects", self.assert_reads("two", A))

    def test_an_edge_index_is_read_as_edges(self):
        ends = np.array([[0, 0, 2, 1], [1, 2, 0, 1]])
        for stored in (ends, ends.T, np.asfortranarray(ends, "i4")):
            np.save(self.folder / "e.npy", stored)
            self.assert_reads("e.npy", [[0, 1, 1], [0, 1, 0], [1, 0, 0]], "--from edges")
        np.save(self.folder / "e.npy", [[0, 1.5], [1, 0], [1, 1]])
        self.assert_fails("info e.npy --from edges", "edge 1: 1.5")

    def test_permuting_keeps_numpys_type(self):
        self.write("p.txt", "1\n2\n0\n")
        for kind in ("?", "u1", "i4", "f2", ">f8", "u8", "c8"):
            for array in (A[0], A[:, :2], np.asfortranarray(A[:, :2]), A):
                np.save(self.folder / "a.npy", array.astype(kind))
                self.run_command("permute a.npy --perm p.txt -o b.npy")
                found, expected = np.load(self.folder / "b.npy"), array.astype(kind)[[2, 0, 1]]
                self.assertEqual(found.dtype, expected.dtype)
                np.testing.assert_array_equal(
                    found, expected[:, [2, 0, 1]] if array is A else expected
                )
