"""What each kind of work costs in bytes, round trips and wires, with either owner."""

import struct
import unittest
from random import Random

from measuring import MeasuringTest, counts, total_bytes

OWN_WORK = """
uint32_t h = 0;
float x = 0;
for (int i = 0; i < n; i++) {
    if (a[i] > h) h = h * a[i] + a[a[i] & 7];
    else h ^= a[i] / (h | 1);
    x += sqrtf(a[i]);
}
return h + (x > 9) < b[0];
"""

TRIFLES = (
    "PCF_TO_BOTH int f(PCF_ALICE _Bool a, PCF_BOB _Bool b) { return 4 * a + b; }",
    """
    PCF_TO_BOTH int f(PCF_ALICE const int16_t a[6], PCF_BOB int16_t b, PCF_TO_BOTH int *other) {
        int total = 0, rate = 7;
        for (int i = 0; i < 6; i += 2) {
            if (a[i] > b) total += a[i] * rate++;
            if (a[i + 1] > b) *other += a[i + 1] * 3;
        }
        return total;
    }
    """,
)

NETWORK = """
void f(PCF_PUBLIC int n, PCF_ALICE const int8_t w[n][64][64], PCF_BOB const uint8_t image[64],
       PCF_TO_BOB uint8_t x[64]) {
    memcpy(x, image, 64);
    for (int layer = 0; layer < n; layer++) {
        uint8_t next[64];
        for (int i = 0; i < 64; i++) {
            int sum = 0;
            for (int j = 0; j < 64; j++) sum += w[layer][i][j] * x[j];
            next[i] = sum < 0 ? 0 : sum >> 10;
        }
        memcpy(x, next, 64);
    }
}
"""

PADDED_ROWS = """
typedef struct {
    bool flag;
    _BitInt(7) small;
    int16_t half;
    int x : 5;
    unsigned y : 11;
    _BitInt(37) wide;
    double real;
} Row;
void f(PCF_ALICE const Row table[300], PCF_BOB uint32_t at, PCF_TO_BOB Row *row,
       PCF_TO_BOB int64_t *sum) {
    *row = table[at];
    *sum = (int64_t)table[at].flag + table[at].small + table[at].x + table[at].wide;
}
"""

UNALIGNED_ROWS = """
PCF_TO_BOTH uint32_t f(PCF_ALICE const uint8_t table[1024], PCF_BOB uint32_t at) {
    uint32_t last = table[1023], row;
    memcpy(&row, table + at, 4);
    return row + (last & at);
}
"""


def of_two_arrays(body):
    arrays = "PCF_ALICE const uint32_t a[n], PCF_BOB const uint32_t b[n]"
    return f"PCF_TO_BOTH uint32_t f(PCF_PUBLIC int n, {arrays}) {{ {body} }}"


def loop(step, type_="uint32_t"):
    return of_two_arrays(f"{type_} h = b[0]; for (int i = 0; i < n; i++) {step}; return h;")


