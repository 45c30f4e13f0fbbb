import csv
import itertools
import os
import resource
import signal
import subprocess
import tarfile
import tempfile
import time
import unittest
from pathlib import Path

from support import COMMAND, HEADER, CommandTest

PATH = HEADER + "5 5 5\n3 1 1\n1 5 2\n5 2 3\n2 4 4\n4 4 5\n"


class Contract(CommandTest):
    def setUp(self):
        super().setUp()
        self.write("a.mtx", PATH)

    def test_info(self):
        found = self.result("info a.mtx")
        keys = ("rows", "cols", "nnz", "bandwidth", "profile", "components")
        self.assertEqual([found[key] for key in keys], [5, 5, 5, 4, 5, 1])
        self.write("wide.mtx", HEADER + "1 2 0\n")
        self.assertIsNone(self.result("info wide.mtx")["components"])

    def test_file_names_stay_text_in_json(self):
        name = 'a "b"\\\té.mtx'
        self.write(name, PATH)
        self.assertEqual(self.result("info", name)["file"], name)

    def test_wrong_usage(self):
        for line in ("", "frob", "info", "info a.mtx --nope", "info a.mtx --threads x", "reorder a.mtx",
                     "reorder a.mtx --method grey", "spmv a.mtx --device gpu", "convert a.mtx b.what"):  # fmt: skip
            self.assert_fails(line, "spreorder", status=2)
        self.assert_fails("info missing.mtx", "missing.mtx: cannot open")
        self.assert_fails("spmv a.mtx --device cuda:99", "spreorder: ")

    def test_help_has_an_example(self):
        for name in ("", "info", "convert", "reorder", "permute", "spmv", "compare", "spy", "partition", "solve", "generate", "devices"):
            self.assertIn("Example:", self.run_command(f"{name} --help").stdout)
        self.assertRegex(self.run_command("--version").stdout, r"spreorder \d+\.\d+\.\d+")

    def test_a_saved_permutation_repeats_and_undoes_the_ordering(self):
        found = self.result("reorder a.mtx --method rcm -o b.mtx --perm p")
        self.assertEqual((found["before"]["bandwidth"], found["after"]["bandwidth"]), (4, 1))
        self.assertEqual(self.read("p").split(), ["3", "1", "4", "0", "2"])
        self.run_command("permute a.mtx --perm p -o c.mtx")
        self.assertEqual(self.read("c.mtx"), self.read("b.mtx"))
        undone = self.run_command("permute b.mtx --perm p --inverse -o -").stdout
        self.assertEqual(undone, self.run_command("convert - -", input=PATH).stdout)
        self.write("x.txt", "10\n0\n30\n40\n50\n")
        self.assertEqual(self.run_command("permute x.txt --perm p -o -").stdout.split(), ["40", "0", "50", "10", "30"])

    def test_bad_permutation_files(self):
        self.write("p", "0\n1\n1\n3\n4\n")
        self.assert_fails("permute a.mtx --perm p -o b.mtx", "p: the row permutation repeats 1")
        self.write("p", "0\n1\n")
        self.assert_fails("permute a.mtx --perm p -o b.mtx", "has length 2, but a.mtx has 5 rows")

    def test_vertex_weights_follow_their_vertices(self):
        self.write("g.graph", "3 1 010\n7 2\n8 1\n9\n")
        self.write("p", "1\n2\n0\n")
        self.run_command("permute g.graph --perm p -o h.graph")
        self.assertEqual(self.read("h.graph"), "3 1 010 1\n9\n7 3\n8 2\n")

    def test_a_wider_band_is_said(self):
        self.run_command("generate box27 --size 6 -o box.mtx")
        self.assertIn("wider", self.run_command("reorder box.mtx --method rcm").stderr)
        self.assertNotIn("wider", self.run_command("reorder box.mtx --method rcm --effort high").stderr)

    def test_spmv(self):
        found = self.result("spmv a.mtx --method rcm --repeat 3 -o y.txt")
        self.assertEqual(self.read("y.txt").split(), ["10", "16", "1", "20", "6"])
        self.assertAlmostEqual(found["norm_y"] ** 2, 793)
        self.assertEqual(found["relative_error"], 0)
        stages = {"read", "reorder", "permute", "plan", "spmv", "spmv_original_order", "write"}
        self.assertEqual(set(found["seconds"]) - {"transfer"}, stages)

    def test_x_may_be_a_row_or_several_columns(self):
        self.write("x.mtx", HEADER + "1 5 1\n1 4 2\n")
        self.assertEqual(self.run_command("spmv a.mtx --x x.mtx -o -").stdout.split(), ["0", "8", "0", "10", "0"])
        self.write("x.txt", "1 0\n0 0\n0 0\n0 1\n0 0\n")
        self.assertEqual(self.run_command("spmv a.mtx --x x.txt --type f32 -o -").stdout, "0 0\n0 4\n1 0\n0 5\n0 0\n")
        self.write("x.txt", "1\n2\n")
        self.assert_fails("spmv a.mtx --x x.txt", "needs an x of 5 rows")

    def test_the_id_map_is_saved(self):
        self.write("e.csv", "from,to\n900,5\n5,70\n")
        self.assertEqual(self.result("convert e.csv e.mtx --compact --symmetrize --id-map ids")["nnz"], 4)
        self.assertEqual(self.read("ids").split(), ["5", "70", "900"])

    def test_a_full_disk_keeps_the_old_file(self):
        def limit():
            resource.setrlimit(resource.RLIMIT_FSIZE, (4096, 4096))

        self.assert_fails("generate star5 --size 50 -o a.mtx", "a.mtx: cannot write", preexec_fn=limit)
        self.assertEqual((os.listdir(self.folder), self.read("a.mtx")), (["a.mtx"], PATH))

    def test_ctrl_c_while_writing_keeps_the_old_file(self):
        self.run_command("convert a.mtx a.mtx.xz")
        old = (self.folder / "a.mtx.xz").read_bytes()
        line = [COMMAND, *"generate star5 --size 1000 -o a.mtx.xz".split()]
        with subprocess.Popen(line, cwd=self.folder, stderr=subprocess.PIPE, text=True,
                              preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)) as process:  # fmt: skip
            while not self.has_a_file_open(process):
                time.sleep(0.01)
            process.send_signal(signal.SIGINT)
            self.assertIn("interrupted", process.stderr.read())
        self.assertEqual(process.returncode, -signal.SIGINT)
        self.assertEqual(sorted(os.listdir(self.folder)), ["a.mtx", "a.mtx.xz"])
        self.assertEqual((self.folder / "a.mtx.xz").read_bytes(), old)

    def test_signals_end_it_inside_metis(self):
        self.run_command("generate rmat --size 16 --type pattern -o big.npz")
        self.run_command("reorder a.mtx --method metis-nd")
        lines = ("compare big.npz --methods metis-nd --csv out", "partition big.npz --parts 4000 --partitioner metis -o out")
        for line, number in itertools.product(lines, (signal.SIGINT, signal.SIGTERM)):
            with subprocess.Popen([COMMAND, *line.split(), "--device", "cpu"], cwd=self.folder, stderr=subprocess.PIPE,
                                  preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)) as process:  # fmt: skip
                while not self.catches(process, signal.SIGABRT):  # only METIS does
                    time.sleep(0.01)
                process.send_signal(number)
                self.assertEqual(process.stderr.read(), b"spreorder: interrupted\n")
            self.assertEqual(process.returncode, -number)
            self.assertNotIn("out", os.listdir(self.folder))

    def catches(self, process, number):
        self.assertIsNone(process.poll())
        mask = Path(f"/proc/{process.pid}/status").read_text().split("SigCgt:")[1].split()[0]
        return int(mask, 16) >> (number - 1) & 1

    def test_oversized_input_is_refused_under_a_memory_cap(self):
        def limit():
            resource.setrlimit(resource.RLIMIT_AS, (1 << 30, 1 << 30))

        self.assert_fails("generate box27 --size 300 --threads 2 -o big.mtx", "out of memory", preexec_fn=limit)
        self.run_command("generate star5 --size 300 -o big.mtx")
        self.assert_fails("spmv big.mtx --memory 4 --device cpu", "over the memory limit")

    def test_a_control_groups_cap_holds_other_libraries_too(self):
        if not os.environ.get("SPREORDER_CGROUP"):
            self.skipTest("SPREORDER_CGROUP is not set")
        self.run_command("generate star7 --size 64 --values laplacian -o cube.npz")
        self.run_command("generate rmat --size 18 --type pattern -o graph.npz")
        group = Path(tempfile.mkdtemp(dir=os.environ["SPREORDER_CGROUP"]))
        self.addCleanup(group.rmdir)
        for cap in ("memory.limit_in_bytes", "memory.memsw.limit_in_bytes", "memory.max", "memory.swap.max"):
            if (group / cap).exists():
                (group / cap).write_text("0" if cap == "memory.swap.max" else str(160 << 20))
        capped = {"preexec_fn": lambda: (group / "cgroup.procs").write_text(str(os.getpid()))}
        self.assert_fails("generate box27 --size 200 -o big.npz", "over the memory limit", **capped)
        self.assert_fails("partition graph.npz --parts 8 --partitioner metis", "METIS ran out of memory", **capped)
        self.assert_fails("solve cube.npz --solver cholesky --device cpu --method amd", "out of memory", **capped)
        self.run_command("solve cube.npz --solver cg --device cpu --threads 32", **capped)
        self.run_command("generate star7 --size 12 --values laplacian -o small.npz")
        self.run_command("solve small.npz --solver cholesky", **capped)

    def test_one_output_does_not_replace_another(self):
        self.assert_fails("reorder a.mtx --method rcm --perm p.txt -o ./p.txt", "two outputs", status=2)
        self.assertFalse((self.folder / "p.txt").exists())
        self.run_command("reorder a.mtx --method rcm --perm /dev/null -o /dev/null --to mtx")

    def test_help_takes_a_commands_name(self):
        self.assertEqual(self.run_command("help spmv").stdout, self.run_command("spmv --help").stdout)

    def test_messages_carry_no_control_characters(self):
        with tarfile.open(self.folder / "two.tar", "w") as archive:
            for name in ("\033[2Ja.mtx", "b.mtx"):
                archive.add(self.folder / "a.mtx", name)
        self.assert_fails("info two.tar", "?[2Ja.mtx, b.mtx")

    def has_a_file_open(self, process):
        self.assertIsNone(process.poll())
        try:
            return any(str(self.folder) in os.readlink(fd) for fd in Path(f"/proc/{process.pid}/fd").iterdir())
        except FileNotFoundError:
            return False


