"""Runs the commands in an empty folder."""

import os
from pathlib import Path

from manual import follow_sessions
from shell import ShellTest

ROOT = Path(__file__).resolve().parents[2]
ENVIRONMENT = os.environ | {"PATH": f"{os.environ['PCF_BIN']}:{os.environ['PATH']}"}
AND_GATE = "1 3\n2 1 1\n1 1\n\n2 1 0 1 2 AND\n"


class FolderTest(ShellTest):
    environment = ENVIRONMENT

    def write(self, files, below="."):
        for name, contents in files.items():
            path = self.folder / below / name
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(contents.encode() if isinstance(contents, str) else contents)

    def read(self, name):
        return (self.folder / name).read_bytes()

    def listing(self, below="."):
        top = self.folder / below
        return {str(path.relative_to(top)) for path in top.rglob("*") if not path.is_dir()}

    def shell(self, script, status=0):
        return self.finish(self.start(script), status)

    def printed(self, script):
        return self.shell(script)[0]

    def messages(self, script, status=0):
        return self.shell(script, status)[1]

    def follow(self, page):
        self.assertGreater(follow_sessions(ROOT / "docs" / page, self.folder, ENVIRONMENT), 0)
