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
SAME = "a[i].born == b[j].born"
ROWS = ", PCF_TO_BOTH uint32_t out[n]"
CELLS = ", PCF_TO_BOTH uint8_t out[n][n]"
DIVIDED = "\n#pragma omp parallel for\n"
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


def program(body, outputs="", helpers=""):
    return f"""#include <pcf.h>
#include <pcf/join.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
typedef struct {{ uint32_t id; char name[4]; uint16_t born; }} row;
{helpers}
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

    def compare(self, body, n, extrapolates=True, flags="", within=0.02, **parts):
        """Returns both counts."""
        self.compile(program(body, **parts))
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

    def skips(self, body, n=200, most=4 * 10**7, flags="", **options):
        """It is close for `n` rows, and for 4,000 it runs too few steps to have run each row."""
        counts = self.compare(body, n, flags=flags, **options)
        if not IS_SANITIZED:
            self.assertLess(self.count(f"--set n=4000 {flags} {SOON}")["steps_run"], most, body)
        return counts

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
        self.compare(
            f"{ALL} if (i % 5000 == 4999) {HEAVY} else {LIGHT}", 9000, flags="--gates-only"
        )
        self.compare(f"{ALL} if (i % 50 == 49) {HEAVY} else {LIGHT}", 9000, False)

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

    def test_copies_to_places_that_move(self):
        cell = "struct cell { _Bool same; char one; uint8_t own; }"
        for body, outputs in [
            (f"{ALL_PAIRS} if ({SAME}) out[i] = b[j];", "row out[n]"),
            (f"{ALL_PAIRS} if ({SAME}) memcpy(out[i], b[j].name, 4);", "char out[n][4]"),
            (f"{ALL} {{ memset(out[i], 1, 32); {EACH} out[i][0] += {SAME}; }}", "int out[n][8]"),
            (
                f"{ALL_PAIRS} {{ struct cell t = {{{SAME}, 1, a[i].id}}; out[i][j] = t; }}",
                f"{cell} out[n][n]",
            ),
        ]:
            self.skips(body, outputs=f", PCF_TO_BOTH {outputs}")
        for k in 0, 7:
            body = f"{ALL} {{ memset(out[i], 1, 32); out[i][{k}] = a[i].id < b[i].id; }}"
            exact, soon = self.compare(body, 5000, outputs=", PCF_TO_BOB int out[n][8]")
            self.assertEqual(soon["bob_output_bits"], exact["bob_output_bits"])
        self.skips(f"row t[n]; {ALL} t[i] = a[i]; {ALL_PAIRS} c += t[i].born == b[j].born;")

    def test_loops_that_allocate(self):
        use = "t[0] = a[i].born, t[1] = b[j].born; c += t[a[i].id & 1] > b[j].id;"
        self.skips(f"{ALL_PAIRS} {{ int *t = malloc(8); {use} free(t); }}")
        self.skips(f"{ALL_PAIRS} {{ int *t = realloc(calloc(1, 4), 8); {use} free(t); }}")
        self.skips(f"{ALL} {{ int t[n]; {EACH} t[j] = {SAME}; {EACH} c += t[j]; }}")

    def test_objects_that_outlast_their_iterations_are_all_made(self):
        node = "struct node { struct node *next; int x; }"
        make = "struct node *p = malloc(sizeof *p); p->x = a[i].id;"
        walk = "for (struct node *p = t[0]; p; p = p->next) c += p->x == b[0].id;"
        for body in [
            f"{ALL} {{ {make} p->next = t[0]; t[0] = p; }} {walk}",
            f"{ALL} {{ {make} t[i] = p; }} {ALL} c += t[i]->x == b[0].id;",
        ]:
            self.compare(f"static {node} *t[3000]; {body}", 3000, False)

    def test_loops_that_sort_shuffle_and_join(self):
        helpers = """
            static int order(const void *x, const void *y) { return *(int *)x - *(int *)y; }
            static void add(const void *x, const void *y, void *c) { *(uint32_t *)c += 1; }"""
        fill = f"{EACH} t[j] = a[i].born ^ b[j].born;"
        three = "int t[3] = {a[i].born ^ b[j].born, a[i].id, 9};"
        for body, n in [
            (f"{ALL_PAIRS} {{ {three} qsort(t, 3, 4, order);", 100),
            (f"int t[n]; {ALL} {{ {fill} qsort(t, n, 4, order);", 100),
            (f"int t[n]; {ALL} {{ {fill} pcf_shuffle(t, n, 4);", 200),
        ]:
            self.skips(body + "c ^= t[1] > 7; }", n, helpers=helpers)
        join = "pcf_join(a, n, sizeof *a, b, n, sizeof *b, 4, add, &c);"
        self.compare(join, 10000, helpers=helpers)
        self.skips(f"{ALL} {join}", 200, helpers=helpers)
        # One iteration with this network has more operands than the log holds.
        sort = f"int t[150]; {fill.replace('< n', '< 150')} qsort(t, 150, 4, order);"
        loop = f"for (int i = 0; i < n - 149; i++) {{ {sort} c ^= t[1] > 7; }}"
        self.compile(program(loop, helpers=helpers))
        one, many = (self.count(f"--set n={n} --gates-only {SOON}") for n in (150, 10149))
        self.assertAlmostEqual(many["and_gates"] / one["and_gates"] / 10000, 1, delta=0.02)
        self.assertLess(many["steps_run"], 10**8)

    def test_public_numbers_in_memory(self):
        after = "for (int k = 0; k < t[0] / n; k++) " + HEAVY.replace("[i]", "[0]")
        self.skips(f"static int t[1]; {ALL_PAIRS} {{ t[0]++; c += {SAME}; }} {after}")
        backward = f"int t[n]; {ALL} t[n - 1 - i] = i; {ALL} if (t[i] == n - 1 - i) {EACH}"
        self.skips(f"{backward} c += a[t[i]].born == b[t[j]].born;")
        for kind, item, use in ("row", "a + i", "t[i]->id"), ("char", "a[i].name", "strlen(t[i])"):
            pointers = f"const {kind} *t[n]; {ALL} t[i] = {item};"
            self.compare(f"{pointers} {ALL} c += {use} == b[i].id; {ALL} {LIGHT}", 9000)
        # These do not change evenly, and a wrong last one would change the loop after them.
        for step in "t[0] += i;", "t[i + 1] = t[i] + i, t[0] = t[i + 1];":
            self.compare(f"static int t[9000]; {ALL} {{ {step} {LIGHT} }} {after}", 8000)

    def test_matching_as_users_write_it(self):
        helpers = """static int score(const row *p, const row *q) {
            return 5 * !strcmp(p->name, q->name) + 3 * (abs(p->born - q->born) < 2); }"""
        better = "int s = score(a + i, b + j); if (s > out[i].top) out[i].top = s, out[i].at = j;"
        body = f"{ALL} {{ out[i].row = i; {EACH} {{ if (a[i].id < b[j].id) continue; {better} }} }}"
        results = ", PCF_TO_BOTH struct result { int row, at, top; } out[n]"
        self.skips(body, outputs=results, helpers=helpers, within=0.15)
        # Bob's work on his names takes round trips, though the loop around is not skipped.
        body = f"{ALL} if (i % 3) {EACH} c += !strcmp(a[i].name, b[j].name);"
        self.compare(body, 400)
        last = f"const row *p = 0; {EACH} if ({SAME}) p = b + j;"
        self.skips(f"{ALL} {{ {last} if (p) out[i] = p->id; }}", 250, outputs=ROWS, within=0.15)
        for body, outputs in [
            (f"if ({SAME} && c < 4) out[c++] = b[j];", "row out[4]"),
            (f"if ({SAME}) out[a[i].id & 1][b[j].id & 3]++;", "int out[2][4]"),
        ]:
            self.skips(f"{ALL_PAIRS} {body}", outputs=f", PCF_TO_BOTH {outputs}")

    @unittest.skipIf(IS_SANITIZED, "it is slow")
    def test_loops_within_that_grow_or_shrink(self):
        for body in [
            f"{ALL} for (int j = i + 1; j < n; j++) if ({SAME}) c++;",
            f"{ALL_PAIRS} if (i != j) c += {SAME};",
            "for (long k = 0; k < 1L * n * n; k++) c += a[k / n].born == b[k % n].born;",
        ]:
            self.skips(body, 1100)

    def test_hosted_functions(self):
        helpers = "PCF_AT_ALICE static int tidy(int x) { return x / 7; }"
        self.skips(f"{ALL_PAIRS} c += tidy(a[i].id) == b[j].id;", helpers=helpers)
        cells = f"c = tidy(a[0].id); {ALL_PAIRS} out[i][j] = {SAME};"
        self.skips(cells, outputs=CELLS, helpers=helpers)
        helpers = "PCF_AT_ALICE static int last(int n, const int t[n]) { return t[n - 1]; }"
        own = f"int t[n]; {ALL} t[i] = a[i].id + 1; c = last(n, t) > b[0].id;"
        self.compare(own, 9000, helpers=helpers)

    def test_workers_within_a_loop_and_what_they_store(self):
        twice = f"{DIVIDED} {ALL_PAIRS} t[i][j] = {SAME}; {DIVIDED} {ALL_PAIRS} out[i] += t[i][j];"
        for body, outputs, most in [
            (
                f"{ALL} {{ {DIVIDED} for (int j = 0; j < 30; j++) out[j] += {SAME}; }}",
                ROWS,
                5 * 10**6,
            ),
            (f"{DIVIDED} {ALL_PAIRS} out[i][j] = {SAME};", CELLS, 10**7),
            (f"uint8_t (*t)[n] = malloc(n * n); {twice}", ROWS, 10**7),
        ]:
            exact, soon = self.skips(body, 300, most, "--threads 3", outputs=outputs)
            for own, alike in zip(soon["workers"], exact["workers"], strict=True):
                for name in "and_gates", "alice_input_bits":
                    self.assertAlmostEqual(own[name] / alike[name], 1, delta=0.05, msg=body)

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
