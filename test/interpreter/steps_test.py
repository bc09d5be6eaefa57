"""--max-steps counts instructions exactly, in every mode."""

import os
import subprocess
import tempfile
import unittest
from pathlib import Path

BIN = Path(os.environ["PCF_BIN"])

# It runs 8 + 7 * n instructions.
PROGRAM = r"""
source "spin.c" "before\nloop\nafter\n"
parameter "n" u64 from both
function @main(%n:64)
    enter 1 at 1
    jump head(0) at 1
head(%i:64):
    %more = call @is_below(%i, %n) at 2
    branch %more, body, done, 1, 0 at 2
body:
    %next = add %i, 1 at 2
    repeat head(%next), 1 at 2
done:
    return at 3
function @is_below(%i:64, %n:64) -> 1
    %limit:64 = load %n at 2
    %below = ult %i, %limit at 2
    return %below at 2
"""


class Steps(unittest.TestCase):
    def setUp(self):
        self.program = Path(self.enterContext(tempfile.TemporaryDirectory()), "spin.pcf")
        text = self.program.with_suffix(".pcfasm")
        text.write_text(PROGRAM)
        subprocess.run([BIN / "pcftool", "as", text, "-o", self.program], check=True)

    def expect(self, status, *arguments):
        command = [BIN / "pcfrun", self.program, *arguments]
        done = subprocess.run(command, capture_output=True, text=True)
        self.assertEqual(done.returncode, status, done.stderr)
        return done.stderr

    def test_the_limit_is_exact(self):
        for mode in ("--sim", "--count", "--local"):
            self.expect(0, mode, "--set=n=10", "--max-steps=78")
            message = self.expect(1, mode, "--set=n=10", "--max-steps=77")
            self.assertRegex(message, "spin.c:3: error: .* 77 instructions; --max-steps")

    def test_it_ends_a_loop_that_would_run_for_years(self):
        message = self.expect(1, "--count", f"--set=n={2**63}", "--max-steps=100000")
        self.assertIn("spin.c:2: error:", message)

    def test_it_is_off_by_default(self):
        self.expect(0, "--count", "--set=n=1000000")
        self.assertIn(
            "--max-steps takes a whole number", self.expect(2, "--count", "--max-steps=0")
        )


if __name__ == "__main__":
    unittest.main()
