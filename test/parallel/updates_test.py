"""A marked loop gives the plain loop's results on any number of workers, however it uses its
reductions. Each table is one program, with a loop for each row."""

import json
import re
import unittest

from marked import INPUTS, MarkedTest

HELPERS = """#include <assert.h>
#include <stdbool.h>
#define MIN(x, y) ((x) < (y) ? (x) : (y))
#define MAX(x, y) ((x) > (y) ? (x) : (y))
int total, notes[8], *where;
void add(int *to, int x) { *to += x; }
void add_twice(int *to, int x) { add(to, x); add(to, x); }
void lower(int *to, int x) { if (*to > x) *to = x; }
void deep(int *to, int n) { if (n) deep(to, n - 1); else *to *= 2; }
int least(int x, int y) { return x < y ? x : y; }
int noted(int i) { return notes[i] = i; }
int ones(int x) { int n = 0; for (int k = 0; k < 4; k++) n += x >> k & 1; return n; }
int peek(void) { return total; }
void (*volatile chosen)(int *, int) = add;"""

# An operator, the declaration of `s`, and a body, in which x is a[i] and y is b[i].
UPDATES = [
    ("+", "int s = 3", "s = s + x; s = y + s; s++; --s; s -= y; s = s - x + 2 * y;"),
    ("+", "int s = 3", "if (x > y) s += x; else if (y > 7) continue; else s--;"),
    ("+", "int s = 3", "s = x > y ? s + x : s; s = s + noted(i);"),
    ("+", "int s = 3", "switch (x & 3) { case 1: s++; case 2: s += y; }"),
    ("+", "int s = 3", "int t = s; for (int k = 0; k < i; k++) t += b[k]; s = t;"),
    ("+", "int s = 3", "int *p = &s; *p += x; add_twice(&s, y);"),
    ("+", "signed char s = 120", "s += 50 * x;"),
    ("+", "bool s = 0", "s += x == 9;"),
    ("-", "unsigned s = 3", "s -= x;"),
    ("*", "short s = 3", "s = x * s * y;"),
    ("^", "bool s = 0", "s ^= x > y; if (y > 2) s = !s;"),
    ("&", "long s = -2", "s &= ~(1L << x);"),
    ("|", "bool s = 0", "if (x == 9) s = true;"),
    ("min", "int s = 99", "if (a[i] + b[i] < s) s = a[i] + b[i];"),
    ("min", "int s = 99", "s = s <= x - y ? s : x - y;"),
    ("min", "int s = 99", "s = least(least(s, x), y); lower(&s, x - y);"),
    ("min", "int s = 99", "if (y > 2 && x < s) s = x; if (y < s && x > 4) s = y;"),
    ("min", "int s = 99", "if (x < s && b[7 - i] > 2) s = x;"),
    ("min", "int s = 99", "if (x - y >= s) continue; s = x - y;"),
    ("min", "long s = 99", "s = MIN(MIN(s, abs(a[i] - b[i])), ones(b[i]));"),
    ("min", "unsigned char s = 99", "if ((x & 255) < s) s = x & 255;"),
    ("max", "int s = 0", "s = MAX(s, MAX(a[i], b[i]));"),
    ("max", "int s = 0", "bool up = x > s; if (up) s = x; if (!(s > 4)) s = 4;"),
    ("max", "unsigned s = 0", "if (y > s) s = y; assert(x);"),
    ("&&", "int s = 1", "s = s && a[i] != 9 && b[i];"),
    ("&&", "int s = 1", "if (x == 9) s = 0; s &= y > 0; s = y && s;"),
    ("&&", "int s = 5", "s = s && x;"),
    ("||", "int s = 0", "s = s || (a[i] > 8 && b[i] > 7) || ones(x) > 3;"),
    ("||", "int s = 5", "s = s || x == 7;"),
    ("||", "int s = 0", "if (x == 9) s = 1; s |= y == 3;"),
]
ARRAY_UPDATES = [
    ("+", "int s[4] = {1}", "s[a[i] & 3] = s[a[i] & 3] + y; add(s + i % 4, x);"),
    ("+", "int s[4] = {1}", "for (int *p = s; p < s + 4; p++) *p += x; s[x > y ? 0 : 1]++;"),
    ("max", "int s[4] = {1}", "if (b[i] > s[a[i] & 3]) s[a[i] & 3] = b[i];"),
    ("||", "int s[4] = {0}", "s[x & 3] = 1;"),
]
MISUSES = [
    ("+", "int s = 3", "s *= x;"),
    ("+", "int s = 3", "s = x;"),
    ("+", "int s = 3", "s = x - s;"),
    ("+", "int s = 3", "s += s + x;"),
    ("+", "int s = 3", "s = 2 * s + x;"),
    ("+", "int s = 3", "s = (s + x) % 7;"),
    ("+", "int s = 3", "s = (signed char)(s + 50 * x);"),
    ("+", "int s = 3", "s += x * 0.5;"),
    ("+", "int s = 3", "if (s < 9) s += x;"),
    ("+", "int s = 3", "s += x; if (x == 9) s = 0;"),
    ("+", "int s = 3", "s += x; assert(s > 3);"),
    ("+", "int s = 3", "if (s > 99) assert(x); s += x;"),
    ("&&", "int s = 1", "if (!s) assert(y); s = s && x;"),
    ("min", "int s = 99", "if (x > s) assert(y); else s = x;"),
    ("+", "int s = 3", "s += b[s & 7];"),
    ("+", "int s = 3", "add(&notes[i], s); s += x;"),
    ("+", "int s = 3", "where = &s; *where *= x;"),
    ("+", "int s = 3", "deep(&s, i);"),
    ("+", "int s = 3", "chosen(&s, x);"),
    ("+", "int s = 3", "int t = s; s += x; s = t + s;"),
    ("+", "int s = 3", "((char *)&s)[1] += 99 * x;"),
    ("+", "int s = 3, t = 0", "if (i % 2) s += t; else t = s;"),
    ("+", "bool s = 1", "s += y - x;"),
    ("*", "int s = 3", "s += x;"),
    ("|", "int s = 6", "if (x == 9) s = 1;"),
    ("^", "bool s = 0", "s ^= x;"),
    ("min", "int s = 3", "if (x > s) s = x;"),
    ("min", "int s = 99", "if (x < s) s = y;"),
    ("min", "int s = 99", "if (x < s || y == 1) s = x;"),
    ("min", "int s = 99", "if (x - y < (unsigned)s) s = x - y;"),
    ("min", "unsigned char s = 99", "if (y - x < s) s = y - x;"),
    ("min", "int s = 99", "if (x < s) s = x, notes[0] = i;"),
    ("max", "int s = 0", "if (notes[0] + x > s) notes[0]--, s = notes[0] + x;"),
    ("&&", "int s = 1", "s = s || x;"),
    ("&&", "int s = 1", "s = s && noted(i) != 1;"),
    ("||", "int s = 0", "s |= x;"),
    ("||", "int s = 0", "s = x > y;"),
    ("+", "int s[4] = {1}", "s[i % 4] = s[(i + 1) % 4] + x;"),
    ("+", "int s[4] = {1}", "int t = s[x & 3]; s[y & 3]++; s[x & 3] = t + 1;"),
    ("+", "int s[4] = {1}", "s[x & 3]++; if (i == 5) memset(s, 0, 8);"),
    ("+:p[:4]", "int s[4] = {1}, *p = s", "*p += x; p += i % 3 == 1;"),
    ("+", "int s[4] = {1}", "*(int *)((char *)s + 1) += 99999999 * x;"),
]
# A clause in place of the operator, and then the warning.
REPEATED = [
    ("+:s", "int s = 3, *p = &s", "s += x; notes[i] = *p;", "by another name"),
    ("+:s", "int s = 3, *p = &s", "s += x; if (i == 4) *p = 0;", "by another name"),
    ("max:s", "int s[4] = {1}, *p = s", "s[1] = MAX(s[1], x); notes[i] = p[1];", "another name"),
    ("+:p[:2]", "int s[4] = {1}, *p = s", "p[1] += s[1] + x;", "by another name"),
    ("+:s[:2]", "int s[4] = {1}", "s[x == 9 ? 3 : 1] += y;", "only a part of an array"),
    ("+:p[:1]", "int s = 0, *p = malloc(4); if (x0) free(p)", "if (i > 8) ++*p;", "been freed"),
    ("&&:s", "int s = 1", "s = s && x != 1 && 9 / (x - 9);", "decides what it runs"),
    ("&&:s", "int s = 5", "if (i == 7) s = s && x;", "neither 0 nor 1"),
    ("||:s", "int s = x0", "if (x == 9) s = s || !y;", "neither 0 nor 1"),
]


