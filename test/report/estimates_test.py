"""Counts and reports that stop at a reveal, use samples, or extrapolate."""

import json
import os
import subprocess
import tempfile
import unittest
from pathlib import Path

BIN = Path(os.environ["PCF_BIN"]).resolve()
IS_SANITIZED = b"__asan_init" in (BIN / "pcfrun").read_bytes()
SOON = "--max-exact-steps 1000"
ALIKE = "(a[i].id == b[j].id) + (a[i].born == b[j].born) + !memcmp(a[i].name, b[j].name, 4) > 1"
ALL = "for (int i = 0; i < n; i++)"
EACH = "for (int j = 0; j < n; j++)"
ALL_PAIRS = f"{ALL} {EACH}"
PAIRS = f"{ALL_PAIRS} if ({ALIKE}) c++;"
LIGHT, HEAVY = "c += a[i].born == b[i].born;", "c += a[i].id / (b[i].id | 1) == 3;"

REVEALS = """#include <pcf.h>
PCF_TO_BOTH unsigned f(PCF_ALICE unsigned a, PCF_BOB unsigned b) {
    unsigned turns = pcf_reveal(a / (b | 1));
    for (unsigned i = 0; i < turns; i++) a = a / (b | 1) ^ b;
    return a;
}"""


def program(body, outputs=""):
    return f"""#include <pcf.h>
#include <stdint.h>
#include <string.h>
typedef struct {{ uint32_t id; char name[4]; uint16_t born; }} row;
PCF_TO_BOTH uint32_t f(PCF_PUBLIC int n, PCF_ALICE const row a[n], PCF_BOB const row b[n]
                       {outputs}) {{
    uint32_t c = 0;
    {body}
    return c;
}}"""


