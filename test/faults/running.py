"""Compiles and runs the programs of the tests here."""

import json
import os
import subprocess
import tempfile
import unittest
from pathlib import Path

BIN = Path(os.environ["PCF_BIN"])
HERE = Path(__file__).resolve().parent
PATIENCE = 120  # seconds, after which a test has hung
HEADERS = ("pcf.h", "assert.h", "limits.h", "stdint.h", "stdlib.h", "string.h")


def settings(inputs):
    return [f"--set={name}={json.dumps(value)}" for name, value in inputs.items()]


class ProgramTest(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.program = self.folder / "program.pcf"

    def command(self, name, *arguments):
        words = [BIN / name, *arguments]
        return subprocess.run(words, capture_output=True, text=True, timeout=PATIENCE, check=False)

    def compile_file(self, source, *flags):
        ending = self.command("pcfcc", source, "-o", self.program, *flags)
        self.assertEqual(ending.returncode, 0, ending.stderr)

    def compile(self, text, *flags):
        source = self.folder / "program.c"
        source.write_text("".join(f"#include <{header}>\n" for header in HEADERS) + text)
        self.compile_file(source, *flags)

    def run_in(self, mode, *flags, **inputs):
        return self.command("pcfrun", self.program, mode, *flags, *settings(inputs))

    def outputs(self, mode, *flags, **inputs):
        ending = self.run_in(mode, *flags, **inputs)
        self.assertEqual(ending.returncode, 0, ending.stderr)
        return json.loads(ending.stdout)

    def assert_withheld(self, ending, words):
        self.assertEqual((ending.returncode, ending.stdout), (1, ""), ending.stderr)
        self.assertIn(words, ending.stderr)
