"""Several workers give the results of one, and the same costs in every mode."""

import itertools
import json
import re
import unittest

from crews import DIVIDED, PROGRAMS, REPEATED, CrewTest, compiled, inputs_of, mapped
from parties import BACKENDS, IS_SANITIZED, ROOT

GATES = ("and_gates", "xor_gates", "private_and_gates", "alice_input_bits", "bob_input_bits")
TRAFFIC = ("ots", "round_trips")


def each(costs, *names):
    return [[worker[name] for name in names] for worker in costs["workers"]]


class Results(CrewTest):
    def test_the_oracle_is_right(self):
        self.assertEqual(self.outputs("--local --threads 3", inputs_of("map", 7)), mapped(7))

    def test_any_number_of_workers(self):
        shapes = [(7, 3)] if IS_SANITIZED else [(0, 2), (2, 5), (7, 3), (9, 8)]
        for kind, (n, workers) in itertools.product(DIVIDED, shapes):
            with self.subTest(kind=kind, n=n, workers=workers):
                inputs = inputs_of(kind, n)
                ending = self.alone(f"--sim --threads {workers}", inputs)
                self.assertEqual(ending.status, 0, ending.err)
                self.assertNotIn("repeat", ending.err)
                others = each(self.read("both.stats"), "xor_gates", "ots")[1:]
                self.assertTrue(n == 0 or any(map(any, others)))
                self.assertEqual(json.loads(ending.out), self.outputs("--sim", inputs))

    def test_the_compilers_own_cases(self):
        cases = sorted((ROOT / "test/validation/cases/language").glob("parallel_*.c"))
        self.assertTrue(cases)
        for case in cases[-1:] if IS_SANITIZED else cases:
            self.shell(f"pcfcc {case} -o case.pcf")
            for line in re.findall(r"^//> (.*)", case.read_text(), re.MULTILINE):
                vector = json.loads(line)
                self.write("in.json", vector["public"] | vector["alice"] | vector["bob"])
                printed = self.shell("pcfrun case.pcf --sim --threads 3 --input in.json")
                self.assertEqual(json.loads(printed), vector["to_both"], case.name)

    def test_every_backend_and_mode(self):
        ways = [f"--backend {name}" for name in BACKENDS] + ["--gates-only", "--link 10mbit,0ms"]
        for index, kind in enumerate(DIVIDED):
            for way in ways[index % 5 :: 5] if IS_SANITIZED else ways[index % 2 :: 2]:
                with self.subTest(kind=kind, way=way):
                    inputs, flags = inputs_of(kind, 7), f"--threads 3 {way}"
                    simulated = self.outputs(f"--sim {flags}", inputs)
                    simulation = self.read("both.stats")
                    self.assertEqual(self.outputs(f"--local {flags}", inputs), simulated)
                    real, counted = (
                        self.read("both.stats"),
                        self.outputs(f"--count {flags}", inputs),
                    )
                    self.assertEqual(each(real, *GATES), each(simulation, *GATES))
                    self.assertEqual(each(real, *GATES, *TRAFFIC), each(counted, *GATES, *TRAFFIC))
                    self.assertEqual(real["bytes_by_kind"], counted["bytes_by_kind"])

    def test_the_leader_repeats_what_cannot_stand(self):
        reasons = {"escaping": "leaves a pointer", "freeing": "frees", "stale_fault": None}
        for kind in REPEATED:
            with self.subTest(kind=kind):
                inputs = inputs_of(kind, 7)
                ending = self.alone("--local --threads 3", inputs)
                self.assertEqual(ending.status, 0, ending.err)
                self.assertEqual(json.loads(ending.out), self.outputs("--local", inputs))
                if reason := reasons.get(kind, "reads what an earlier one writes"):
                    self.assertRegex(ending.err, rf"\A\S*loops.c:\d+: warning: .*{reason}.*\n\Z")

    def test_a_run_that_divides_nothing_says_so(self):
        ending = self.alone("--local --threads 2", inputs_of("undivided", 7))
        self.assertEqual(json.loads(ending.out), mapped(7))
        self.assertIn("warning: this run has divided no loop", ending.err)

    def test_each_worker_draws_its_own_random_bits(self):
        for mode in "--sim", "--local":
            drawn = self.outputs(f"{mode} --threads 4", inputs_of("drawing", 8))["out"][:8]
            self.assertEqual(len({tuple(drawn[i : i + 2]) for i in range(0, 8, 2)}), 4)

    def test_work_and_inputs_are_divided(self):
        n = 20000
        inputs = inputs_of("map", n)
        whole = self.outputs("--count", inputs)
        costs = self.outputs("--count --threads 4", inputs)
        self.assertNotIn("workers", whole)
        self.assertEqual(costs["and_gates"], whole["and_gates"])
        for name in *GATES, *TRAFFIC, "peak_wires":
            self.assertEqual(sum(worker[name] for worker in costs["workers"]), costs[name])
        for worker in costs["workers"]:
            self.assertEqual(worker["and_gates"], whole["and_gates"] / 4)
            self.assertLess(worker["fetched_bytes"], 1.15 * (2 + 2 + 4) * n / 4 + 4096)

    def test_sums_of_products_cross_with_no_gates(self):
        (self.folder / "dots.c").write_text("""#include <pcf.h>
void dots(PCF_ALICE const int a[8][40], PCF_BOB const int b[40], PCF_TO_BOTH int out[8]) {
#pragma omp parallel for
    for (int i = 0; i < 8; i++)
        for (int k = 0; k < 40; k++) out[i] += a[i][k] * b[k];
}""")
        costs = json.loads(self.shell("pcfcc dots.c && pcfrun dots.pcf --count --threads 4"))
        self.assertEqual(costs["and_gates"], 0)
        self.assertGreater(costs["bytes_by_kind"]["products"], 0)

    def test_each_worker_encrypts_all_its_rows_of_a_matrix(self):
        (self.folder / "matrix.c").write_text("""#include <pcf.h>
typedef unsigned matrix[96][96];
void f(PCF_ALICE const matrix a, PCF_BOB const matrix b, PCF_TO_BOTH matrix c) {
#pragma omp parallel for
    for (int i = 0; i < 96; i++)
        for (int j = 0; j < 96; j++) {
            unsigned sum = 0;
            for (int k = 0; k < 96; k++) sum += a[i][k] * b[k][j];
            c[i][j] = sum;
        }
}""")
        costs = json.loads(self.shell("pcfcc matrix.c && pcfrun matrix.pcf --count --threads 2"))
        self.assertGreater(costs["bytes_by_kind"]["matrices"], 0)
        self.assertLess(costs["bob_input_bits"], 96 * 96 * 32 / 4)

    def test_a_public_fault_is_that_of_one_worker(self):
        inputs = inputs_of("public_fault", 7)
        for mode in "--sim", "--local":
            ending = self.alone(f"{mode} --threads 3", inputs)
            self.assertIn("out-of-bounds read", ending.err)
            self.assertEqual(ending, self.alone(mode, inputs))

    def test_a_fault_is_no_limit_whatever_its_text(self):
        source = (PROGRAMS / "loops.c").read_text()
        (self.folder / "no--max-here.c").write_text(source)
        inputs = inputs_of("stale_fault", 7)
        given = self.write("in.json", inputs[0] | inputs[1])
        self.shell("pcfcc no--max-here.c -o p.pcf")
        printed = self.shell(f"pcfrun p.pcf --local --threads 3 --input {given}")
        self.assertEqual(json.loads(printed), self.outputs("--local", inputs))

    def test_a_workers_limit_is_named(self):
        ending = self.alone("--local --threads 3 --max-memory 32", inputs_of("greedy", 7))
        self.assertEqual((ending.status, ending.out), (1, ""))
        self.assertRegex(ending.err, r"--max-memory raises the limit[\s\S]*in worker 2")

    def test_a_plug_in(self):
        self.shell(f"clang-19 -shared -fPIC -I{ROOT}/include {ROOT}/examples/plugin/*.c -o p.so")
        flags = "--local --threads 3 --backend ./p.so"
        inputs = inputs_of("stencil", 7)
        self.assertEqual(self.outputs(flags, inputs), self.outputs("--sim", inputs))

    def test_refusals(self):
        for flags, words in {
            "--local --threads 2 --security malicious": "--security malicious needs a single",
            "--count --threads 2 --security malicious": "--security malicious needs a single",
            "--alice --listen 0 --threads 2 --prepare p": "--prepared) needs a single",
            "--alice --listen 65535 --threads 2": "must be from 1 to 65534",
            "--sim --threads 0": "from 1 to 256, not '0'",
            "--sim --threads 257": "from 1 to 256",
            "--sim --mpi": "--mpi is only for --alice and --bob",
            "--alice --listen 0 --mpi --threads 2": "--threads cannot go with --mpi",
        }.items():
            with self.subTest(flags):
                inputs = "--set a=[1,2,3,4]" + ("" if "--alice" in flags else " --set b=[1,2,3,4]")
                command = f"pcfrun {compiled('checks')} {flags} {inputs}"
                self.assertIn(words, self.fails(self.spawn(command.split()), "error", 2))


if __name__ == "__main__":
    unittest.main()