class Estimates(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))

    def call(self, command):
        tool, *flags = command.split()
        done = subprocess.run(
            [BIN / tool, *flags], cwd=self.folder, capture_output=True, text=True, timeout=120
        )
        self.assertEqual(done.returncode, 0, done.stderr)
        self.told = done.stderr
        return done.stdout

    def compile(self, source):
        (self.folder / "p.c").write_text(source)
        self.call("pcfcc p.c")

    def count(self, flags=""):
        return json.loads(self.call(f"pcfrun p.pcf --count {flags}"))

    def report(self, flags, words):
        self.call(f"pcftool report p.pcf {flags} -o r.json -o r.txt -o r.html")
        for name in "r.txt", "r.html":
            self.assertIn(words, (self.folder / name).read_text())
        return json.loads((self.folder / "r.json").read_text())

    def compare(self, body, n, extrapolates=True, flags="", within=0.02, outputs=""):
        """Returns both counts."""
        self.compile(program(body, outputs))
        exact, soon = (self.count(f"--set n={n} {flags} {more}") for more in ("", SOON))
        self.assertNotIn("extrapolated", exact)
        self.assertEqual(soon.get("extrapolated", False), extrapolates, body)
        self.assertEqual("extrapolated" in self.told, extrapolates)
        if not extrapolates:
            self.assertEqual(soon | {"seconds": 0}, exact | {"seconds": 0})
        ands, trips = exact["and_gates"], exact["round_trips"]
        self.assertAlmostEqual(soon["and_gates"], ands, delta=within * ands + 100, msg=body)
        self.assertAlmostEqual(soon["round_trips"], trips, delta=0.05 * trips + 15, msg=body)
        kinds, alike = soon["bytes_by_kind"], exact["bytes_by_kind"]
        error = sum(abs(kinds[kind] - alike[kind]) for kind in alike)
        self.assertLessEqual(error, max(within, 0.05) * sum(alike.values()), (body, kinds, alike))
        return exact, soon

    def test_counts_up_to_a_reveal(self):
        self.compile(REVEALS)
        start = self.count()
        self.assertIn("stop at the first pcf_reveal", self.told)
        self.assertEqual(start["counted"], "to-reveal")
        self.call("pcfrun p.pcf --local --set a=0 --set b=1 --stats s.json")
        real = json.loads((self.folder / "s.json").read_text())
        self.assertEqual(start["and_gates"], real["and_gates"])
        self.assertEqual(self.count("--set a=1")["counted"], "to-reveal")
        for flags in "--backend gmw", "--security malicious", "--link 100mbit,20ms", "--threads 2":
            self.assertGreater(self.count(flags)["bytes_by_kind"]["gates"], 0, flags)
        report = self.report("", "stop at the first pcf_reveal")
        self.assertEqual((report["counted"], report["and_gates"]), ("to-reveal", real["and_gates"]))
        self.assertEqual(sum(line["and_gates"] for line in report["lines"]), real["and_gates"])

    def test_counts_everything_on_samples(self):
        self.compile(REVEALS)
        samples = "--set a=15 --set b=3"
        self.call(f"pcfrun p.pcf --local {samples} --stats s.json")
        real = json.loads((self.folder / "s.json").read_text())
        self.assertGreater(real["and_gates"], 4 * self.count()["and_gates"])
        for found in self.count(samples), self.report(samples, "for the sample inputs"):
            self.assertEqual(
                (found["counted"], found["and_gates"]), ("on-samples", real["and_gates"])
            )
        self.assertEqual(self.count(samples)["bytes_by_kind"], real["bytes_by_kind"])

    def test_takes_no_time_for_each_iteration(self):
        small, _ = self.compare(PAIRS, 200)
        # Counting each of these would take most of an hour.
        large = self.count("--set n=30000 --max-exact-steps 1000000")
        self.assertAlmostEqual(large["and_gates"] / small["and_gates"] / 150**2, 1, delta=0.02)
        report = self.report(f"--set n=2000 {SOON}", "are extrapolated")
        self.assertIs(report["extrapolated"], True)
        self.assertAlmostEqual(report["and_gates"] / small["and_gates"] / 100, 1, delta=0.02)
        self.assertEqual(sum(line["and_gates"] for line in report["lines"]), report["and_gates"])

    def test_inputs_are_paid_for_once(self):
        for flags in "", "--gates-only":
            exact, soon = self.compare(f"{ALL} {LIGHT}", 30000, flags=flags)
            for name in "alice_input_bits", "bob_input_bits":
                self.assertAlmostEqual(soon[name] / exact[name], 1, delta=0.03)
        exact, _ = self.compare(f"{ALL} {LIGHT}", 160000)
        self.assertGreater(exact["round_trips"], 50)

    def test_loops_that_change_course(self):
        inner = "c += a[i].born == b[j].born;"
        for body, n in [
            (f"{ALL} for (int j = 0; j < i; j++) c += {ALIKE};", 400),
            (f"{ALL} for (int j = 0; j < (i == 400 ? n : 9); j++) {inner}", 3000),
            (f"{ALL} if (i < n - 900) {LIGHT} else {HEAVY}", 20000),
            (f"{ALL} if ((uint16_t)i > 900) {LIGHT} else {HEAVY}", 70000),
        ]:
            self.compare(body, n)
        # Choosing a public number costs more or less by its bits.
        self.compare(f"{ALL} {{ if (a[i].born == b[i].born) break; c = i; }}", 20000, within=0.15)

    def test_public_data_steers(self):
        table = "static const char dear[20000] = {[15000 ... 15999] = 1};"
        self.compare(f"{table} {ALL} if (dear[i]) {HEAVY} else {LIGHT}", 20000)
        self.compare(f"{ALL} if (i % 5000 == 4999) {HEAVY} else {LIGHT}", 9000, False)

    def test_sums_get_their_whole_range(self):
        # The second loop ends where the range of the sum does.
        after = (
            "for (uint32_t k = 0; k < 2 * n && k < sum[0]; k++) c ^= a[0].id / (b[0].id | 1) + c;"
        )
        add = "sum[0] += a[i].born == b[i].born;"
        self.compare(f"uint32_t sum[1] = {{0}}; {ALL} {add} {after}", 9000)
        self.compare(f"static uint32_t sum[2]; sum[a[0].id & 1] = 0; {ALL} {add} {after}", 9000)

    def test_products_and_tables(self):
        for body, n in [
            (f"{ALL_PAIRS} c += a[i].id * b[j].id > 77777;", 300),
            (f"{ALL_PAIRS} c += (a[i].id ^ b[j].id) * (a[i].id + b[j].id | 1);", 400),
            (f"{ALL_PAIRS} c += a[(a[i].born ^ b[j].born) & 63].born;", 250),
        ]:
            exact, _ = self.compare(body, n)
            self.assertGreater(
                exact["bytes_by_kind"]["products"] + exact["bytes_by_kind"]["tables"], 10**6
            )

    def test_stores_that_move(self):
        same = "a[i].born == b[j].born"
        rows = ", PCF_TO_BOTH uint32_t out[n]"
        cells = ", PCF_TO_BOTH uint32_t out[n][n]"
        for body, outputs in [
            (f"{ALL} {{ out[i] = 0; {EACH} out[i] += {same}; }}", rows),
            (f"{ALL_PAIRS} out[j] += {same};", rows),
            (f"{ALL_PAIRS} if ({same}) out[n - 1 - i] = 1;", rows),
            (f"{ALL_PAIRS} out[i][j] = {same};", cells),
            (f"{ALL_PAIRS} out[j][i] = a[i].id + b[j].id;", cells),
            # What has been stored costs as much when it is used.
            (f"uint32_t t[n][n]; {ALL_PAIRS} t[i][j] = {same}; {ALL_PAIRS} c += t[j][i];", ""),
        ]:
            self.compare(body, 250, outputs=outputs)
        large = self.count(f"--set n=10000 {SOON}")
        self.assertAlmostEqual(large["and_gates"] / 16e8, 1, delta=0.02)

    def test_large_outputs_are_sampled(self):
        body = f"{ALL_PAIRS} out[i][j] = a[i].born == b[j].born;"
        self.compile(program(body, ", PCF_TO_BOB _Bool out[n][n]"))
        costs = self.count(f"--set n=10000 {SOON}")
        self.assertEqual((costs["and_gates"], costs["bob_output_bits"]), (15 * 10**8, 10**8))

    def test_what_a_store_leaves_alone_still_steers(self):
        marks = "static struct { uint16_t x, dear, y; } t[9000]; t[7000].dear = t[7001].dear = 1;"
        store = "t[i].x = a[i].born & b[i].born; t[i].y = a[i].born | b[i].born;"
        heavy = f"for (int k = 0; k < 50; k++) {HEAVY.replace('[i]', '[k]')}"
        self.compare(f"{marks} {ALL} {{ {store} if (t[i].dear) {heavy} }} c ^= t[n - 1].x;", 9000)

    @unittest.skipIf(IS_SANITIZED, "it is slow")
    def test_the_rounds_of_a_wide_loop(self):
        self.compare(PAIRS, 500, flags="--backend gmw")

    def test_malicious_security_and_workers(self):
        self.compare(PAIRS, 200, flags="--security malicious")
        divided = f"\n#pragma omp parallel for\n{ALL} {EACH} out[i] += {ALIKE};"
        exact, soon = self.compare(
            divided, 200, flags="--threads 3", outputs=", PCF_TO_BOTH uint32_t out[n]"
        )
        for own, alike in zip(soon["workers"], exact["workers"], strict=True):
            self.assertAlmostEqual(own["and_gates"] / alike["and_gates"], 1, delta=0.02)

    def test_the_rounds_of_a_deep_loop(self):
        chain = f"{ALL} c = (c ^ a[i].born) < b[i].born;"
        exact, _ = self.compare(chain, 150000, flags="--backend gmw")
        self.assertGreater(exact["round_trips"], 30000)

    def test_stores_at_a_secret_index(self):
        index = "(a[i].born ^ b[j].born) & 15"
        for update in "++", " = a[i].id":
            body = f"{ALL_PAIRS} out[{index}]{update};"
            self.compare(body, 200, outputs=", PCF_TO_BOTH uint32_t out[16]")

    def test_what_cannot_be_multiplied_is_counted(self):
        self.compare(
            f"static row t[3000]; {ALL} t[i] = a[i]; c = t[n / 2].id < b[0].id;", 3000, False
        )

    def test_runs_never_extrapolate(self):
        self.compile(program(f"int i = 0; for (int k = 0; k < 9000; k++) {LIGHT}"))
        row = json.dumps([{"id": 1, "name": "", "born": 2}], separators=(",", ":"))
        exact = self.count("--set n=1")["and_gates"]
        for mode in "--sim", "--local", "--local --link 1mbit,1ms":
            flags = f"--set a={row} --set b={row} {SOON} --stats s.json"
            self.assertEqual(
                json.loads(self.call(f"pcfrun p.pcf {mode} {flags}")), {"return": 9000}
            )
            costs = json.loads((self.folder / "s.json").read_text())
            self.assertNotIn("extrapolated", costs)
            self.assertTrue("link" in mode or costs["and_gates"] == exact)


if __name__ == "__main__":
    unittest.main()
