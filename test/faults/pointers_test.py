"""Runs each entry of programs/pointers.c: it must give its native result, or fault on its line."""

import ctypes
import json
import re
import subprocess
import unittest

from running import HERE, ProgramTest

SOURCE = HERE / "programs/pointers.c"
ENTRY = re.compile(r"((?:// (?:GIVES|FAULTS) .*\n)+)ENTRY\((\w+)\) \{\n(?:.*\n)*?\}")


def inputs_after(word, comments):
    line = re.search(rf"{word} (.*)", comments)
    return eval("[" + line[1].replace(") (", "), (") + "]") if line else []


def faulting_line(text, entry):
    place = text.find(f"// HERE {entry[2]}")
    place = place if place >= 0 else text.index("// HERE", entry.start(), entry.end())
    return text.count("\n", 0, place) + 1


class Pointers(ProgramTest):
    def native_library(self):
        include = self.command("pcfcc", "--print-include-dir").stdout.strip()
        path = self.folder / "native.so"
        flags = ["-std=c23", "-w", "-fwrapv", "-shared", "-fPIC", "-I", include]
        subprocess.run(["clang-19", *flags, SOURCE, "-o", path], check=True)
        return ctypes.CDLL(path)

    def test_entries(self):
        native, text = self.native_library(), SOURCE.read_text()
        entries = list(ENTRY.finditer(text))
        self.assertEqual(len(entries), text.count("\nENTRY("))
        for entry in entries:
            function = native[entry[2]]
            function.restype, function.argtypes = ctypes.c_long, [ctypes.c_long] * 2
            for level in ("-O0", "-O2"):
                self.compile_file(SOURCE, level, "--entry", entry[2])
                for a, b in inputs_after("GIVES", entry[1]):
                    with self.subTest(entry[2], level=level, a=a, b=b):
                        ending = self.run_in("--sim", a=a, b=b)
                        self.assertEqual(ending.returncode, 0, ending.stderr)
                        self.assertEqual(json.loads(ending.stdout), {"return": function(a, b)})
                for a, b in inputs_after("FAULTS", entry[1]):
                    with self.subTest(entry[2], level=level, a=a, b=b):
                        place = f"pointers.c:{faulting_line(text, entry)}:"
                        self.assert_withheld(self.run_in("--sim", a=a, b=b), place)
                        self.assert_withheld(self.run_in("--local", a=a, b=b), "fault on secrets")


if __name__ == "__main__":
    unittest.main()
