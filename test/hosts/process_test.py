"""What a command's process shows to the rest of its host."""

import os
import pty
import resource
import signal
import unittest
from pathlib import Path

from parties import A, PartiesTest, finish


def allow_cores():
    _, most = resource.getrlimit(resource.RLIMIT_CORE)
    resource.setrlimit(resource.RLIMIT_CORE, (most, most))


class Process(PartiesTest):
    def start_reading(self, line, **options):
        """Returns once the command has opened the FIFO `pipe`, on which it then waits."""
        (self.folder / "pipe").unlink(missing_ok=True)
        os.mkfifo(self.folder / "pipe")
        process = self.spawn(line.split(), **options)
        self.enterContext(open(self.folder / "pipe", "w"))
        return process

    def test_the_process_list_has_neither_a_value_nor_its_length(self):
        for command in "pcfrun pipe --sim", "pcftool report pipe", "pcfcc pipe --report":
            for value in "7", str(A):
                process = self.start_reading(
                    f"{command} --set a={value} --set b=@b --set=c={value}"
                )
                shown = Path(f"/proc/{process.pid}/cmdline").read_text()
                self.assertEqual(shown, f"{command} --set a= --set b=@b --set=c=\0")

    def test_a_crash_leaves_no_core_file(self):
        for line in "pcfrun pipe --sim", "pcftool switches 2 --order pipe":
            process = self.start_reading(line, preexec_fn=allow_cores)
            limits = Path(f"/proc/{process.pid}/limits").read_text()
            self.assertRegex(limits, r"Max core file size +0 +0 ")
            process.send_signal(signal.SIGABRT)
            ending = os.waitid(os.P_PID, process.pid, os.WEXITED | os.WNOWAIT)
            self.assertEqual((ending.si_code, ending.si_status), (os.CLD_KILLED, signal.SIGABRT))

    def test_a_terminal_gets_the_compilers_colours_and_not_the_programs_codes(self):
        (self.folder / "bad.c").write_text('#line 1 "\\033[2J.c"\nint é = "é" +;\n', "utf-8")
        screen, terminal = pty.openpty()
        self.addCleanup(os.close, screen)
        line = "env -u NO_COLOR TERM=xterm pcfcc bad.c"
        self.assertEqual(finish(self.spawn(line.split(), stderr=terminal)).status, 1)
        os.write(terminal, b"\0")
        os.close(terminal)
        shown = b""
        while not shown.endswith(b"\0"):
            shown += os.read(screen, 4096)
        self.assertIn(b"\x1b[0;1;31merror: ", shown)
        self.assertIn(rb"\x1b[2J.c:1:", shown)
        self.assertNotIn(b"\x1b[2J", shown)
        self.assertEqual(shown.count("é".encode()), 2)


if __name__ == "__main__":
    unittest.main()
