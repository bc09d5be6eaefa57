"""The suites: each makes a Trial from a seed."""

from collections.abc import Callable
from typing import NamedTuple

from trial import Trial

from suites import control, csmith, floats, modular, operators, random_programs


class Suite(NamedTuple):
    make: Callable[[int], Trial]
    long_count: int
    batch_size: int  # programs in one native compilation
    bundle_size: int = 1  # and in one .pcf file


SUITES = {
    "bytes": Suite(operators.make_bytes, len(operators.BYTE_TRIALS), 2),
    "wide": Suite(operators.make_wide, len(operators.WIDE_TRIALS), 4),
    "modular": Suite(modular.make, 400, 20),
    "control": Suite(control.make, control.COUNT, 4),
    "floats": Suite(floats.make, 100, 4),
    "random": Suite(random_programs.make, 20000, 50, 8),
    "malicious": Suite(random_programs.make_malicious, 2000, 50, 8),
    "check": Suite(random_programs.make_for_check, 2000, 50),
    "csmith": Suite(csmith.make_public, 1250, 10),
    "csmith-secret": Suite(csmith.make_secret, 500, 10),
}
