"""--security malicious from the outside: what runs, what it costs, and what is refused."""

import json
import unittest
from random import Random

from measuring import MeasuringTest, counts, total_bytes
from parties import finish, port_of

MALICIOUS = "--security", "malicious"

CHAIN = """
PCF_TO_BOTH uint32_t f(PCF_PUBLIC int n, PCF_ALICE uint32_t a, PCF_BOB uint32_t b) {
    for (int i = 0; i < n; i++) a = (a + b) ^ a >> 1;
    return a;
}
"""

EVERYTHING = """
#include <assert.h>
PCF_AT_ALICE static int steps(uint32_t x) {
    return x < 2 ? 0 : 1 + steps(x % 2 ? 3 * x + 1 : x / 2);
}

PCF_TO_BOTH int f(PCF_ALICE uint32_t a, PCF_BOB uint32_t b, PCF_TO_ALICE uint32_t *hers,
                  PCF_TO_BOB uint32_t *his) {
    assert(a != b);
    uint32_t noise, total = 0;
    pcf_random(&noise, sizeof noise);
    for (int i = pcf_reveal(a < b); i < 3; i++) total += a * b;
    *hers = pcf_reveal(total ^ noise) ^ noise;
    *his = a / (b - 1);
    return steps(a) + b;
}
"""

# Ways to read a long input, and whether it must then stay in memory.
READS = {
    "for (int i = 0; i < N; i++) h ^= a[i];": False,
    "for (int i = 0; i < 2 * N; i++) h ^= a[i % N] >> i / N;": False,
    "for (int i = 0; i < N; i++) h ^= a[i] ^ a[N - 1 - i] >> 1;": False,
    "h = pcf_reveal(b) + a[0];": False,
    "for (int i = 0; i < N; i++) h = i % 9999 ? h ^ a[i] : pcf_reveal(h);": False,
    "h = pcf_reveal(b); for (int i = 0; i < 3 * N; i++) h ^= a[i % N] >> i / N;": False,
    "for (int i = 0; i < 5 * N; i++) h ^= a[i * 67 % N] >> i % 7;": True,
}

# Pages of bits that do not fill them, recalled out of order among random bits and hosted results.
RECALLS = """
typedef struct { _Bool flag; uint8_t small; int32_t word; } Row;

PCF_AT_BOB static void twist(const Row *rows, uint32_t *out, int turn) {
    for (int i = 0; i < 3000; i++) out[i] = rows[i].word * (turn + 2u);
}

PCF_TO_BOTH uint32_t f(PCF_ALICE const Row a[3000], PCF_BOB const Row b[3000]) {
    uint32_t h = 0, noise, twisted[3000];
    for (int turn = 0; turn < 2; turn++) {
        twist(b, twisted, turn);
        pcf_random(&noise, sizeof noise);
        h = pcf_reveal(h ^ a[turn].small ^ noise) ^ noise;
        for (int i = 0; i < 3000; i++) {
            int k = turn ? 2999 - i : i;
            h = (h << 1 | h >> 31) ^ a[k].word ^ b[2999 - k].small ^ a[k].flag ^ twisted[k];
        }
    }
    return h;
}
"""

# GIVEN is the offer too, as const, or else null.
PART_OF_AN_INPUT = """
typedef struct { uint32_t bid, work[100]; } Offer;

PCF_AT_ALICE static void fill(const Offer *whole, uint32_t *work) {
    for (int i = 0; i < 100; i++) work[i] = i + (whole ? whole->bid : 0);
    if (whole && whole->bid == 13) ((Offer *)whole)->bid++;
}

PCF_TO_BOTH uint32_t f(PCF_ALICE Offer *a, PCF_BOB uint32_t b) {
    uint32_t before = a->bid;
    fill(GIVEN, a->work);
    return (a->bid ^ before) & b | a->work[7] & 1;
}
"""

UNUSED_RESULTS = """
PCF_AT_ALICE static uint32_t fill(uint32_t *items) { return items[0] = 1; }

PCF_TO_BOTH uint32_t f(PCF_BOB uint32_t b) {
    uint32_t items[1000] = {0};
    fill(items);
    return pcf_reveal(b);
}
"""

OPEN_INPUT = """
parameter "a" u32[open] from alice
parameter "out" u32 to both

function @main(%a:64, %out:64)
    %first:32 = load %a
    %shown = reveal %first
    %later:32 = load %a, OFFSET
    store %out, 0, %later
    return
"""

