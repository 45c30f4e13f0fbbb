"""MATLAB's, PETSc's and NumPy's files, against SciPy and the formats' own descriptions."""

import gzip
import struct
import unittest
import zlib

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


def element(storage, data):
    return struct.pack("<II", storage, len(data)) + data + bytes(-len(data) % 8)


def variable(flags, shape, *parts):
    """A variable A of version 5. Each part is a storage's number and an array."""
    head = [(6, np.array([flags, 1], "<u4")), (5, np.array(shape, "<i4")), (1, np.array(b"A"))]
    return element(14, b"".join(element(n, data.tobytes()) for n, data in (*head, *parts)))


def mat(*variables):
    return b"MATLAB 5.0".ljust(124) + b"\0\1IM" + b"".join(variables)


def integers(*values):
    return 5, np.array(values, "<i4")


def quads(values):
    """IEEE's binary128 of doubles."""
    for bits in np.array(values, "f8").view("u8").tolist():
        exponent = (bits >> 52 & 0x7FF) - 1023 + 16383
        yield (bits >> 63 << 127 | exponent << 112 | (bits & 2**52 - 1) << 60).to_bytes(16, "big")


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
        for sample in (*samples[:2], samples[3], *samples[4:6]):
            scipy.io.savemat(self.folder / "a.mat", {"note": "text", "M": sample}, format="4")
            self.assert_reads("a.mat", sparse.csr_matrix(sample).toarray())

    def test_mat_files_that_only_other_programs_write(self):
        logical, is_complex, is_sparse = 0x200, 0x800, 5
        pattern = integers(1, 0), integers(0, 1, 2)
        for flags, values, expected in (
            (logical | 9, [(9, np.ones(2))], [[0, 1], [1, 0]]),  # Octave's
            (logical | is_sparse, [(9, np.ones(2, "u1"))], [[0, 1], [1, 0]]),  # MATLAB's
            (logical | is_sparse, [(2, np.array([0, 1], "u1"))], [[0, 1], [0, 0]]),
            (
                is_complex | is_sparse,
                [(2, np.array([3, 4], "u1")), (9, np.array([-0.5, 300]))],
                [[0, 4 + 300j], [3 - 0.5j, 0]],
            ),
        ):
            self.save("a.mat", mat(variable(flags, (2, 2), *pattern, *values)))
            self.assert_reads("a.mat", expected)
        big_endian = struct.pack(">5i", 1000, 1, 2, 0, 2) + b"A\0" + struct.pack(">2d", 3, 4)
        self.save("a.mat", big_endian)
        self.assert_reads("a.mat", [3, 4])

    def test_a_damaged_mat_file_is_refused_in_little_memory(self):
        whole = variable(6, (2, 1), (9, np.ones(2)))
        huge = struct.pack("<II", 9, 2**31 - 8)
        for content, words in (
            (mat(variable(6, (3, 3), (9, np.ones(1)))), "has 1 values"),
            (mat(variable(0x806, (1, 1), (9, np.ones(1)))), "has 0 values"),
            (mat(variable(5, (2, 1), integers(0), integers(0, 2), (9, np.ones(2)))), "fewer"),
            (mat(variable(5, (2, 1), integers(2), integers(0, 1), (9, np.ones(1)))), "row"),
            (mat(whole.replace(struct.pack("<II", 9, 16), huge)), "claims more bytes"),
            (mat(variable(2, (2**27, 1), integers(8), (1, np.array(b"field...")))), "no variable"),
            (struct.pack("<5i", 0, 1, 1, 0, 2**31 - 1) + b"A" + bytes(9), "damaged"),
            (struct.pack("<5i", 0, 2**20, 2**20, 0, 2) + b"A" + bytes(9), "cut short"),
            (gzip.compress(mat(whole) + bytes(2**27), 1), "damaged"),
        ):
            self.save("a.mat", content)
            self.assert_fails("info a.mat --memory 16", words)
        packed = zlib.compress(variable(6, (20, 1), (9, np.arange(20.0))), 0)
        for at in range(7, len(packed), 5):
            flipped = packed[:at] + bytes([packed[at] ^ 4]) + packed[at + 1 :]
            self.save("a.mat", mat(struct.pack("<II", 15, len(flipped)), flipped))
            self.run_command("info a.mat", status=1)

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
            self.assert_reads("p.mat", WIDE, "--member Problem.aux.coord")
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

    def test_petsc_scalars_that_are_as_long_as_others(self):
        rng = np.random.default_rng(3)
        for item in (WIDE * (1 + 2j), (rng.normal(size=(4, 4)) + 1j * rng.random()).astype("c8")):
            self.save("a.petsc", petsc(item, scalar=">c8"))
            self.assert_fails("info a.petsc", "--type cf32")
            self.assert_reads("a.petsc", item, "--type cf32")
        for values in ([4, -1, -1, 4], rng.normal(size=4)):
            self.save("a.petsc", petsc(np.ones((2, 2)))[: -4 * 8] + b"".join(quads(values)))
            self.assert_fails("info a.petsc", "quad precision")
        for _ in range(40):
            doubles = rng.normal(size=rng.integers(1, 9)) * 10.0 ** rng.integers(-9, 9)
            for item in (doubles, doubles.astype("f4").astype("f8")):
                self.save("a.petsc", petsc(item))
                self.assert_reads("a.petsc", item)

    def test_petscs_one_triangle_is_not_solved_as_it_is(self):
        rng = np.random.default_rng(4)
        whole = rng.random((6, 6))
        whole = whole + whole.T + 9 * np.eye(6)
        for block in (1, 2, 3):
            stored = whole * np.kron(np.triu(np.ones((6 // block,) * 2)), np.ones((block, block)))
            for scalar, flag in ((">f8", ""), (">f4", "--type f32")):
                b = whole.sum(1)
                self.save("a.petsc", petsc(stored, scalar=scalar) + petsc(b, scalar=scalar))
                line = f"solve a.petsc --own-b -o x.npy {flag}"
                self.assert_fails(line, "--symmetry symmetric")
                for symmetry, a in (("symmetric", whole), ("general", stored)):
                    self.run_command(f"{line} --symmetry {symmetry}")
                    np.testing.assert_allclose(a @ np.load(self.folder / "x.npy"), b, rtol=1e-5)

    def test_npz_files_with_coordinates(self):
        coo = sparse.coo_matrix(WIDE)
        members = {"format": b"coo", "data": coo.data, "coords": (coo.row, coo.col)}
        np.savez(self.folder / "a.npz", shape=WIDE.shape, **members)
        self.assert_reads("a.npz", WIDE)
        np.savez(self.folder / "a.npz", shape=(4,), **members | {"coords": (coo.col,)})
        self.assert_fails("info a.npz", "is 1-D")
        np.savez(self.folder / "a.npz", x=WIDE[0])
        self.assert_fails("info a.npz", "--member")
        self.assert_reads("a.npz", WIDE[0], "--member x")

    def test_what_is_written_reads_back(self):
        rng = np.random.default_rng(5)
        for _ in range(30):
            shape = rng.integers(1, 5, 2)
            dense = rng.integers(0, 4, shape) * (rng.random(shape) < 0.7) * rng.choice([1, 1, 0.5])
            np.save(self.folder / "a.npy", dense)
            sparse.save_npz(self.folder / "a.npz", sparse.csr_matrix(dense))
            for source in ("a.npy", "a.npz"):
                for ending in rng.choice(["txt", "csv", "tsv", "dat", "mat", "petsc", "mtx"], 3):
                    self.run_command(f"convert {source} b.{ending}")
                    self.assert_reads(f"b.{ending}", dense)
                    found = self.result(f"info b.{ending}")
                    self.assertEqual([found["rows"], found["cols"]], shape.tolist())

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
