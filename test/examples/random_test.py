"""Checks pcf_random where Bob's share is read ahead along with his inputs."""

import io
import json
import random
import subprocess
import unittest
from pathlib import Path

from pages import PageTest

SOURCE = Path(__file__).resolve().parent / "programs/draws.c"
COSTS = "and_gates", "xor_gates", "alice_input_bits", "bob_input_bits"
SEED = 7
SIM = f"--sim --seed {SEED}"


def sum_of_draws(n):
    """What draws.c gives if each byte of the seed's stream serves one share, once."""
    key = SEED.to_bytes(16, "little").hex()
    command = ["openssl", "enc", "-aes-128-ctr", "-K", key, "-iv", "00" * 16]
    stream = io.BytesIO(subprocess.check_output(command, input=bytes(12 * n)))
    bobs, taken, total = bytearray(), 0, 0
    for size in filter(None, (i % 9 for i in range(n))):
        alices = stream.read(size)
        bobs += stream.read(max(0, taken + min(size + taken // 2, 2**17) - len(bobs)))
        shares = alices, bobs[taken : taken + size]
        total += int.from_bytes(shares[0], "little") ^ int.from_bytes(shares[1], "little")
        taken += size
    return total % 2**64


class Draws(PageTest):
    def run_in(self, modes, n, period, flags=""):
        """Returns the costs, which must be the same in each mode."""
        generator = random.Random(1)
        words, expected = [generator.getrandbits(32) for _ in range(n)], 0
        for i, word in enumerate(words):
            expected = 3 * expected + word + (words[n - i] if i % period == period // 2 else 0)
            expected %= 2**32
        (self.folder / "in.json").write_text(json.dumps({"n": n, "period": period, "words": words}))
        costs = set()
        for mode in modes:
            # A simulation also checks the gates against the clear bytes that were drawn.
            line = f"pcfrun draws.pcf {mode} {flags} --input in.json --stats costs"
            got = json.loads(self.shell(line))
            if mode != "--count":
                self.assertEqual(got["of_words"], expected, mode)
            if mode == SIM:
                self.assertEqual(int(got["of_draws"]), sum_of_draws(n))
            costs.add(tuple(self.load("costs")[name] for name in COSTS))
        self.assertEqual(len(costs), 1)
        return self.load("costs")

    def test_a_run_longer_than_the_stock(self):
        self.shell(f"pcfcc '{SOURCE}'")
        n = 9 * 8000
        costs = self.run_in(["--count", SIM, "--local"], n, period=4 * n, flags="--gates-only")
        self.assertEqual(costs["alice_input_bits"], 32 * n)
        # No page of his input is sent twice, and only the last lead is wasted.
        self.assertEqual(costs["bob_input_bits"], 32 * n + 32 * n + 2**20 - 64)

    def test_reveals_and_reads_out_of_order(self):
        self.shell(f"pcfcc -DREVEALS '{SOURCE}'")
        self.run_in([SIM, "--local", "--local --backend three-halves"], 12000, period=5000)
        self.run_in([SIM, "--local"], 300, period=70, flags="--backend gmw")


if __name__ == "__main__":
    unittest.main()