class Choices(MeasuringTest):
    def test_one_partys_work_sends_the_same_however_long_it_is(self):
        for _ in self.owners(of_two_arrays(OWN_WORK)):
            short, long = self.count(n=8), self.count(n=2000)
            self.assertGreater(long["private_and_gates"], 10**6)
            for name in "bytes_by_kind", "round_trips":
                self.assertEqual(long[name], short[name])
            self.assertLess(total_bytes(long) - long["bytes_by_kind"]["setup"], 2000)

    def test_an_and_with_a_known_operand_costs_16_bytes(self):
        inputs = {"n": 100, "a": list(range(100)), "b": list(range(100, 200))}
        for operand, size in ("a[i]", 16), ("b[i]", 16), ("(a[i] ^ b[1])", 32):
            self.compile(loop(f"h ^= {operand} & (a[0] ^ b[i] ^ h >> 1)"))
            _, costs = self.run_alone("local", inputs)
            self.assertGreater(costs["and_gates"], 3000)
            self.assertEqual(costs["bytes_by_kind"]["gates"], size * costs["and_gates"], operand)

    def test_a_layer_takes_one_round_trip(self):
        for _ in self.owners(NETWORK):
            few, more = self.count(n=2), self.count(n=12)
            self.assertEqual(more["round_trips"] - few["round_trips"], 10)
            self.assertLess(50 * total_bytes(more), total_bytes(self.count("--gates-only", n=12)))

    def test_a_long_chain_of_small_gains_takes_few_round_trips(self):
        product = "h = (h >> 1 ^ b[i]) * a[i]"
        for text in loop(product, "uint8_t"), loop(product), loop("h = a[(h ^ b[i]) & 15]"):
            for _ in self.owners(text):
                mixed, gates = self.count(n=5000), self.count("--gates-only", n=5000)
                self.assertLessEqual(mixed["round_trips"], gates["round_trips"] + 10, text)
                self.assertLessEqual(total_bytes(mixed), total_bytes(gates), text)

    def test_gmw_spends_no_layers_or_padding_on_a_trifle(self):
        for text in TRIFLES:
            for _ in self.owners(text):
                mixed, gates = (self.count("--backend", "gmw", *f) for f in ([], ["--gates-only"]))
                self.assertLessEqual(mixed["round_trips"], gates["round_trips"] + 2, text)
                self.assertLessEqual(total_bytes(mixed), total_bytes(gates), text)

    def test_a_long_input_read_jointly_takes_no_round_trip_for_each_window(self):
        for _ in self.owners(loop("if ((a[i] ^ b[i]) > h) h = a[i] ^ b[i]")):
            mixed, gates = self.count(n=50_000), self.count("--gates-only", n=50_000)
            windows = mixed["and_gates"] >> 16
            self.assertLess(4 * mixed["round_trips"], windows)
            self.assertLessEqual(mixed["round_trips"], gates["round_trips"] + 2)

    def test_a_table_never_becomes_wires(self):
        for _ in self.owners(of_two_arrays("return a[b[0]];")):
            small, large = self.count(n=1000), self.count(n=100_000)
            self.assertLess(large["peak_wires"], small["peak_wires"] + 100)
            self.assertLess(small["peak_wires"], 3000)
            self.assertGreater(self.count("--gates-only", n=1000)["peak_wires"], 32_000)

    def check_table(self, text, table, at, outputs):
        for is_swapped in self.owners(text):
            inputs = [{"table": table}, {"at": at}]
            meeting, counted = self.meet(*inputs[:: -1 if is_swapped else 1]), self.count()
            self.assertEqual(meeting.outputs[0] | meeting.outputs[1], outputs)
            self.assertGreater(counted["bytes_by_kind"]["tables"], 0)
            for costs in meeting.costs:
                self.assertEqual(counts(costs), counts(counted))
                self.assertEqual(costs["peak_wires"], counted["peak_wires"])

    def test_rows_of_an_input_keep_their_signs_and_lose_their_padding(self):
        rng = Random(1)
        limits = {"small": 64, "half": 1 << 15, "x": 16, "wide": 1 << 36}
        table = [
            {"flag": i % 2 == 1, "y": rng.randrange(2048), "real": i + 0.5}
            | {name: rng.randrange(-limit, limit) for name, limit in limits.items()}
            for i in range(300)
        ]
        table[299] |= {name: -limit for name, limit in limits.items()}
        for at in 0, 299:
            total = sum(table[at][name] for name in ("flag", "small", "x", "wide"))
            self.check_table(PADDED_ROWS, table, at, {"row": table[at], "sum": total})

    def test_both_parties_make_the_same_wires_of_rows_that_straddle_pages(self):
        table = Random(1).randbytes(1024)
        [row] = struct.unpack_from("<I", table, 254)
        outputs = {"return": (row + (table[1023] & 254)) % 2**32}
        self.check_table(UNALIGNED_ROWS, list(table), 254, outputs)


if __name__ == "__main__":
    unittest.main()
