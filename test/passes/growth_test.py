"""Long programs compile within limits that only work growing with the square would break."""

import os
import resource
import subprocess
import tempfile
import unittest
from pathlib import Path

GROWTH = Path(__file__).resolve().parents[2] / "bench/growth.py"
PCFCC = Path(os.environ["PCF_BIN"], "pcfcc")
SECONDS = 45  # of processor time. Each takes a few, and would take over a minute


def limit_time():
    resource.setrlimit(resource.RLIMIT_CPU, (SECONDS, SECONDS))


class Growth(unittest.TestCase):
    def compile(self, shape, size):
        """Returns the compiler's peak memory, in MiB."""
        with tempfile.TemporaryDirectory() as folder:
            source = Path(folder, "long.c")
            source.write_bytes(
                subprocess.check_output([GROWTH, "--print", f"--size={size}", shape])
            )
            command = [PCFCC, "-DOWNER=PCF_ALICE", source, "-o", source.with_suffix(".pcf")]
            with subprocess.Popen(command, preexec_fn=limit_time) as compiler:
                _, status, usage = os.wait4(compiler.pid, 0)
        self.assertEqual(status, 0)
        return usage.ru_maxrss / 1024

    def test_long_functions(self):
        sizes = {
            "cases": 16000,
            "returns": 12000,
            "loops": 6000,
            "branching-locals": 16000,
            "else-ifs": 10000,
            "ands": 20000,
            "flags": 12000,
            "dependent-ifs": 8000,
            "flag-loops": 1500,
            "flag-steps": 10000,
            "fall-through": 32000,
        }
        for shape, size in sizes.items():
            with self.subTest(shape):
                self.compile(shape, size)

    def test_long_chain_of_calls(self):
        for shape in ("forwarders", "chain"):
            self.assertLess(self.compile(shape, 5000), 300, shape)


if __name__ == "__main__":
    unittest.main()
