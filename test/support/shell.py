"""Runs shell scripts in an empty folder."""

import subprocess
import tempfile
import unittest
from pathlib import Path

PATIENCE = 120  # seconds, after which a test has hung


class ShellTest(unittest.TestCase):
    environment = None

    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))

    def start(self, script):
        process = subprocess.Popen(
            ["bash", "-ec", script],
            cwd=self.folder,
            env=self.environment,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            text=True,
        )
        self.enterContext(process)
        self.addCleanup(process.kill)
        return process

    def finish(self, process, status=0):
        """Returns what it printed, and its messages."""
        printed, messages = process.communicate(timeout=PATIENCE)
        self.assertEqual(process.returncode, status, printed + messages)
        return printed, messages
