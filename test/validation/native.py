"""The oracle: programs built by Clang for this machine. A batch shares one compilation."""

import subprocess
from array import array
from pathlib import Path

from trial import Answer, Declined, Expected, Fault, with_suffix

COMMAND = [
    *("clang-19", "-std=gnu23", "-O0", "-fwrapv", "-ffp-contract=off", "-fsigned-char"),
    *("-Wno-everything", "-Werror=return-type"),
    "-ftrivial-auto-var-init=zero",
    # Otherwise Clang misplaces an over-aligned variadic struct that is passed after a VLA is made.
    *("-mstack-alignment=64", "-mstackrealign"),
    # Spelled with -Xclang, since the driver would also link a sanitizer's library.
    *("-Xclang", "-fsanitize-coverage-type=3", "-Xclang", "-fsanitize-coverage-trace-pc"),
]
SANITIZERS = ["-fsanitize=address,undefined", "-fno-sanitize-recover=all"]
OUT_OF_STEPS, FAULTED = 3, 4

RUN = """\
static void run(unsigned long program, void *p, void *a, void *b, void *out) {{
{}}}
"""
CALL = "    if (program == {0}) func_entry_{0}(1, p, a, b, out);\n"


class OracleFault(Exception):
    """The program does not compile or run natively, which is the fault of its generator."""


class NativeBatch:
    def __init__(self, trials, folder, include_folder, sanitize=False):
        self.trials = trials
        self.program = folder / "native"
        source = folder / "native.c"
        parts = [Path(__file__).with_name("native_main.c").read_text()]
        for i, trial in enumerate(trials):
            parts += ["#line 1\n", with_suffix(trial.source(), i)]
        calls = "".join(CALL.format(i) for i in range(len(trials)))
        source.write_text("".join(parts) + RUN.format(calls))
        flags = [*trials[0].flags, "-I", include_folder, *(SANITIZERS if sanitize else [])]
        command = [*COMMAND, *flags, source, "-o", self.program, "-lm"]
        result = subprocess.run(command, capture_output=True, text=True)
        if result.returncode != 0:
            raise OracleFault(f"the native build failed: {result.stderr[:3000]}")

    def expected(self, index):
        trial = self.trials[index]
        rows, faults = list(range(trial.rows)), []
        while rows:
            run = self.run(index, trial.with_rows(rows))
            if isinstance(run, Answer):
                return Expected(run, faults)
            # Rows share their globals, so this one may not fault without those before it.
            alone = self.run(index, trial.with_rows([rows.pop(run.row)]))
            if isinstance(alone, Fault):
                faults.append(alone)
        return Expected(None, faults)

    def run(self, index, trial):
        inputs = [
            array("Q", (word for row in trial.inputs[name] for word in row)) for name in "pab"
        ]
        width = trial.output_words
        widths = [len(words) // trial.rows for words in inputs]
        numbers = [index, trial.rows, *widths, width, trial.native_steps]
        result = subprocess.run(
            [self.program, *map(str, numbers)], input=b"".join(inputs), capture_output=True
        )
        if result.returncode == OUT_OF_STEPS:
            raise Declined("runs too long natively")
        if result.returncode == FAULTED:
            return Fault(trial, *map(int, result.stderr.split()))
        if result.returncode != 0:
            detail = result.stderr.decode(errors="replace")[:1500]
            raise OracleFault(f"the native run ended with status {result.returncode}: {detail}")
        split = len(result.stdout) - 8 * trial.rows * width
        words = array("Q", result.stdout[split:]).tolist()
        rows = [words[start : start + width] for start in range(0, len(words), width)]
        return Answer(trial, rows, result.stdout[:split].decode())
