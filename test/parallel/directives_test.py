"""What is not divided, what is refused, and what messages and reports say of a marked loop."""

import re
import unittest

from commands_test import HERE as TOOLS
from manual import blocks
from marked import MarkedTest, without_pragmas

FOR = "#pragma omp parallel for"
EACH = "for (int i = 0; i < 8; i++)"
HELPERS = """int shown(int x) { return pcf_reveal(x); }
int (*volatile pointer)(int) = shown;
int count;
void bump(void) {
#pragma omp atomic
    count++;
}
int own;
#pragma omp threadprivate(own)
#pragma omp declare reduction(both : int : omp_out += omp_in)"""

# Clauses, a body, and the reason.
UNDIVIDED = [
    ("reduction(+:s)", "s += pcf_reveal(a[i]);", "it may call pcf_reveal at p.c:3"),
    ("", "s = 2 * s + shown(a[i]);", "it may call pcf_reveal at p.c:101"),
    ("reduction(+:out[:2])", "out[i % 2] += pointer(a[i]);", "it may call pcf_reveal at p.c:101"),
    ("reduction(+:x)", "x += i % 3 ? a[i] : 1e8f;", "it reduces the floating-point 'x'"),
    ("", "{\n#pragma omp critical\ns = 2 * s + a[i]; }", "it may reach '#pragma omp critical'"),
    ("", "bump();", "it may reach '#pragma omp atomic' at p.c:105"),
    ("ordered", "{\n#pragma omp ordered\ns = 2 * s + a[i]; }", "of its 'ordered' clause"),
    ("linear(s)", "out[s++] = a[i];", "of its 'linear' clause"),
    ("reduction(both:s)", "s += a[i];", "its reduction of 's' is one that the program declares"),
    ("", "out[i] = own += a[i];", "each thread would have a 'own'"),
    ("", "{ out[i] = a[i]; i++; }", "its body may change 'i'"),
    ("reduction(+:s)", "out[i] = s += a[i];", "its use of 's' at p.c:3 may not be an update"),
    ("reduction(max:s)", "{ bool up = a[i] > s; if (up) s = a[i], *out = i; }", "its use of 's'"),
]


class DirectivesTest(MarkedTest):
    def test_a_loop_that_needs_its_order_keeps_it(self):
        for clauses, body, reason in UNDIVIDED:
            with self.subTest(body=body):
                text = f"int s = 0; float x = 0;\n{FOR} {clauses}\n{EACH} {body}\n"
                said = self.assert_as_serial(f"{text}out[7] += s + count + x;", HELPERS)
                start = "p.c:2:1: remark: this loop is not divided among workers, because "
                self.assertIn(start + reason, said)
                self.assertNotIn("fork", self.succeed("pcftool dis p.pcf"))

    def test_other_directives_run_in_order(self):
        said = self.assert_as_serial(f"""int s = 0;
#pragma omp parallel
{{
#pragma omp for reduction(+:s) nowait
    {EACH} s += a[i];
#pragma omp barrier
#pragma omp single
    out[0] = s;
}}
#pragma omp parallel sections
{{
    out[1] = s + 1;
#pragma omp section
    out[2] = b[0];
}}
#pragma omp simd
{EACH} out[i] += b[i];
#pragma omp task
out[3] = s++;
#ifdef _OPENMP
#error
#endif""")
        remarks = re.findall(r"p.c:(\d+):1: remark: '#pragma omp (.*)' is not divided", said)
        self.assertEqual(remarks, [("4", "for"), ("10", "parallel sections"), ("18", "task")])

    def test_bad_pragmas_are_errors(self):
        for text, message in (
            (f"{FOR}\nwhile (1);", "must be a for loop"),
            (f"{FOR} reduction(+:none)\n{EACH};", "undeclared identifier 'none'"),
            (f"{FOR}\n{EACH} break;", "'break' statement cannot be used in OpenMP for loop"),
            (f"{FOR} default(none)\n{EACH} out[i] = 1;", "explicitly specified data sharing"),
        ):
            self.assertIn(message, self.compile(text, status=1))

    def test_secrets_are_followed_into_the_loop(self):
        for text in (
            f"{FOR}\nfor (int i = 0; i < a[0]; i++) out[0] = 1;",
            f"int size = a[0];\n{FOR}\n{EACH} free(malloc(size));",
        ):
            plain = self.compile(without_pragmas(text), status=1)
            self.assertEqual(self.compile(text, status=1), plain)

    def test_a_call_stack_is_that_of_the_plain_loop(self):
        helpers = f"""int at(const int *a, int i) {{ return a[i]; }}
void fill(const int *a, int *out) {{
{FOR}
    {EACH} out[i] = at(a, i + 1);
}}"""
        for level in "-O0", "-O2":
            self.compile("fill(a, out);", without_pragmas(helpers), level)
            plain = self.failure()
            self.compile("fill(a, out);", helpers, level)
            self.assertEqual(self.failure(), plain)
            self.assertIn("in 'fill', called from 'f'", plain)

    def test_a_report_is_that_of_the_plain_loop(self):
        helpers = f"""int sum(const int *a, const int *b) {{
    int s = 0, h[2] = {{0}};
{FOR} reduction(+:s, h)
    {EACH} {{
        s += a[i] * b[i];
        h[a[i] < b[i]]++;
    }}
    return s + h[0];
}}"""
        reports = []
        for text in helpers, without_pragmas(helpers):
            self.compile("out[0] = sum(a, b); assert(out[0]);", f"#include <assert.h>\n{text}")
            reports.append(self.outputs("pcftool report p.pcf --gates-only --format json"))
        self.assertEqual(*reports)

    def test_the_manual_shows_what_is_said(self):
        page = TOOLS.parent.parent / "docs/workers.md"
        program = blocks(page, "c")[0]
        self.write("near.c", program)
        self.assertFalse(self.finish(self.start("pcfcc near.c"), 0)[1])
        run = "pcfrun near.pcf --sim --set n=3 --set a=[1,50,9] --set b=[2,5,9]"
        self.assertEqual(self.outputs(run), {"return": 2})
        self.write("near.c", program.replace(" reduction(+ : count)", ""))
        self.succeed("pcfcc near.c")
        self.assertIn(self.finish(self.start(run), 1)[1], blocks(page, "text"))

    def test_a_report_has_the_remark(self):
        self.compile(f"{FOR}\n{EACH} out[i] = pcf_reveal(a[i]);")
        (remark,) = self.outputs("pcftool report p.pcf --format json")["remarks"]
        self.assertEqual((remark["kind"], remark["line"]), ("not-divided", 1))
        self.assertIn("pcf_reveal", remark["finding"])


if __name__ == "__main__":
    unittest.main()
