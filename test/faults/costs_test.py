"""What checks and pointers cost, and the results of what C leaves open."""

import unittest

from running import ProgramTest

READ = "PCF_TO_BOTH uint8_t f(PCF_ALICE const uint8_t t[%d], PCF_BOB %s k) { %s }"
MEMORY = "--max-memory=24"
GROWING = (
    "PCF_TO_BOTH int f(PCF_PUBLIC int n, OWNER const int x[n], PCF_PUBLIC int k) {"
    "  int *p = %s, *q = p, s = 0; for (int i = 0; i < n; i++) { %s } return s + %s; }"
)
GROW = "p = realloc(p, (i + 1) * sizeof *p);"


class Costs(ProgramTest):
    def and_gates(self, text, **inputs):
        self.compile(text)
        return self.outputs("--count", "--gates-only", **inputs)["and_gates"]

    def opened_bits(self, text):
        self.compile(text)
        return self.outputs("--count", "--gates-only")["bob_output_bits"]

    def test_a_fault_that_is_ruled_out_is_not_checked(self):
        for count, kind, body in (
            (256, "uint8_t", "return t[k];"),
            (16, "int", "return t[k & 15];"),
            (10, "unsigned", "return t[k % 10];"),
            (10, "unsigned", "return t[k < 9 ? k : 9];"),
            (10, "unsigned", "return k < 10 ? t[k] : 0;"),
            (10, "int", "(void)t[k]; return t[0];"),
            (10, "uint8_t", "return t[0] / (k | 1);"),
            (10, "uint8_t", "return t[0] / (k + 1);"),
            (10, "unsigned", "return k ? t[0] / k : 0;"),
        ):
            with self.subTest(body):
                self.assertEqual(self.opened_bits(READ % (count, kind, body)), 8)
        self.assertEqual(
            self.and_gates(READ % (10, "uint8_t", "assert(k < 10); return t[k];")),
            self.and_gates(READ % (10, "uint8_t", "return t[k];")),
        )
        self.assertEqual(self.opened_bits(READ % (255, "uint8_t", "return t[k];")), 9)

    def test_an_index_into_a_row_or_a_member_costs_the_same_in_any_table(self):
        for text in (
            "PCF_TO_BOTH int f(PCF_PUBLIC int n, PCF_PUBLIC int m, PCF_ALICE const int t[n][m],"
            "                  PCF_BOB int k) { return t[1][k]; }",
            "typedef struct { char name[8]; int x; } R;"
            "PCF_TO_BOTH int f(PCF_PUBLIC int n, PCF_PUBLIC int m, PCF_ALICE const R t[n],"
            "                  PCF_BOB const R k[n]) { return strcmp(t[1].name, k[1].name); }",
            "PCF_TO_BOTH int f(PCF_PUBLIC int n, PCF_PUBLIC int m, PCF_ALICE const char t[n][m],"
            "                  PCF_BOB int k) { return strlen(t[1] + (k & 3)); }",
        ):
            self.assertEqual(self.and_gates(text, n=3, m=8), self.and_gates(text, n=300, m=8))

    def test_loops_cost_the_same_in_one_macro_as_written_out(self):
        for loop in (
            "for (int i = 0; i < 8; i++) if (a[i] == t) { t += b[i]; break; }",
            "for (int i = 0; i < 3; i++) if (a[i] == t) {"
            "  for (int j = 0; j < i; j++) t += b[j]; break; } t *= t;",
        ):
            head = "PCF_TO_BOTH int f(PCF_ALICE const int a[8], PCF_BOB const int b[8]) {"
            head += "int t = b[0];"
            self.assertEqual(
                self.and_gates(f"#define LOOPS {loop * 40}\n{head} LOOPS return t; }}"),
                self.and_gates(f"{head} {loop * 40} return t; }}"),
            )

    def test_a_string_without_a_nul_ends_with_its_member_or_row(self):
        self.compile(
            "typedef struct { char name[4], more[4]; } R;"
            "void f(PCF_ALICE const R r[2], PCF_ALICE const char t[2][4], PCF_BOB uint8_t k,"
            "       PCF_TO_BOTH int out[6]) {"
            "  const char *flat = t[0];"
            "  out[0] = strlen(r[0].name), out[1] = strlen(r[k].name + k), out[2] = strlen(t[0]);"
            "  out[3] = strlen(flat + 5 * k), out[4] = strcmp(r[k].name, t[k]);"
            "  out[5] = strchr(r[0].name, 'z') == NULL; }"
        )
        rows = [{"name": "abcd", "more": "zzzz"}, {"name": "efgh", "more": "yyyy"}]
        for mode in ("--sim", "--local"):
            outputs = self.outputs(mode, r=rows, t=["abcd", "efgh"], k=1)
            self.assertEqual(outputs, {"out": [4, 3, 4, 3, 0, 1]})

    def test_freeing_under_a_secret_condition_gives_memory_back(self):
        for body in (
            "if (x >> i % 8 & 1) { char *p = malloc(4096); p[9] = i; sum += p[9]; free(p); }",
            "char *p = malloc(4096); if (x == i) { free(p); break; }"
            "p[9] = 1; sum += p[9]; free(p);",
            "char v[4096 + (i < 0)]; v[i % 9] = 1; if (x == i) break; sum += v[i % 9];",
            "char *p = 0; if (x >> i % 8 & 1) p = malloc(4096); sum += p != 0; free(p);",
        ):
            with self.subTest(body):
                self.compile(
                    "PCF_TO_BOTH int f(PCF_ALICE int x) { int sum = 0;"
                    f"for (int i = 0; i < 40000; i++) {{ {body} }} return sum != 0; }}"
                )
                self.assertEqual(self.outputs("--sim", MEMORY, x=99999), {"return": 1})

    def test_replacing_an_allocation_under_a_secret_condition_costs_the_same_each_time(self):
        for replace in ("free(p); p = malloc(64);", "char *q = malloc(64); free(p); p = q;"):
            text = (
                "PCF_TO_BOTH char f(PCF_PUBLIC int n, PCF_ALICE const uint8_t x[n]) {"
                "  char *p = malloc(64);"
                f" for (int i = 0; i < n; i++) {{ if (x[i] & 1) {{ {replace} }} *p ^= x[i]; }}"
                "  return *p; }"
            )
            with self.subTest(replace):
                self.assertLess(self.and_gates(text, n=2000), 11 * self.and_gates(text, n=200))

    def test_an_array_grows_and_shrinks_by_realloc(self):
        self.compile(
            "PCF_TO_BOTH long f(PCF_PUBLIC int n, PCF_ALICE uint8_t x) { int *p = 0; long sum = 0;"
            "for (int i = 0; i < n; i++) { p = realloc(p, (i + 1) * sizeof *p); sum += p[i];"
            "  p[i] = i % 1000 ? i : x; }"
            "for (int i = n; i > 0; i--) { sum += p[i - 1]; p = realloc(p, (i - 1) * sizeof *p); }"
            "return sum; }"
        )
        n = 20000
        expected = sum(i if i % 1000 else 7 for i in range(n))
        self.assertEqual(self.outputs("--sim", n=n, x=7), {"return": expected})

    def test_an_array_that_is_resized_until_a_secret_break_costs_the_same_for_each_item(self):
        grow = "if (x[i] == 0) break; v->p = realloc(v->p, (i + 1) * sizeof *v->p); v->p[i] = x[i];"
        shrink = "if (x[n - 1 - i] == 0) break; v->p = realloc(v->p, (2 * n - i) * sizeof *v->p);"
        for place in ("&(Vector){0}", "calloc(1, sizeof *v)"):
            self.compile(
                "typedef struct { int *p, count; } Vector;"
                "PCF_TO_BOTH int f(PCF_PUBLIC int n, PCF_ALICE const int x[n], PCF_BOB int k) {"
                f" Vector *v = {place}; int sum = 0;"
                f" for (int i = 0; i < n; i++) {{ {grow} v->count = i + 1; }}"
                "  for (int i = 0; i < n; i++) if (i < v->count) sum += v->p[i];"
                f" for (int i = 0; i < n; i++) {{ {shrink} }}"
                "  return sum + v->p[k]; }"
            )
            small, large = (self.outputs("--count", "--gates-only", n=n) for n in (500, 5000))
            for cost in ("and_gates", "xor_gates"):
                self.assertLess(large[cost], 11 * small[cost], (place, cost))
            x = [*range(1, 4001), 0, *[1] * 999]
            outputs = self.outputs("--sim", "--max-memory=64", n=5000, x=x, k=3999)
            self.assertEqual(outputs, {"return": sum(range(4001)) + 4000})

    def test_an_array_that_grows_when_a_secret_says_so_costs_the_same_for_each_item(self):
        fill = f"{GROW} p[i] = x[i];"
        large = "p = realloc(p, (n + i) * sizeof *p);"
        for start, body, result in (
            ("NULL", f"if (x[i] & 1) {{ {fill} }}", "p[k]"),
            ("NULL", f"if (x[i] & 2) continue; s++; if (x[i] & 4) continue; {fill}", "p[k]"),
            ("NULL", f"if (x[i] & 1) {{ {fill} }} else if (x[i] & 2) {{ s++; {GROW} }}", "p[k]"),
            ("NULL", f"{fill} if (x[i] & 1) p = realloc(p, 4 * i + 8), p[i]++;", "p[k]"),
            ("malloc(4)", f"if (x[i] & 1) {{ *p += x[i]; {fill} }}", "*p + p[k]"),
            ("memcpy(malloc(4 * n), x, 4 * n)", f"if (x[i] & 1) {large} p[i] += i;", "p[k]"),
            ("NULL", f"if (x[i] == 150) break; {fill} q = p + i;", "*q + p[k]"),
            ("NULL", f"if (x[i] & 1) {{ {fill} q = p + i; }}", "*q + p[k]"),
            ("malloc(4)", f"q = p; if (x[i] & 1) {{ {fill} }} s += q == p;", "p[k]"),
            ("malloc(4)", f"if (x[i] & 1) {{ long u = q - p; {fill} q = p + u + 1; }}", "(q - p)"),
        ):
            with self.subTest(body):
                text = GROWING % (start, body, result)
                inputs = {"n": 200, "x": list(range(200)), "k": 57}
                self.compile(text, "-DOWNER=PCF_PUBLIC")  # which never shares a storage
                expected = self.outputs("--sim", **inputs)
                self.compile(text, "-DOWNER=PCF_ALICE")
                for mode in ("--sim", "--local"):
                    self.assertEqual(self.outputs(mode, **inputs), expected)
                few, many = (
                    self.outputs("--count", "--gates-only", MEMORY, n=n, k=57) for n in (300, 3000)
                )
                for cost in ("and_gates", "xor_gates"):  # lengths gain three bits, too
                    self.assertLess(many[cost], 16 * few[cost], cost)

    def test_a_pointer_into_such_an_array_dangles_just_if_it_has_moved_since(self):
        body = f"if (x[i] & 1) {GROW} if (x[i] & 2) q = p + i, *q = i;"
        for result, x, expected in (
            ("*q", [3] * 20, 19),
            ("*q", [1, 3] * 5 + [0] * 10, 9),
            ("*q", [3] * 10 + [1] + [0] * 9, None),
            ("*q", [3] * 3 + [1] * 17, None),
            ("(q == p + 9)", [3] * 10 + [0] * 10, 1),
            ("(q == p + 9)", [3] * 10 + [1] + [0] * 9, 0),
            ("p[k]", [3] * 10 + [0] * 10, 9),
            ("p[k]", [3] * 9 + [0] * 11, None),
            ("(free(q), 0)", [3] + [0] * 19, 0),
            ("(free(q), 0)", [3, 1] + [0] * 18, None),
        ):
            with self.subTest(result=result, x=x):
                self.compile(GROWING % ("NULL", body, result), "-DOWNER=PCF_ALICE")
                if expected is None:
                    self.assert_withheld(self.run_in("--local", n=20, x=x, k=9), "fault on secrets")
                else:
                    self.assertEqual(self.outputs("--local", n=20, x=x, k=9), {"return": expected})

    def test_realloc_of_what_may_be_null_leaves_the_array_that_it_was_alone(self):
        self.compile(
            "PCF_TO_BOTH int f(PCF_ALICE int x) { int *p = NULL, *kept = NULL;"
            "  for (int i = 0; i < 9; i++) {"
            "    if (x >> i & 1) p = realloc(p, (i + 1) * sizeof *p), *p += i;"
            "    if (x >> 16 == i) kept = p, p = NULL; }"
            "  return 100 * *kept + *p; }"
        )
        self.assertEqual(self.outputs("--local", x=5 << 16 | 0x1FF), {"return": 1521})

    def test_an_array_that_a_secret_cut_short_ends_there(self):
        self.compile(
            "void f(PCF_ALICE int a, PCF_BOB int b, PCF_TO_BOTH int out[3]) { char *p = NULL;"
            "  for (int i = 0; i < 20; i++) { p = realloc(p, i + 1), p[i] = 7; if (i == a) break; }"
            "  out[0] = strlen(p), out[1] = strlen(p + b);"
            "  for (int i = 20; i > 0; i--) { p = realloc(p, i); if (i == b) break; }"
            "  p = realloc(p, 30); for (int i = 0; i < 30; i++) out[2] += p[i]; }"
        )
        for a, b in ((9, 4), (9, 9), (14, 1), (19, 12)):
            expected = {"out": [a + 1, a + 1 - b, 7 * b]}
            self.assertEqual(self.outputs("--sim", a=a, b=b), expected)
        self.assert_withheld(self.run_in("--local", a=9, b=10), "fault on secrets")

    def test_the_last_size_of_such_an_array_can_go_to_its_owners_function(self):
        self.compile(
            "PCF_AT_ALICE int sum(const int *p) { int s = 0;"
            "  for (int i = 0; p && i < 20; i++) s += p[i]; return s; }"
            "PCF_TO_BOTH int f(PCF_ALICE int a) { int *p = NULL;"
            "  for (int i = 0; i < 20; i++) { if (i == a) { free(p), p = NULL; break; }"
            "    p = realloc(p, (i + 1) * sizeof *p), p[i] = i; }"
            "  return sum(p); }"
        )
        self.assertEqual(self.outputs("--sim", a=99), {"return": 190})
        self.assertEqual(self.outputs("--sim", a=9), {"return": 0})

    def test_a_path_that_has_certainly_faulted_ends(self):
        self.compile(
            "PCF_TO_BOTH int f(PCF_ALICE uint8_t x) { int marks[4] = {0}, k = 0;"
            "if (x == 3) while (marks[k] == 0) k++; return k; }"
        )
        self.assertEqual(self.outputs("--local", x=7), {"return": 0})
        self.assert_withheld(self.run_in("--local", x=3), "fault on secrets")

    def test_an_oversized_secret_shift_gives_what_x86_does(self):
        self.compile(
            "void f(PCF_ALICE unsigned x, PCF_BOB int k, PCF_TO_BOTH unsigned out[4]) {"
            "  out[0] = x << k, out[1] = (x >> (k | 32)) & 15, out[2] = (uint64_t)x << k >> 8;"
            "  int fixed = 33; if (k) out[3] = x << fixed; }"
        )
        self.assertEqual(self.outputs("--local", x=37, k=66), {"out": [148, 9, 0, 74]})
        self.assert_withheld(self.run_in("--sim", x=37, k=66), "shift")

    def test_what_uses_the_least_number_over_minus_one_sees_it_wrap(self):
        for kind, least in (("int", -(2**31)), ("long", -(2**63))):
            for level in ("-O0", "-O2"):
                self.compile(
                    f"static const {kind} least = {least + 1} - 1;"
                    f"void f(PCF_ALICE {kind} a, PCF_BOB {kind} b, PCF_TO_BOTH bool out[5]) {{"
                    f"  {kind} q = (a | least) / (b | least);"
                    "  out[0] = a / -1 == least, out[1] = q < 0, out[2] = least / b == least;"
                    "  out[3] = q >> 8 < 0, out[4] = a % b == 0; }",
                    level,
                )
                self.assertEqual(self.outputs("--sim", a=least, b=-1), {"out": [True] * 5})

    def test_outputs_too_large_to_print_are_refused_before_the_run(self):
        self.compile(
            "void f(PCF_PUBLIC int n, PCF_ALICE int a, PCF_TO_BOB uint8_t out[n]) { abort(); }"
        )
        self.assert_withheld(self.run_in("--alice", "--listen=0", n=4 * 10**8, a=1), "1 GiB")

    def test_the_simulation_names_a_secret_fault_that_precedes_a_public_one(self):
        source = self.folder / "twice.c"
        source.write_text(
            "#include <pcf.h>\n"
            "PCF_TO_BOTH int twice(PCF_PUBLIC int n, PCF_ALICE int a) {\n"
            "    int rows[2][2] = {{1, 2}, {3, 4}};\n"
            "    int first = rows[0][a];\n"
            "    return first + rows[1][n];\n"
            "}\n"
        )
        self.assertEqual(self.command("pcfcc", source, "-o", self.program).returncode, 0)
        self.assert_withheld(self.run_in("--sim", n=2, a=2), "twice.c:4:")
        self.assert_withheld(self.run_in("--sim", n=2, a=1), "twice.c:5:")

    def test_the_simulation_notices_when_its_two_runs_differ(self):
        text = self.folder / "wrong.pcfasm"
        text.write_text(
            'parameter "a" u32 from alice\nparameter "return" u32 to both\n'
            "function @main(%a:64, %out:64)\n"
            "    %x:32 = load %a\n    %y = add %x, 1 demand 1:32\n"
            "    store %out, 0, %y\n    return\n"
        )
        self.assertEqual(self.command("pcftool", "as", text, "-o", self.program).returncode, 0)
        self.assertEqual(self.outputs("--sim", a=0), {"return": 1})
        self.assert_withheld(self.run_in("--sim", a=4), "this is a bug in pcf")


if __name__ == "__main__":
    unittest.main()
