"""Results that do not fit their types: what --sim says of them, and what they are."""

import ctypes
import json
import math
import os
import platform
import re
import subprocess
import tempfile
import unittest
from pathlib import Path

HERE = Path(__file__).resolve().parent
BIN = Path(os.environ["PCF_BIN"])
LEVELS = ["-O0", "-O1", "-O2"]
INPUTS = {"most": 2**31 - 1, "least": -(2**31), "one": 1, "no": False, "real": 3e9}


class Overflows(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))

    def compile(self, source, level):
        subprocess.run([BIN / "pcfcc", HERE / source, level, "-o", self.folder / "p"], check=True)

    def run_program(self, mode, inputs):
        command = [BIN / "pcfrun", self.folder / "p", mode, "--input", "-"]
        done = subprocess.run(command, input=json.dumps(inputs), capture_output=True, text=True)
        self.assertEqual(done.returncode, 0, done.stderr)
        return json.loads(done.stdout), done.stderr

    def test_sim_warns_once_for_each_line_on_the_path_taken(self):
        lines = (HERE / "overflows.c").read_text().splitlines()
        for level in LEVELS:
            self.compile("overflows.c", level)
            for which in range(34):
                with self.subTest(level=level, which=which):
                    _, messages = self.run_program("--sim", {**INPUTS, "which": which})
                    warned = re.findall(r"^overflows\.c:(\d+):\d+: warning: ", messages, re.M)
                    marker = f"// warns: {which}"
                    marked = [n for n, line in enumerate(lines, 1) if line.endswith(marker)]
                    self.assertEqual(list(map(int, warned)), marked)
                    self.assertEqual(len(messages.splitlines()), len(marked))

    def test_a_real_run_wraps_in_silence(self):
        self.compile("overflows.c", "-O2")
        outputs, messages = self.run_program("--sim", {**INPUTS, "which": 0})
        self.assertEqual(outputs, {"return": -(2**31)})
        self.assertIn("signed overflow: the result does not fit 32 bits", messages)
        self.assertEqual(self.run_program("--local", {**INPUTS, "which": 0}), (outputs, ""))

    @unittest.skipUnless(platform.machine() == "x86_64", "the host is the reference")
    def test_a_float_that_does_not_fit_converts_as_on_the_reference_machine(self):
        powers = [2.0**n for n in (0, 7, 8, 15, 16, 31, 32, 39, 40, 63, 64, 127, 128, 1023)]
        sizes = [x for p in powers for x in (p, math.nextafter(p, 0), p + 1.5, p * 1.3)]
        reals = [*sizes, *(-x for x in sizes), 0.0, math.inf, -math.inf, math.nan]
        include = subprocess.check_output([BIN / "pcfcc", "--print-include-dir"], text=True)
        library = self.folder / "native.so"
        flags = ["-shared", "-fPIC", "-I", include.strip(), "-o", library]
        subprocess.run([os.environ["PCF_CLANG"], HERE / "conversions.c", *flags], check=True)
        given = (ctypes.c_double * len(reals))(*reals)
        native = (ctypes.c_int64 * 8 * 4 * len(reals))()
        ctypes.CDLL(str(library)).entry(len(reals), given, given, native)

        values = [x if math.isfinite(x) else str(x) for x in reals]
        inputs = {"n": len(reals), "known": values, "hidden": values}
        for level in LEVELS:
            self.compile("conversions.c", level)
            outputs, _ = self.run_program("--sim", inputs)
            for real, ours, theirs in zip(reals, outputs["out"], native, strict=True):
                self.assertEqual(ours, [list(row) for row in theirs], f"{real} at {level}")


if __name__ == "__main__":
    unittest.main()
