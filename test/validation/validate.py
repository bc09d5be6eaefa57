#!/usr/bin/env python3
"""Compares pcfcc and pcfrun with native execution. See docs/validation.md.

Each suite numbers its programs from 0, and a number always gives the same program.
"""

import argparse
import json
import os
import sys
import tempfile
import time
from collections import Counter
from functools import partial
from multiprocessing import Pool
from pathlib import Path

from bundle import form_bundles, join
from native import NativeBatch, OracleFault
from suites import SUITES
from toolchain import Toolchain, add_tool_options
from trial import Declined, Expected, Failure, check

PROGRESS_SECONDS = 30


def save_failure(folder, name, trial, message):
    folder.mkdir(parents=True, exist_ok=True)
    (folder / f"{name}.c").write_text(trial.source())
    (folder / f"{name}.json").write_text(json.dumps(trial.all_inputs()))
    (folder / f"{name}.txt").write_text(message + "\n")


def judge(options, trials):
    """Returns for each trial what was Expected and met, or else the exception."""
    results = []
    with tempfile.TemporaryDirectory(prefix="pcf-validation-") as folder:
        tools = Toolchain(options.bin, Path(folder), options.seconds)
        batch = NativeBatch(trials, tools.folder, tools.include_folder(), options.sanitize_native)
        for index, trial in enumerate(trials):
            try:
                expected = batch.expected(index)
                check(tools, trial, expected)
                results.append(expected)
            except (Declined, Failure, OracleFault) as exception:
                results.append(exception)
    return results


def record(options, suite, seeds, trial, result):
    if isinstance(result, Expected):
        return Counter({"agree": len(seeds), "faulting inputs refused": len(result.faults)})
    if isinstance(result, Declined):
        return Counter({f"declined ({result})": len(seeds)})
    name = [suite, *map(str, seeds)]
    print(f"FAILED {' '.join(name)}: {result}", flush=True)
    failed = result.run.trial if isinstance(result, Failure) else trial
    save_failure(options.failures, "-".join(name), failed, str(result))
    return Counter({"FAILED": len(seeds)})


def run_batch(options, suite, seeds):
    """Returns the number of programs with each verdict."""
    tally = Counter()
    trials = {seed: SUITES[suite].make(seed) for seed in seeds}
    bundles = form_bundles(trials, SUITES[suite].bundle_size)
    joined = [join([trials[seed] for seed in bundle]) for bundle in bundles]
    for bundle, trial, result in zip(bundles, joined, judge(options, joined), strict=True):
        if len(bundle) > 1 and not isinstance(result, Expected):
            alone = judge(options, [trials[seed] for seed in bundle])
            # The bundle takes the blame only if none of its programs does.
            if not all(isinstance(own, Expected) for own in alone):
                for seed, own in zip(bundle, alone, strict=True):
                    tally += record(options, suite, [seed], trials[seed], own)
                continue
        tally += record(options, suite, bundle, trial, result)
    return tally


def run_suite(pool, options, suite, seeds):
    """Returns whether no program failed, and some agreed."""
    size = max(1, min(SUITES[suite].batch_size, len(seeds) // options.jobs))
    batches = [seeds[start : start + size] for start in range(0, len(seeds), size)]
    tally = Counter()
    start = reported = time.monotonic()
    results = pool.imap(partial(run_batch, options, suite), batches)
    for batch, verdicts in zip(batches, results, strict=True):
        tally += verdicts
        if batch.stop == seeds.stop or time.monotonic() > reported + PROGRESS_SECONDS:
            reported = time.monotonic()
            counts = ", ".join(f"{count} {verdict}" for verdict, count in sorted(tally.items()))
            done = f"{suite}={seeds.start}:{batch.stop}"
            print(f"{done} in {reported - start:.0f} s: {counts}", flush=True)
    return tally["FAILED"] == 0 and tally["agree"] > 0


def parse_range(text):
    suite, _, bounds = text.partition("=")
    if suite not in SUITES:
        raise argparse.ArgumentTypeError(f"the suites are {', '.join(SUITES)}")
    first, _, end = bounds.rpartition(":")
    seeds = range(int(first or 0), int(end or SUITES[suite].long_count))
    if not seeds:
        raise argparse.ArgumentTypeError(f"{text} holds no seed")
    return suite, seeds


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "ranges",
        nargs="*",
        type=parse_range,
        metavar="SUITE[=[FIRST:]END]",
        help=f"seeds to try, END excluded; default: the long form of {', '.join(SUITES)}",
    )
    add_tool_options(parser)
    parser.add_argument("--jobs", type=int, default=os.cpu_count(), help="default: %(default)s")
    parser.add_argument(
        "--failures", type=Path, default="build/failures", help="default: %(default)s"
    )
    parser.add_argument(
        "--sanitize-native", action="store_true", help="check the programs for undefined behaviour"
    )
    options = parser.parse_args()
    with Pool(options.jobs) as pool:
        ranges = options.ranges or [parse_range(suite) for suite in SUITES]
        passed = [run_suite(pool, options, suite, seeds) for suite, seeds in ranges]
    return 0 if all(passed) else 1


if __name__ == "__main__":
    sys.exit(main())