def program(rows):
    """Row k has its pragma on line 1000 + k, and adds a digest of its results to out[k % 8]."""
    helpers, calls = [HELPERS], []
    for k, (operator, declaration, body, *_) in enumerate(rows):
        clause = operator if ":" in operator else f"{operator}:s"
        value = "s[0] + 3u * s[1] + 5u * s[2] + 7u * s[3]" if "s[4]" in declaration else "s"
        helpers.append(f"""unsigned row{k}(const int *a, const int *b, int x0) {{ {declaration};
#line {1000 + k}
_Pragma("omp parallel for reduction({clause})") for (int i = 0; i < 8; i++) {{ \
const int x = a[i], y = b[i]; {body} }}
return {value} + 11u * notes[0] + 13u * notes[7]; }}""")
        calls.append(f"out[{k % 8}] = 31u * out[{k % 8}] + row{k}(a, b, *a);")
    return "\n".join(calls), "\n".join(helpers)


class UpdatesTest(MarkedTest):
    def run_on_workers(self, body, helpers="", flags=""):
        """Returns what the compiler and the runs have said."""
        said = self.assert_as_serial(body, helpers, flags)
        expected, warned = self.simulate(), ""
        for workers in 2, 5:
            run = self.start(f"pcfrun p.pcf --sim --threads {workers} {INPUTS}")
            printed, warning = self.finish(run, 0)
            self.assertEqual(json.loads(printed)["out"], expected)
            warned += warning
        return said, warned

    def test_updates_are_divided(self):
        for level in "-O0", "-O2":
            said = self.run_on_workers(*program(UPDATES + ARRAY_UPDATES), f"{level} -w")
            self.assertEqual(said, ("", ""))

    def test_any_other_use_keeps_the_loop_in_order(self):
        said, _ = self.run_on_workers(*program(MISUSES), "-w")
        lines = re.findall(r"p.c:(\d+):\d+: remark: .* its use of '[sp]'.* may not be", said)
        self.assertEqual([row for k, row in enumerate(MISUSES) if str(1000 + k) not in lines], [])

    def test_a_function_that_uses_the_variable_keeps_the_loop_in_order(self):
        said, _ = self.run_on_workers(*program([("+:total", "int s = 0", "total += peek() + x;")]))
        self.assertIn("it may call a function that uses 'total' at p.c:113", said)

    def test_what_only_a_run_can_see_is_repeated(self):
        for row in REPEATED:
            with self.subTest(row=row):
                said, warned = self.run_on_workers(*program([row]))
                self.assertFalse(said)
                self.assertRegex(warned, f"p.c:1000: warning: .*{row[3]}")

    def test_a_counter_is_safe_from_the_body(self):
        self.compile("""#pragma omp parallel for
            for (int i = 0; i < 8; i++) out[i] += a[i], *(int *)(const int *)&i += i == 2;""")
        for workers in 1, 2:
            got = self.outputs(f"pcfrun p.pcf --sim --threads {workers} {INPUTS}")
            self.assertEqual(got["out"], [3, 1, 4, 1, 5, 9, 2, 6])

    def test_the_limit_and_the_step_are_worked_out_once(self):
        self.compile(
            """int i;
            #pragma omp parallel for
            for (i = 0; i < limit(); i += step) { out[i] = a[i]; if (i == 2) hurry(); }
            out[6] = calls, out[7] = i;""",
            """int calls, step = 1;
            int limit(void) { return calls++, 6; }
            void hurry(void) { step++; }""",
        )
        for workers in 1, 2, 3:
            got = self.outputs(f"pcfrun p.pcf --sim --threads {workers} {INPUTS}")
            self.assertEqual(got["out"], [3, 1, 4, 1, 5, 9, 1, 6])


if __name__ == "__main__":
    unittest.main()
