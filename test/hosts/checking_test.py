"""A party tries its own inputs on the asserts: with --check, and before a real run."""

import json
import random
import socket
import unittest

from parties import PartiesTest, finish, port_of

HEAD = "".join(
    f"#include <{name}.h>\n" for name in ["assert", "math", "pcf", "stdint", "stdlib", "string"]
)

PAIRS = """typedef struct { uint32_t id; uint16_t born; } row;
PCF_TO_BOTH int f(PCF_PUBLIC int n, PCF_PUBLIC int m, PCF_ALICE const row a[n],
                  PCF_BOB const row b[m]) {
    int count = 0;
    for (int i = 0; i < n; i++) {
        assert(a[i].born > 1900); // rows
        for (int j = 0; j < m; j++) count += a[i].id == b[j].id;
    }
    assert(count < 3); // joint
    assert(b[0].born > 1900); // bobs
    assert(a[n - 1].id != 7); // last
    return count;
}"""


def rows(*born, last=1):
    return [{"id": last if i == len(born) - 1 else 1, "born": b} for i, b in enumerate(born)]


class Checking(PartiesTest):
    def compile(self, source, flags=""):
        self.source = HEAD + source
        (self.folder / "p.c").write_text(self.source)
        self.shell(f"pcfcc p.c {flags}")

    def line(self, mark):
        lines = self.source.splitlines()
        return f"p.c:{next(i for i, text in enumerate(lines, 1) if text.endswith('// ' + mark))}"

    def start(self, role, flags, **inputs):
        (self.folder / f"{role}.json").write_text(json.dumps(inputs))
        return self.spawn(f"pcfrun p.pcf --{role} --input {role}.json {flags}".split())

    def passes(self, role, checked, unchecked, **inputs):
        lines = {"checked": checked, "unchecked": unchecked}
        wanted = {
            name: [self.line(mark) for mark in marks.split()] for name, marks in lines.items()
        }
        told = self.succeeds(self.start(role, "--check", **inputs), wanted)
        self.assertEqual(told.count("not checked"), len(wanted["unchecked"]))

    def fails_at(self, mark, role="alice", **inputs):
        return self.fails(
            self.start(role, "--check", **inputs), self.line(mark) + r":\d+: error", 1
        )

    def test_names_the_line_and_the_row_without_the_peers_length(self):
        self.compile(PAIRS)
        self.assertIn("iteration 3 ", self.fails_at("rows", a=rows(1950, 1960, 1800, 1970)))
        self.fails_at("last", a=rows(1950, 1960, last=7))
        self.fails_at("bobs", "bob", b=rows(3))
        self.passes("alice", "rows last", "joint bobs", a=rows(1950, 1960))
        self.passes("bob", "bobs", "rows joint last", b=rows(1950))

    def test_passes_over_joint_work(self):
        self.compile(PAIRS)
        # All of it would be 10^11 comparisons.
        self.fails_at("last", a=rows(*[1950] * 1000, last=7), m=100_000_000)
        self.fails_at("rows", a=rows(*[1950] * 999, 3), m=100_000_000)

    def test_blames_nothing_that_others_decide(self):
        source = """static int table[4] = {1, 1, 1, 1};
        static void put(int *p, int v) { *p = v; }
        PCF_AT_BOB void fill(int *out, const int *b) { *out = *b; }
        PCF_TO_BOTH int f(PCF_PUBLIC int k, PCF_ALICE int a, PCF_BOB int b) {
            if (b > 0) assert(a > 0); // branch
            int x = a, y = a, z = a, w = a, kept = a, *p = b ? &y : &z;
            if (b == 2) put(&x, 5);
            assert(x == 5); // store
            table[b & 3] = a;
            assert(table[0] == 0); // index
            fill(&w, &b);
            assert(w == 5); // hosted
            assert(kept == 0 && a < k); // own
            *p = 5;
            assert(y == 5); // pointer
            int turns = 0;
            for (int i = 0; i < 9 && i < b; i++) turns += 2;
            assert(turns == 4); // loop
            assert(pcf_reveal(b) == 2); // reveal
            return 0;
        }"""
        for level in "-O0", "-O2":
            self.compile(source, level)
            unknown = "branch store index hosted pointer loop reveal"
            self.passes("alice", "own", unknown, a=0, k=1)
            self.fails_at("own", a=0, k=0)

    def test_a_join_spoils_only_what_it_may_write(self):
        self.compile("""#include <pcf/join.h>
        static void visit(const void *l, const void *r, void *seen) { **(int **)seen = 1; }
        static void set(int **p, int n) { if (n > 0) set(p, n - 1); else **p = 1; }
        void f(PCF_PUBLIC int m, PCF_ALICE const int a[2], PCF_BOB const int b[m]) {
            int seen = 0, deep = 0, *p = &seen, *q = &deep;
            pcf_join(a, 2, sizeof *a, b, m, sizeof *b, sizeof *a, visit, &p);
            assert(seen); // seen
            set(&q, m);
            assert(deep); // deep
            assert(a[1] > 0); // own
        }""")
        self.assertEqual(finish(self.start("alice", "--check", a=[1, 2])).status, 0)
        self.fails_at("own", a=[1, 0])

    def test_follows_the_library_hosted_functions_and_bounds(self):
        self.compile("""static int order(const void *x, const void *y) {
            return (*(const int *)x > *(const int *)y) - (*(const int *)x < *(const int *)y);
        }
        PCF_AT_ALICE void vet(const double *x) { assert(sqrt(*x) < 3); } // hosted
        PCF_TO_BOTH int f(PCF_ALICE const int ids[5], PCF_ALICE const char name[8],
                          PCF_ALICE double x, PCF_ALICE unsigned steps, PCF_BOB int b) {
            int *sorted = malloc(sizeof(int[5]));
            memcpy(sorted, ids, sizeof(int[5]));
            qsort(sorted, 5, sizeof *sorted, order);
            for (int i = 1; i < 5; i++) assert(sorted[i] != sorted[i - 1]); // twice
            free(sorted);
            assert(strlen(name) > 1 && strcmp(name, "root") != 0); // name
            vet(&x);
            for (; steps > 0; steps /= 2) {
                pcf_bound(4); // bound
                b++;
            }
            return b;
        }""")
        good = {"ids": [5, 1, 4, 2, 3], "name": "ann", "x": 8.9, "steps": 15}
        ending = finish(self.start("alice", "--check", **good))
        self.assertEqual((ending.status, json.loads(ending.out)["unchecked"]), (0, []), ending.err)
        self.fails_at("twice", **good | {"ids": [5, 1, 4, 2, 5]})
        self.fails_at("name", **good | {"name": "root"})
        self.fails_at("bound", **good | {"steps": 16})
        self.fails(self.start("alice", "--check", **good | {"x": 9}), r"assert\(sqrt", 1)

    def test_computes_what_a_simulation_does(self):
        terms = [
            "a/b",
            "a%b",
            "(uint32_t)a/(uint32_t)b",
            "(uint32_t)a%(uint32_t)b",
            "a>>(b&31)",
            "(int8_t)a*b",
            "(uint32_t)a>>(b&31)",
            "(uint32_t)a<<(b&31)",
            "__builtin_rotateleft32(a,b)",
            "a<b?a:~b",
            "__builtin_rotateright32(a,b)",
            "__builtin_clz(a|1)",
            "__builtin_ctz(a|256)",
            "__builtin_popcount(a)",
            "(uint32_t)a<=(uint32_t)b",
            "(int64_t)((float)a/(float)b*1e3f)",
            "(int64_t)((double)(uint32_t)a-b*0.3)",
            "(int64_t)sqrtf(fabsf(a))",
            "(float)a<=(double)a",
        ]
        head = "PCF_ALICE const int as[20], PCF_ALICE const int bs[20]"
        loop = "uint64_t h = 0; for (int i = 0; i < 20; i++) { int a = as[i], b = bs[i];"
        loop += "".join(f"h = h * 31 + (uint64_t)({term});" for term in terms) + "}"
        draw = random.Random(1)
        inputs = {
            name: [
                draw.randrange(1, 2 ** draw.randint(2, 31)) * draw.choice((1, -1))
                for _ in range(20)
            ]
            for name in ("as", "bs")
        }
        self.compile(f"PCF_TO_BOTH uint64_t f({head}) {{ {loop} return h; }}")
        want = json.loads(finish(self.start("sim", "", **inputs)).out)["return"]
        self.compile(
            f"void f({head}, PCF_PUBLIC uint64_t want) {{ {loop} assert(h == want); }} // same"
        )
        self.passes("alice", "same", "", want=want, **inputs)
        self.fails_at("same", want=want ^ 1, **inputs)

    def test_needs_a_role_and_takes_each_line(self):
        self.compile(PAIRS)
        self.fails(self.start("sim", "--check"), "needs a role", 2)
        self.fails(self.start("alice", "--check"), "no value is given", 2)
        lines = [json.dumps({"a": rows(born)}) for born in (1950, 3)]
        (self.folder / "each.jsonl").write_text("\n".join(lines))
        ending = finish(self.start("alice", "--check --each each.jsonl"))
        self.assertEqual((ending.status, len(ending.out.splitlines())), (1, 1))
        self.assertIn("stopped at each.jsonl:2", ending.err)

    def test_a_check_meets_nobody(self):
        self.compile(PAIRS)
        with socket.create_server(("127.0.0.1", 0)) as server:
            flags = f"--check --connect 127.0.0.1:{server.getsockname()[1]}"
            self.fails(self.start("alice", flags, a=rows(3)), "assertion failed", 1)
            server.setblocking(False)
            self.assertRaises(BlockingIOError, server.accept)

    def meet(self, a, flags=""):
        bob = self.start("bob", "--listen 127.0.0.1:0", b=rows(1950, last=9))
        return self.start("alice", f"--connect 127.0.0.1:{port_of(bob)} {flags}", a=a), bob

    def test_a_run_fails_before_it_starts(self):
        self.compile(PAIRS)
        flags = f"--connect 127.0.0.1:{self.hold_port()} --timeout 0.1"
        told = self.fails(self.start("alice", flags, a=rows(3)), self.line("rows"), 1)
        self.assertIn("not there to be told", told)
        alice, bob = self.meet(rows(3), "--log log")
        self.fails(alice, self.line("rows"), 1)
        self.assertNotIn("p.c", self.fails(bob, "the peer has withdrawn", 1))
        self.assertFalse(json.loads((self.folder / "log").read_text())["begun"])

    def test_later_lines_are_checked_evenly(self):
        self.compile("""PCF_TO_BOTH int f(PCF_ALICE const int a[4], PCF_BOB int b) {
    int larger = 0;
    for (int i = 0; i < 4; i++) {
        assert(a[i] >= 0 && a[i] < 100); // plain
        if (a[i] > larger) larger = a[i];
    }
    assert(larger < 90); // chosen
    assert(a[a[0] & 3] != 7);
    if (a[0] == 2) assert(a[1] != 8);
    return larger > b;
}""")
        for a, mark in [
            ([1, 2, -3, -4], "plain"),
            ([1, 95, 3, 4], "chosen"),
            # The time of these would show a secret, so they are left to the run.
            ([1, 7, 3, 4], None),
            ([2, 8, 3, 4], None),
        ]:
            lines = [json.dumps({"a": each}) for each in ([1, 2, 3, 4], a)]
            (self.folder / "each.jsonl").write_text("\n".join(lines))
            bob = self.start("bob", "--listen 127.0.0.1:0 --repeat --max-runs 2", b=2)
            alice = finish(
                self.start("alice", f"--connect 127.0.0.1:{port_of(bob)} --each each.jsonl")
            )
            self.assertEqual((alice.status, alice.out), (1, '{"return": 1}\n'), alice.err)
            self.assertIn(self.line(mark) if mark else "an assert failed", alice.err)
            if mark == "plain":
                self.assertIn("in iteration 3 ", alice.err)
            told = next(line for line in bob.stderr if "a session has failed" in line)
            self.assertEqual("has withdrawn" in told, mark is not None)
            bob.kill()

    def test_a_later_assert_fails_in_the_run(self):
        self.compile(PAIRS)
        for a, flags in (rows(1950, last=7), ""), (rows(3), "--no-check"):
            for party in self.meet(a, flags):
                self.assertNotIn("--sim", self.fails(party, "an assert failed.*pcfrun --check", 1))


if __name__ == "__main__":
    unittest.main()