class OnTheGpu(CommandTest):
    def test_every_kernel(self):
        self.needs_gpu()
        self.run_command("generate rmat --size 10 -o a.mtx")
        for kernel in ("tuned", "cusparse", "warp"):
            found = self.result(f"spmv a.mtx --device cuda --kernel {kernel}")
            self.assertEqual((found["device"], found["kernel"]), ("cuda:0", kernel))
            self.assertLess(found["relative_error"], 1e-14)
        self.assertIn("CSR on cpu -> CSR on cuda:0", self.run_command("spmv a.mtx --explain").stderr)

    def test_auto_goes_on_on_the_cpu_when_memory_is_short(self):
        self.needs_gpu()
        self.run_command("generate star5 --size 200 -o a.mtx")
        self.assert_fails("spmv a.mtx --device cuda --device-memory 3", "MiB needed")
        done = self.run_command("spmv a.mtx --device-memory 3")
        self.assertIn("going on on the CPU", done.stderr)
        self.assertRegex(done.stdout, r"device +cpu")


@unittest.skipUnless(os.environ.get("SPREORDER_MATRICES"), "SPREORDER_MATRICES is not set")
class RealMatrices(CommandTest):
    def check_norms(self, device):
        folder = Path(os.environ["SPREORDER_MATRICES"]).resolve()
        for facts in csv.DictReader((folder / "facts.tsv").read_text().splitlines(), delimiter="\t"):
            for method in ("none", "rcm", "gray", "metis") if ".mtx" in facts["file"] or ".tar" in facts["file"] else ("rcm",):
                found = self.result(f"spmv --device {device} --method {method}", str(folder / facts["file"]))
                self.assertAlmostEqual(found["norm_y"] / float(facts["norm_Ax"]), 1, 12, (facts["file"], method))

    def test_on_the_cpu(self):
        self.check_norms("cpu")

    def test_on_the_gpu(self):
        self.needs_gpu()
        self.check_norms("cuda")
