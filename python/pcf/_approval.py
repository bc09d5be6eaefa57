"""Keeps a call to the approved program, and its runs in the log."""

import os
import signal
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from pcf import _core
from pcf._errors import Error, InputError, ProgramError
from pcf._options import Options
from pcf._results import log

KEPT_FILES = ("state", "prepare", "prepared", "psk", "cert", "key", "ca")


def check_log_file(options: Options) -> None:
    for name in KEPT_FILES:
        path = getattr(options, name)
        if path and options.log and os.path.realpath(path) == os.path.realpath(options.log):
            raise InputError(f"log would append to the file of {name}")


def status_of(failure: BaseException) -> int:
    if isinstance(failure, Error):
        return failure.status
    if isinstance(failure, KeyboardInterrupt):
        return 128 + signal.SIGINT
    return ProgramError.status if isinstance(failure, MemoryError) else InputError.status


@contextmanager
def recording(
    module: _core.Module | None, role: str, options: Options, peer: str | None = None
) -> Iterator[_core.Log]:
    """Opens a run, and records any failure. `peer` is None for a call that has none."""
    check_log_file(options)
    record = _core.Log(role, peer is not None, options)
    record.open()
    record.set_peer(peer or "")
    try:
        if module is not None:
            record.set_program(module)
            if options.expect is not None:
                _core.expect(module, options.expect)
        yield record
    except BaseException as failure:
        # Between runs, only a session that fails is worth a line.
        if record.is_open or isinstance(failure, Error) and failure.outputs is None:
            try:
                record.record_failure(status_of(failure))
            except Error as problem:
                log.warning("pcf: %s", problem)
        raise


@contextmanager
def keeping(outputs: dict[str, Any]) -> Iterator[None]:
    """The outputs cannot be had again, so a failure to record them carries them."""
    try:
        yield
    except Error as failure:
        failure.outputs = outputs
        raise
