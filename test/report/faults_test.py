"""Which lines may fault on a secret, and who can learn of it."""

import json
import unittest

from commands import HERE, PROGRAMS, ReportCase

LOOKUP = "out[0] = a[b & 7];"
REVEAL = "out[1] = pcf_reveal(n);"


class FaultLines(ReportCase):
    def test_just_the_lines_that_may_fault_are_listed(self):
        lines = (PROGRAMS / "faults.c").read_text().splitlines()
        marked = [f"faults.c:{n}" for n, line in enumerate(lines, 1) if line.endswith("// faults")]
        for level in ("-O0", "-O1", "-O2"):
            with self.subTest(level):
                self.call("pcfcc", PROGRAMS / "faults.c", level, "-o", "p.pcf")
                info = self.call("pcftool", "info", "p.pcf").stdout
                section = info.split("on a secret, whose fault Bob can learn of:\n")[1]
                listed = [
                    line.split(": ")[0].strip() for line in section.split("\n\n")[0].split("\n")
                ]
                self.assertEqual(listed, marked)

    def report_on(self, body, recipient="PCF_TO_ALICE"):
        source = f"""#include <pcf.h>
            int abs(int); static int opened(int x) {{ return x ? opened(x - 1) : pcf_reveal(x); }}
            void f(PCF_PUBLIC int n, PCF_ALICE int a[4], PCF_BOB int b, {recipient} int out[2]) {{
                {body}
            }}"""
        return self.report(self.write("f.c", source), "--set=n=2")

    def test_those_who_get_an_output_learn_of_a_fault(self):
        for recipient, learner in (
            ("PCF_TO_ALICE", "Alice"),
            ("PCF_TO_BOB", "Bob"),
            ("PCF_TO_BOTH", "both"),
        ):
            report = self.report_on(LOOKUP, recipient)
            self.assertEqual(report["faults"], [{"file": "f.c", "line": 4}])
            self.assertEqual(report["faults_learned_by"], learner)
            for form in ("text", "html"):
                shown = self.call(
                    "pcftool", "report", "p.pcf", "--set=n=2", "--format", form
                ).stdout
                self.assertIn(f"whose fault {learner} can learn of:", shown)
                self.assertIn("f.c:4: out[0] = a[b", shown)

    def test_both_learn_of_a_fault_that_a_reveal_can_follow(self):
        for body, learner in (
            (LOOKUP + REVEAL, "both"),
            (LOOKUP + "out[1] = opened(n);", "both"),
            (f"for (int i = 0; i < n; i++) {{ {REVEAL} {LOOKUP} }}", "both"),
            (REVEAL + LOOKUP, "Alice"),
        ):
            with self.subTest(body):
                self.assertEqual(self.report_on(body)["faults_learned_by"], learner)

    def test_a_safe_program_has_no_fault_to_learn_of(self):
        report = self.report_on("out[0] = a[b & 3] + (n ? opened : abs)(0);")
        self.assertEqual((report["faults"], report["faults_learned_by"]), ([], "nobody"))
        self.assertIn("may fault on a secret: none", self.call("pcftool", "info", "p.pcf").stdout)

    def test_a_merge_of_secret_runs_may_fault(self):
        source = """#include <pcf.h>
            #include <pcf/oblivious.h>
            static bool less(const void *a, const void *b) { return *(char *)a < *(char *)b; }
            void f(PCF_ALICE PCF_TO_BOB char items[4]) {
                pcf_merge(items, 2, 2, 1, less);
            }"""
        self.assertIn({"file": "f.c", "line": 5}, self.report(self.write("f.c", source))["faults"])

    def test_text_with_no_flags_claims_no_safety(self):
        for flag, places in (("", [{"file": "", "line": 0}]), ("cannot_fault", [])):
            text = f"""parameter "a" u8 from alice
                function @main(%a:64)
                    %x:8 = load %a {flag}
                    return"""
            self.call("pcftool", "as", self.write("p.pcfasm", text), "-o", "p.pcf")
            report = json.loads(self.call("pcftool", "report", "p.pcf", "--format=json").stdout)
            self.assertEqual((report["faults"], report["faults_learned_by"]), (places, "nobody"))

    def test_a_file_of_format_1_claims_no_safety(self):
        info = self.call("pcftool", "info", HERE.parent / "stored/version1/bound_gcd.pcf").stdout
        self.assertRegex(info, r"can learn of:\n(  .*\n)*  .*\.c:\d+: .*%")


if __name__ == "__main__":
    unittest.main()
