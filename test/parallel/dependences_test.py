"""--sim stops at iterations that depend on each other."""

import unittest

from marked import MarkedTest

HELPERS = """int total;
void add(int x) { total += x; }
void put(int *to, int x) { *to = x; }
PCF_AT_ALICE void own(int *to, int at, int x) { to[at] = x; }
int ascending(const void *x, const void *y) { return *(const int *)x - *(const int *)y; }"""


def loop(body, clauses="", first=0):
    """The loop starts on line 3, and its body on line 4."""
    return f"""int t = 0, row[8] = {{0}}, *heap = calloc(8, 4); char text[16] = "a b c";
        #pragma omp parallel for {clauses}
        for (int i = {first}; i < 8; i++) {{
            {body}
        }}
        out[0] += t + row[1] + heap[1] + total + text[0];"""


# A body, the line that is blamed, and what is said.
DEPENDENT = [
    ("t += a[i];", 4, r"reads 't', where an earlier one wrote at p.c:4;.* reduction\(\+:t\)"),
    ("t = a[i];\nout[i] = t;", 4, r"writes 't', .* private\(t\)"),
    ("int x = i ? out[i - 1] : 0;\nout[i] = x + a[i];", 4, "reads 'out', .* wrote at p.c:5"),
    ("int x = out[(i + 1) % 8];\nout[i] = x;", 5, "writes 'out', .* read at p.c:4; write the new"),
    ("row[a[i] & 7]++;", 4, r"reads 'row', .* reduction\(\+:row\[0:LENGTH\]\)"),
    ("add(a[i]);", 102, "reads 'total', .* wrote at p.c:102"),
    ("put(heap + i / 2, i);", 103, "writes 'heap'"),
    ("own(row, i / 2, a[i]);", 104, "writes 'row'"),
    ("memcpy(row + i / 4, a + i, 4);", 4, "writes 'row'"),
    ("memset(text + i, 1, 2);", 4, "writes 'text'"),
    ('snprintf(text, 9, "%d", i);', 4, "writes 'text'"),
    ("pcf_random(&t, 4);", 4, "writes 't'"),
    ("qsort(row, 8, 4, ascending);", 4, "'row'"),
    ("if (i == 7) free(heap);\nelse out[i] = heap[i];", 4, "writes 'heap', .* read at p.c:5"),
    ("out[i] = rand();", 4, "the hidden state of rand, .* call rand before the loop"),
    ('out[i] = !strtok(i ? NULL : text, " ");', 4, "the hidden state of strtok"),
]
INDEPENDENT = [
    ("text[i] = a[i]; row[i] = b[7 - i]; row[i] += row[i];", ""),
    ("t += a[i]; row[a[i] & 7]++; heap[b[i] & 1]++;", "reduction(+:t, row, heap[0:2])"),
    ("t = a[i]; put(row, t); out[i] = *row; t = *row = 0;", "private(t) lastprivate(row)"),
    ("int x[2]; put(x, a[i]); int *p = malloc(4); *p = *x; out[i] = *p; free(p);", ""),
    ("own(row, i, a[i]);", ""),
    ("t += a[i];", "if(0)"),
    ("int old = t, x = a[i]; out[i] = x; if (x > old) t = x;", "reduction(max:t)"),
    ("if (i == 3) t = a[i];", ""),
    ("int s = 0;\n#pragma omp parallel for if(0)\nfor (int j = 0; j < 3; j++) out[i] += ++s;", ""),
]


class DependencesTest(MarkedTest):
    def test_dependent_iterations_are_named(self):
        for index, (body, line, message) in enumerate(DEPENDENT):
            with self.subTest(body=body):
                self.compile(loop(body), HELPERS, f"-O{2 * (index % 2)}")
                start = rf"\Ap.c:{line}:\d+: error: the iterations of the parallel loop at p.c:3 "
                self.assertRegex(self.failure(), f"{start}depend on each other: .*{message}")

    def test_independent_iterations_pass(self):
        for body, clauses in INDEPENDENT:
            with self.subTest(body=body):
                self.assertFalse(self.assert_as_serial(loop(body, clauses), HELPERS))

    def test_each_of_two_nested_loops_is_checked(self):
        inner = "#pragma omp parallel for\nfor (int j = 0; j < 2; j++)"
        self.compile(loop(f"\n{inner} row[i] = j;"), HELPERS)
        self.assertIn("loop at p.c:6 depend", self.failure())
        self.compile(loop(f"\n{inner} row[j] = i;"), HELPERS)
        self.assertIn("loop at p.c:3 depend", self.failure())

    def test_a_loop_at_one_host_is_checked(self):
        helper = """PCF_AT_ALICE int sum(const int *a) { int s = 0;
            #pragma omp parallel for
            for (int i = 0; i < 8; i++) s += a[i];
            return s; }"""
        self.compile("out[0] = sum(a);", helper)
        self.assertIn("reads 's'", self.failure())

    def test_far_bytes_of_a_large_array_are_remembered(self):
        body = """static char big[1 << 16];
            #pragma omp parallel for
            for (int i = 0; i <= %d; i++) big[i * 77 & 0xffff] = 1;
            out[0] = big[a[0]];"""
        self.compile(body % 0xFFFF)
        self.assertEqual(self.simulate()[0], 1)
        self.compile(body % 0x10000)
        self.assertIn("'f.big'", self.failure())


if __name__ == "__main__":
    unittest.main()
