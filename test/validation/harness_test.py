"""Checks that the comparison notices a pcfrun that a wrapper makes misbehave."""

import os
import tempfile
import unittest
from pathlib import Path

from bundle import join
from native import NativeBatch
from suites.random_programs.prelude import PRELUDE
from toolchain import OWN_BUG, Toolchain
from trial import ROW_FUNCTION, Failure, Trial, check

BIN = Path(os.environ["PCF_BIN"])


def quotients(dividend, divisors):
    code = f"{ROW_FUNCTION} {{ FAULT_UNLESS(*p != 0); *out = *a / *p; }}\n"
    rows = [[dividend]] * len(divisors)
    return Trial(code, {"p": [[d] for d in divisors], "a": rows, "b": rows}, 1, prelude=PRELUDE)


class HarnessTest(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        (self.folder / "pcfcc").symlink_to(BIN / "pcfcc")
        self.tools = Toolchain(self.folder, self.folder, seconds=60)
        self.trial = join([quotients(12, [3, 0]), quotients(35, [7])])
        batch = NativeBatch([self.trial], self.folder, self.tools.include_folder())
        self.expected = batch.expected(0)

    def check_with(self, script):
        wrapper = self.folder / "pcfrun"
        wrapper.write_text(f'#!/bin/sh\nreal() {{ "{BIN}/pcfrun" "$@"; }}\n{script}\n')
        wrapper.chmod(0o755)
        check(self.tools, self.trial, self.expected, ["-O2"])

    def test_faulting_rows_run_apart(self):
        self.assertEqual(self.expected.answer.rows, [[4], [5]])
        self.assertEqual([fault.trial.inputs["p"] for fault in self.expected.faults], [[[0, 0]]])
        self.check_with('real "$@"')

    def test_misbehaviour_is_a_failure(self):
        scripts = {
            "wrong output": 'real "$@" | tr 5 6',
            "--local: status 0, not 1": 'real "$@" || [ "$2" = --local ]',
            "and no output": 'real "$@" || { echo {}; exit 1; }',
            "is not in": 'real "$@" 2>/dev/null || { echo trial.c:1: elsewhere >&2; exit 1; }',
            "reports a bug": f'real "$@" || {{ echo {OWN_BUG} >&2; exit 1; }}',
        }
        for message, script in scripts.items():
            with self.subTest(message), self.assertRaisesRegex(Failure, message):
                self.check_with(script)


if __name__ == "__main__":
    unittest.main()
