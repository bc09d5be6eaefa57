"""On gmw, a wide secret divisor that keeps coming back gets a reciprocal, and so few layers."""

import unittest
from random import Random

from measuring import MeasuringTest

# Dividends of three widths: one reuses the reciprocal, and one needs a longer one.
SOURCE = """
typedef SIGN _BitInt(140) narrow;
typedef SIGN _BitInt(280) wide;

void f(PCF_PUBLIC int n, PCF_ALICE const wide a[n], PCF_BOB narrow b, PCF_TO_BOTH wide q[n],
       PCF_TO_BOTH wide r[n]) {
    for (int i = 0; i < n && b != 0; i++) {
        wide dividend = a[i] >> (i < 5 ? 4 : i < 7 ? 8 : 0);
        q[i] = dividend / b;
        r[i] = dividend % b;
    }
}
"""
SHIFTS = [4] * 5 + [8] * 2 + [0] * 7


def divide_as_c(dividend, divisor):
    if divisor == 0:
        return 0, 0
    quotient = abs(dividend) // abs(divisor) * (-1 if (dividend < 0) != (divisor < 0) else 1)
    return quotient, dividend - quotient * divisor


class Division(MeasuringTest):
    def check(self, mode, dividends, divisor, *flags):
        inputs = {"n": len(dividends), "a": dividends, "b": divisor}
        outputs, _ = self.run_alone(mode, inputs, "--backend", "gmw", *flags)
        results = [
            [int(word, 16) for word in row] for row in zip(outputs["q"], outputs["r"], strict=True)
        ]
        shifted = (a >> shift for a, shift in zip(dividends, SHIFTS, strict=True))
        self.assertEqual(results, [list(divide_as_c(a, divisor)) for a in shifted], inputs)

    def test_results_are_cs(self):
        rng = Random(1)
        for sign, lowest, highest in ("unsigned", 0, 2**280 - 1), ("", -(2**279), 2**279 - 1):
            self.compile(SOURCE, f"-DSIGN={sign}")
            divisors = [0, 1, 2, 3, 2**70, highest >> 140, rng.getrandbits(139), lowest >> 140]
            for divisor in divisors + ([] if sign else [-3, -rng.getrandbits(100)]):
                multiple = divisor * rng.getrandbits(130)
                edges = [lowest, highest, 0, abs(divisor), multiple, max(multiple - 1, lowest)]
                dividends = [rng.randint(lowest, highest) for _ in range(8)] + edges
                self.check("sim", dividends, divisor)
            self.check("local", dividends, divisor)
            self.check("local", dividends, divisor, "--gates-only")

    def test_a_further_division_takes_few_layers(self):
        self.compile(SOURCE, "-DSIGN=unsigned")
        first, few, more = (self.count("--backend", "gmw", n=n)["round_trips"] for n in (1, 10, 30))
        self.assertLess(more - few, first)


if __name__ == "__main__":
    unittest.main()