NARROW = """
typedef struct __attribute__((packed)) {
    _Bool flag;
    unsigned few : 3;
    char gap[251];
    _BitInt(20) odd; // its last byte, all spare bits, is in the next page
} Record;

PCF_TO_BOTH int f(PCF_ALICE const Record *a) { return a->flag + a->few + a->odd + a->gap[0]; }
"""

FORGED_RESULTS = """
typedef struct { _Bool flag; unsigned _BitInt(3) few; } Result;
PCF_AT_ALICE static void forge(Result *r, uint8_t byte) { memset(r, byte, sizeof *r); }

PCF_TO_BOTH int f(PCF_ALICE uint8_t a) {
    Result r;
    forge(&r, a);
    return 100 * r.flag + r.few;
}
"""


class Runs(MeasuringTest):
    def test_every_feature_runs_and_no_size_follows_a_secret(self):
        self.compile(EVERYTHING)
        frames = []
        for a, b, steps in (27, 100, 111), (6, 7000, 8):
            meeting = self.meet({"a": a}, {"b": b}, *MALICIOUS)
            hers, his = {"hers": 2 * a * b}, {"his": a // (b - 1)}
            self.assertEqual(meeting.outputs, [own | {"return": steps + b} for own in (hers, his)])
            frames.append([sum(sizes) for sizes in meeting.relay.frames()])
            _, simulated = self.run_alone("sim", {"a": a, "b": b}, *MALICIOUS)
            self.assertEqual(counts(meeting.costs[0]), counts(simulated))
            self.assertEqual(counts(simulated)[2:], [0, 0])
        self.assertEqual(*frames)

    def test_a_failed_assert_or_a_fault_withholds_the_outputs(self):
        self.compile(EVERYTHING)
        for b, cause in (5, "an assert failed"), (1, "fault on secrets"):
            process = self.start("local", {"a": 5, "b": b}, *MALICIOUS)
            self.assertEqual(process.stdout.read(), "")
            ending = finish(process)
            self.assertEqual(ending.status, 1)
            self.assertIn(cause, ending.err)

    def test_bytes_and_round_trips_follow_the_ands_and_not_the_depth(self):
        self.compile(CHAIN)
        inputs, expected = {"n": 4200, "a": 1, "b": 12345}, 1
        for _ in range(inputs["n"]):
            expected = (expected + inputs["b"]) % 2**32 ^ expected >> 1
        outputs, costs = self.run_alone("local", inputs, *MALICIOUS)
        self.assertEqual(outputs, {"return": expected})
        self.assertLess(total_bytes(costs), 280 * costs["and_gates"])
        self.assertLess(costs["round_trips"], costs["and_gates"] / 2500)
        counted = self.count(*MALICIOUS, n=inputs["n"])
        self.assertAlmostEqual(total_bytes(counted) / total_bytes(costs), 1, delta=0.01)
        self.assertAlmostEqual(counted["round_trips"] / costs["round_trips"], 1, delta=0.15)

        command = ["pcftool", "report", "job.pcf", "--set", "n=4200", "--format", "json"]
        report = json.loads(self.ended(self.spawn([*command, *MALICIOUS])))
        self.assertEqual(report["security"], "malicious")
        self.assertEqual(report["bytes_by_kind"], counted["bytes_by_kind"])
        command = ["pcfcc", "job.c", "--report", "--set", "n=4200", "--format", "json"]
        at_once = json.loads(self.ended(self.spawn([*command, *MALICIOUS])))
        self.assertEqual(at_once["bytes_by_kind"], counted["bytes_by_kind"])
        self.assertIn(
            "semi-honest or malicious", finish(self.spawn([*command, "--security=x"])).err
        )

    def test_each_bit_of_an_input_enters_once(self):
        size = 40_000
        words = [Random(i).getrandbits(32) for i in range(size)]
        for body, keeps in READS.items():
            text = f"""PCF_TO_BOTH uint32_t f(PCF_ALICE const uint32_t a[N], PCF_BOB uint32_t b) {{
                uint32_t h = b; {body} return h; }}"""
            for is_swapped in self.owners(text, f"-DN={size}"):
                outputs, costs = self.run_alone("sim", {"a": words, "b": 1}, *MALICIOUS)
                self.assertEqual(outputs, self.run_alone("sim", {"a": words, "b": 1})[0])
                bits = costs["bob_input_bits" if is_swapped else "alice_input_bits"]
                self.assertEqual(bits, 32 * size, body)
                self.assertEqual(costs["peak_wires"] > 24 * size, keeps, body)

    def test_recalled_inputs_have_their_values(self):
        self.compile(RECALLS)
        random = Random(1)
        inputs = {
            name: [
                {"flag": word % 3 == 0, "small": word % 251, "word": word}
                for word in random.choices(range(-(2**31), 2**31), k=3000)
            ]
            for name in "ab"
        }
        expected, _ = self.run_alone("sim", inputs)
        self.assertEqual(self.run_alone("sim", inputs, *MALICIOUS)[0], expected)
        outputs, costs = self.run_alone("local", inputs, *MALICIOUS)
        self.assertEqual(outputs, expected)
        self.assertEqual(costs["alice_input_bits"], 41 * 3000 + 2 * 32)

    def test_a_hosted_function_cannot_change_what_it_was_not_lent(self):
        for given, last_bit in ("0", 1), ("a", 0):
            for _ in self.owners(PART_OF_AN_INPUT, f"-DGIVEN={given}"):
                inputs = {"a": {"bid": 5, "work": [0] * 100}, "b": 2**32 - 1}
                outputs, costs = self.run_alone("local", inputs, *MALICIOUS)
                self.assertEqual(outputs, {"return": last_bit})
                # The bid is the same wires before and after, so all but one bit folds to 0.
                self.assertEqual(costs["alice_output_bits"], 2)
        inputs["a"]["bid"] = 13
        for mode, cause in ("sim", "given only as const"), ("local", "fault on secrets"):
            self.assertIn(cause, finish(self.start(mode, inputs, *MALICIOUS)).err)

    def test_hosted_results_enter_before_a_reveal(self):
        self.compile(UNUSED_RESULTS)
        _, costs = self.run_alone("sim", {"b": 1}, *MALICIOUS)
        self.assertEqual(costs["alice_input_bits"], 32 * 1001 + 1)

    def test_the_start_of_an_open_input_can_be_read_after_a_reveal(self):
        def assemble(offset):
            (self.folder / "job.pcfasm").write_text(OPEN_INPUT.replace("OFFSET", str(offset)))
            self.ended(self.spawn(["pcftool", "as", "job.pcfasm", "-o", "job.pcf"]))

        inputs = {"a": hex(7 << 8 * 16380)}
        assemble(16380)
        self.assertEqual(self.run_alone("local", inputs, *MALICIOUS)[0], {"out": 7})
        assemble(16384)
        self.assertEqual(self.run_alone("sim", inputs)[0], {"out": 0})
        ending = finish(self.start("sim", inputs, *MALICIOUS))
        self.assertEqual(ending.status, 1)
        self.assertIn("read all but its first 16 KiB before the reveal", ending.err)

    def test_no_value_lies_outside_its_type(self):
        self.compile(NARROW)
        record = {"flag": True, "few": 5, "gap": "", "odd": -70_000}
        outputs, costs = self.run_alone("local", {"a": record}, *MALICIOUS)
        self.assertEqual(outputs, {"return": 6 - 70_000})
        self.assertEqual(costs["alice_input_bits"], 1 + 3 + 8 * 251 + 20)
        for level in "-O0", "-O2":
            self.compile(FORGED_RESULTS, level)
            self.assertEqual(self.run_alone("local", {"a": 0xFF}, *MALICIOUS)[0], {"return": 107})

    def test_parties_with_different_levels_are_refused(self):
        self.compile(CHAIN)
        alice = self.start("alice", {"n": 1, "a": 1}, "--listen", "127.0.0.1:0", *MALICIOUS)
        bob = self.start("bob", {"n": 1, "b": 1}, "--connect", f"127.0.0.1:{port_of(alice)}")
        for party, subject in (alice, "this party"), (bob, "the peer"):
            ending = finish(party)
            self.assertEqual(ending.status, 3)
            self.assertIn(f"{subject} has --security malicious", ending.err)

    def test_a_backend_that_cannot_give_it_is_refused(self):
        self.compile(CHAIN)
        for backend in "three-halves", "gmw":
            flags = "--listen", "127.0.0.1:0", "--backend", backend, *MALICIOUS
            ending = finish(self.start("alice", {"n": 1, "a": 1}, *flags))
            self.assertEqual(ending.status, 2)
            self.assertIn(f"'{backend}' cannot give malicious security", ending.err)
            self.assertNotIn("listening", ending.err)


if __name__ == "__main__":
    unittest.main()
