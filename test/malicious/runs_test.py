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
PCF_AT_ALICE static int steps(uint32_t x) { return x < 2 ? 0 : 1 + steps(x % 2 ? 3 * x + 1 : x / 2); }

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

# Ways to read a long input, and whether all of it must then stay in memory.
READS = {
    "for (int i = 0; i < N; i++) h ^= a[i];": False,
    "for (int i = 0; i < 2 * N; i++) h ^= a[i % N] >> i / N;": True,
    "for (int i = 0; i < N; i++) h ^= a[i] ^ a[N - 1 - i] >> 1;": True,
    "h = pcf_reveal(b) + a[0];": True,
}

PART_OF_AN_INPUT = """
typedef struct { uint32_t bid, work[100]; } Offer;
PCF_AT_ALICE static void fill(uint32_t *work) { for (int i = 0; i < 100; i++) work[i] = i; }

PCF_TO_BOTH uint32_t f(PCF_ALICE Offer *a, PCF_BOB uint32_t b) {
    uint32_t before = a->bid;
    fill(a->work);
    return (a->bid ^ before) & b;
}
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

    def test_each_bit_of_an_input_enters_once(self):
        size = 20_000
        words = [Random(i).getrandbits(32) for i in range(size)]
        for body, keeps in READS.items():
            text = f"""PCF_TO_BOTH uint32_t f(PCF_ALICE const uint32_t a[N], PCF_BOB uint32_t b) {{
                uint32_t h = b; {body} return h; }}"""
            for is_swapped in self.owners(text, f"-DN={size}"):
                outputs, costs = self.run_alone("sim", {"a": words, "b": 1}, *MALICIOUS)
                self.assertEqual(outputs, self.run_alone("sim", {"a": words, "b": 1})[0])
                bits = costs["bob_input_bits" if is_swapped else "alice_input_bits"]
                # Some of Bob's that are read ahead are dropped unread.
                self.assertAlmostEqual(bits, 32 * size, delta=4 * size * is_swapped, msg=body)
                self.assertEqual(costs["peak_wires"] > 32 * size, keeps, body)

    def test_a_hosted_function_cannot_change_what_it_was_not_lent(self):
        for _ in self.owners(PART_OF_AN_INPUT):
            # The bid is the same wires before and after, so the result folds to 0.
            self.assertEqual(self.count(*MALICIOUS)["alice_output_bits"], 1)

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
