"""The compiler's shares, with no workers: the bytecode is changed to run each one in turn, through
the function and the context that a worker would get."""

import json
import re
import unittest

from commands_test import HERE as TOOLS
from marked import MarkedTest, without_pragmas

CASES = sorted((TOOLS.parent / "validation/cases/language").glob("parallel_*.c"))
FORK = re.compile(r"(%\d+):64 = fork ([^,]+), (%\d+)(.*?)(%\d+):64 = gather (%\d+), \S+", re.DOTALL)


def with_shares(code, count):
    """No `fork` is left, so --sim checks no dependences."""

    def run_shares(found):
        shares, function, context, between, done, share = found.groups()
        return (
            f"{shares}:64 = or {count}, 0{between}"
            f"call_pointer {function}({context}, {share}, {shares})\n    {done}:64 = or 1, 0"
        )

    code = re.sub(r"= workers$", f"= or {count}, 0", code, flags=re.MULTILINE)
    return FORK.sub(run_shares, code)


class SharesTest(MarkedTest):
    def divide(self, count):
        code = self.succeed("pcftool dis p.pcf")
        self.assertIn("= fork", code)
        self.succeed("pcftool as - -o divided.pcf", with_shares(code, count))

    def vectors(self, case):
        """Leaves the inputs of each in a file, and gives its outputs."""
        for line in re.findall(r"^//> (.*)", case.read_text(), re.MULTILINE):
            vector = json.loads(line)
            self.write("in.json", json.dumps(vector["public"] | vector["alice"] | vector["bob"]))
            yield vector["to_both"]

    def test_results_do_not_depend_on_the_number_of_shares(self):
        self.assertEqual(len(CASES), 4)
        for case in CASES:
            for level, count in ("-O0", 2), ("-O2", 4):
                self.assertFalse(self.finish(self.start(f"pcfcc {case} {level} -o p.pcf"), 0)[1])
                self.divide(count)
                for expected in self.vectors(case):
                    with self.subTest(case=case.name, count=count):
                        got = self.outputs("pcfrun divided.pcf --sim --input in.json")
                        self.assertEqual(got, expected)

    def test_one_worker_has_about_the_gates_of_the_plain_loop(self):
        for case in CASES:
            counts = []
            for text in case.read_text(), without_pragmas(case.read_text()):
                self.write("p.c", text)
                self.succeed("pcfcc p.c")
                counts.append(self.outputs("pcfrun p.pcf --count --gates-only --set n=9"))
            with self.subTest(case=case.name):
                self.assertLessEqual(counts[0]["and_gates"], 1.01 * counts[1]["and_gates"])

    def test_shares_are_contiguous_and_nearly_equal(self):
        # With no worker to give it up, a share sees the total of the earlier ones.
        self.compile("""int seen = 0, *total = &seen;
            #pragma omp parallel for reduction(+:seen) collapse(2)
            for (int i = 2; i > 0; i--)
                for (int j = 0; j < 8; j += 2) out[8 - 4 * i + j / 2] = *total, seen++;""")
        for count, expected in (3, [0, 1, 2, 3, 3, 3, 6, 6]), (11, list(range(8))):
            self.divide(count)
            (self.folder / "divided.pcf").replace(self.folder / "p.pcf")
            self.assertEqual(self.simulate(), expected)
            self.succeed("pcfcc p.c")

    def test_a_bound_counts_the_iterations_of_all_shares(self):
        self.compile("""#pragma omp parallel for
            for (int i = 0; i < a[5] - 1; i++) { pcf_bound(7); out[i] = 1; }""")
        self.divide(4)
        (self.folder / "divided.pcf").replace(self.folder / "p.pcf")
        self.assertRegex(self.failure(), r"p\.c:2:.*pcf_bound")


if __name__ == "__main__":
    unittest.main()
