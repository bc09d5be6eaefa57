#!/usr/bin/env python3
"""Runs fixed programs on fixed inputs. A case is a C file that ends in lines of `//> JSON`.

{"public": ..., "alice": ..., "bob": ..., "to_alice": ..., "to_bob": ..., "to_both": ...}
    holds inputs, and the outputs of native execution. An empty part is left out.
{"fails": STATUS, "line": N, "mentions": [WORD, ...], "between_parties": STATUS}
    comes first if the program, or each of its inputs, must be refused. Only "fails" is required.
"""

import argparse
import json
import os
import re
import struct
import sys
import tempfile
from functools import partial
from multiprocessing import Pool
from pathlib import Path

from toolchain import Mismatch, Toolchain, add_tool_options, expect_equal_gates

MARKER = "//> "
INPUTS = ("public", "alice", "bob")
OUTPUTS = ("to_alice", "to_bob", "to_both")


def gather(vector, *parts):
    return {name: value for part in parts for name, value in vector.get(part, {}).items()}


def agrees(got, expected):
    if isinstance(expected, dict):
        return got.keys() == expected.keys() and all(agrees(got[k], expected[k]) for k in got)
    if isinstance(expected, list):
        return len(got) == len(expected) and all(map(agrees, got, expected))
    if isinstance(expected, float) and not isinstance(got, str):
        # A float is printed with just the digits that tell it from other floats.
        is_short = float(f"{got:.9g}") == got and abs(got) < 2.0**128
        widened = struct.unpack("f", struct.pack("f", got))[0] if is_short else got
        return expected.hex() in (float(got).hex(), float(widened).hex())
    if isinstance(expected, str) and re.fullmatch(r"-?0x\w+", expected):
        return int(got, 16) == int(expected, 16)
    return type(got) is type(expected) and got == expected


def expect_outputs(outcome, expected):
    if not agrees(outcome.outputs(), expected):
        raise Mismatch(f"{outcome.what}: got {outcome.stdout.strip()}, not {json.dumps(expected)}")
    return outcome


def run_parties(tools, vector):
    return tools.run_parties(gather(vector, "public", "alice"), gather(vector, "public", "bob"))


def run_in_one_process(tools, mode, vector):
    return expect_outputs(tools.run(mode, gather(vector, *INPUTS)), gather(vector, *OUTPUTS))


def check_answers(tools, source, vectors):
    tools.compile(source, "-O0").expect(0)
    run_in_one_process(tools, "--local", vectors[-1])
    tools.compile(source, "-O2").expect(0)
    simulated = [run_in_one_process(tools, "--sim", vector) for vector in vectors]
    alice, bob = run_parties(tools, vectors[0])
    expect_outputs(alice, gather(vectors[0], "to_alice", "to_both"))
    expect_outputs(bob, gather(vectors[0], "to_bob", "to_both"))
    expect_equal_gates([simulated[0], alice, bob])


def check_refusal(tools, source, refusal, vectors):
    words = refusal.get("mentions", [])
    if "line" in refusal:
        words.append(f"{source.name}:{refusal['line']}")
    compiled = tools.compile(source, "-O2")
    if compiled.status != 0 and "between_parties" not in refusal:
        compiled.expect_refusal(refusal["fails"], words)
        return
    compiled.expect(0)
    for vector in vectors:
        tools.run("--sim", gather(vector, *INPUTS)).expect_refusal(refusal["fails"], words)
    if "between_parties" in refusal:
        for outcome in run_parties(tools, vectors[0]):
            outcome.expect_refusal(refusal["between_parties"])


def passes(options, source):
    lines = source.read_text().splitlines()
    records = [json.loads(line.removeprefix(MARKER)) for line in lines if line.startswith(MARKER)]
    with tempfile.TemporaryDirectory(prefix="pcf-case-") as folder:
        tools = Toolchain(options.bin, Path(folder), options.seconds)
        try:
            if "fails" in records[0]:
                check_refusal(tools, source, records[0], records[1:])
            else:
                check_answers(tools, source, records)
        except Mismatch as mismatch:
            print(f"FAILED {source}: {mismatch}", flush=True)
            return False
    return True


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("paths", nargs="+", type=Path, metavar="CASE_OR_FOLDER")
    add_tool_options(parser)
    parser.add_argument("--jobs", type=int, default=os.cpu_count(), help="default: %(default)s")
    options = parser.parse_args()
    sources = [
        source
        for path in options.paths
        for source in (sorted(path.rglob("*.c")) if path.is_dir() else [path])
    ]
    with Pool(options.jobs) as pool:
        results = pool.map(partial(passes, options), sources, chunksize=1)
    print(f"{sum(results)} of {len(results)} cases passed")
    return 0 if results and all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
