"""Installs the build that PCF_BUILD names, once, and moves it. CC and CFLAGS build its users."""

import atexit
import os
import shutil
import subprocess
import tempfile
from pathlib import Path

from shell import ShellTest

HERE = Path(__file__).resolve().parent
ROOT = HERE.parent.parent
PREFIX = Path(tempfile.mkdtemp()) / "moved"
atexit.register(shutil.rmtree, PREFIX.parent)

# Every rule is in this folder. The top one's would also overwrite the user's install_manifest.txt.
RULES = Path(os.environ["PCF_BUILD"]) / "packaging"
subprocess.check_output(["cmake", "--install", RULES, "--prefix", PREFIX.parent / "first"])
(PREFIX.parent / "first").rename(PREFIX)
[LIBRARY] = PREFIX.rglob("libpcf.so")

ENVIRONMENT = os.environ | {
    "PREFIX": str(PREFIX),
    "PATH": f"{PREFIX}/bin:{os.environ['PATH']}",
    "PKG_CONFIG_PATH": str(LIBRARY.parent / "pkgconfig"),
}
PRELUDE = 'cc() { "$CC" $CFLAGS -Wall -Wextra -Werror "$@"; }\n'


class InstalledTest(ShellTest):
    """Works in an empty folder, with the installed commands on the PATH."""

    environment = ENVIRONMENT

    def spawn(self, script):
        return self.start(PRELUDE + script.replace("$PREFIX/lib", str(LIBRARY.parent)))

    def finish(self, process, status=0):
        """Returns what it printed, or its messages if it should fail."""
        printed, messages = super().finish(process, status)
        return messages if status else printed

    def shell(self, script, status=0):
        return self.finish(self.spawn(script), status)
