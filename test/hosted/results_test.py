"""PCF_AT_* functions give the native results, in every mode, and their traffic shows no secret."""

import json
import random
import subprocess
import unittest
from itertools import product

from hosting import BACKENDS, BOTH, HERE, HOSTS, WORK, HostedTest

USES = (HERE / "uses.c").read_text()
GATES = "and_gates", "xor_gates", "alice_input_bits", "bob_input_bits"
MALICIOUS = "--security malicious"

ROWS = """
HERE static void histogram(int n, const uint32_t rows[n], uint32_t out[n]) {
    for (int i = 0; i < n; i++) out[rows[i] % n]++;
}
HERE static void make(int n, uint32_t rows[n], uint32_t seed) {
    for (int i = 0; i < n; i++) rows[i] = seed * (i / 4);
}
PCF_TO_BOTH uint32_t f(PCF_PUBLIC int n, MINE uint32_t seed, THEIRS uint32_t b) {
    uint32_t *rows = malloc(n * sizeof *rows), *counts = calloc(n, sizeof *counts);
    make(n, rows, seed);
    histogram(n, rows, counts);
    return counts[3] + counts[4] + b;
}
"""


class Results(HostedTest):
    def run_natively(self, name, seed):
        """Also writes the inputs."""
        draw = random.Random(seed)
        mine, theirs = ([draw.randrange(1, 30000) for _ in range(300)] for _ in range(2))
        self.give({"mine": mine}, {"theirs": theirs})
        program = self.folder / name
        if not program.exists():
            include = self.succeed("pcfcc --print-include-dir").strip()
            flags = "-std=gnu23", "-fwrapv", "-ffp-contract=off", "-I", include
            subprocess.run(["clang-19", *flags, HERE / f"{name}.c", "-o", program], check=True)
        numbers = " ".join(map(str, mine + theirs))
        return subprocess.check_output([program, str(seed)], input=numbers, text=True)

    def native(self, seed):
        numbers = list(map(int, self.run_natively("uses", seed).split()))
        return {"out": numbers[:-300], "running": numbers[-300:]}

    def test_calls_and_joint_work_take_turns_on_the_same_memory(self):
        for host in HOSTS:
            self.compile((HERE / "turns.c").read_text(), host)
            for seed, work in [*product(range(15), WORK), *product(range(3), [MALICIOUS])]:
                with self.subTest(host=host, seed=seed, work=work):
                    expected = json.loads(self.run_natively("turns", seed))
                    line = f"pcfrun p.pcf --local {BOTH} {work} --set seed={seed}"
                    self.assertEqual(self.outputs(line), expected)

    def test_every_level_simulates_and_counts_alike(self):
        for seed, (host, level) in enumerate(product(HOSTS, ("-O0", "-O1", "-O2 --unwind 2"))):
            self.compile(USES, host, level)
            expected = self.native(seed)
            for work in WORK:
                with self.subTest(host=host, level=level, work=work):
                    found = self.outputs(f"pcfrun p.pcf --sim {BOTH} {work} --stats sim")
                    self.assertEqual(found, expected)
                    self.succeed(f"pcfrun p.pcf --count {work} --stats count")
                    sim, count = self.load("sim"), self.load("count")
                    self.assertEqual([sim[name] for name in GATES], [count[name] for name in GATES])

    def test_two_processes_send_the_same_whatever_the_secrets(self):
        for host in HOSTS:
            self.compile(USES, host)
            for backend, work in product(BACKENDS, WORK):
                with self.subTest(host=host, backend=backend, work=work):
                    costs = []
                    for seed in 10, 11:
                        expected = self.native(seed)
                        for party in self.start_pair(f"--backend {backend} {work}"):
                            self.assertEqual(json.loads(self.finish(party, 0)[0]), expected)
                        costs.append([self.costs("host"), self.costs("peer")])
                    self.assertEqual(*costs)

    def test_a_plug_in_takes_the_results_as_inputs(self):
        root = HERE.parent.parent
        source, library = root / "examples/plugin/insecure.c", self.folder / "gates.so"
        flags = "-shared", "-fPIC", "-I", root / "include"
        subprocess.run(["clang-19", *flags, source, "-o", library], check=True)
        for host in HOSTS:
            self.compile(USES, host)
            expected = self.native(20)
            for party in self.start_pair("--backend ./gates.so"):
                self.assertEqual(json.loads(self.finish(party, 0)[0]), expected)

    def test_the_text_form_and_the_tools_know_them(self):
        self.compile(USES, "alice")
        self.succeed("pcftool as - -o again.pcf", self.succeed("pcftool dis p.pcf"))
        self.assertEqual(*((self.folder / name).read_bytes() for name in ("p.pcf", "again.pcf")))
        info = self.succeed("pcftool info p.pcf")
        self.assertRegex(info, r"Alice runs alone.*\n(  \w+\n)*  sort\n")
        self.assertRegex(info, r"Bob runs alone.*\n(  (negate|sums)\n){2}\n")
        self.assertRegex(info, r"may fault.*\n(  .*\n)*  .*recurses\(mine\[1\] % 12\)")
        self.assertIn("members", self.succeed("pcftool report p.pcf"))

    def test_a_million_rows_stay_in_the_clear(self):
        self.give({"seed": 3}, {"b": 100})
        for host, work in product(HOSTS, WORK):
            self.compile(ROWS, host)
            line = f"pcfrun p.pcf --local {BOTH} --set n=1000000 --max-memory 24 {work} --stats all"
            self.assertEqual(self.outputs(line), {"return": 104})
            self.assertLess(self.load("all")["peak_wires"], 100000)

    def test_an_input_is_read_where_it_lies(self):
        text = """HERE static int row(const int *p) { return *p % 7; }
        PCF_TO_BOTH int f(MINE const int rows[1000000]) {
            int total = 0;
            for (int i = 0; i < 1000000; i += 1000) total += row(&rows[i]);
            return total;
        }"""
        self.give({"rows": list(range(1000000))}, {})
        self.compile(text, "alice")
        found = self.outputs("pcfrun p.pcf --local --input mine.json --max-memory 10")
        self.assertEqual(found, {"return": sum(i % 7 for i in range(0, 1000000, 1000))})

    def test_the_manuals_example(self):
        page = (HERE.parent.parent / "docs/language.md").read_text()
        self.compile(page.split("## One party's functions")[1].split("```")[1][1:], "alice")
        line = "pcfrun p.pcf --local --set n=4 --set ages=[7,200,7,9] --set age=7"
        self.assertEqual(self.outputs(line), {"return": 2})

    def test_the_entry_may_be_hosted(self):
        self.compile("HERE TO_THEM int f(MINE int x) { while (x % 7) x++; return x; }", "alice")
        self.assertEqual(self.outputs("pcfrun p.pcf --local --set x=15"), {"return": 21})

    def test_a_header_carries_the_annotation_to_other_files(self):
        self.write(
            "g.c", "#include <pcf.h>\nPCF_AT_BOB int g(int);\nint g(x) char x; { return -x; }"
        )
        self.compile(
            "HERE int g(int);\nPCF_TO_BOTH int f(MINE int x) { return g(x); }", "bob", "g.c"
        )
        self.assertEqual(self.outputs("pcfrun p.pcf --local --set x=258"), {"return": -2})


if __name__ == "__main__":
    unittest.main()
