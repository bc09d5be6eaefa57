"""A compiled program, and all that it can do without a peer."""

import hashlib
import json
import os
import time
from collections.abc import Mapping
from contextlib import closing
from pathlib import Path
from typing import Any

from pcf import _core
from pcf._approval import keeping, recording
from pcf._clients import Request
from pcf._commands import FilePath, read_bytes, run_command
from pcf._errors import InputError
from pcf._options import COUNTING, READING, RUNNING, Options, divide
from pcf._report import Report, make_report
from pcf._results import Outputs, costs_of, hear, outputs_of, showing_progress

Inputs = Mapping[str, Any] | None
ROLES = {_core.Mode.SIMULATE: "sim", _core.Mode.LOCAL: "local", _core.Mode.COUNT: "count"}


def run_alone(
    module: _core.Module, mode: _core.Mode, given: _core.Inputs, options: Options
) -> Outputs:
    with (
        recording(module, ROLES[mode], options) as record,
        closing(_core.Run(module, mode, given, options, record)) as run,
    ):
        with showing_progress(options) as progress:
            run.run_alone(hear, progress)
        is_count = mode == _core.Mode.COUNT
        outputs = Outputs({}, costs_of(run), []) if is_count else outputs_of(run, options)
        with keeping(outputs):
            record.record_run(run)
        return outputs


class Program:
    """It never changes, so any number of threads may use it at once.

    Each method takes inputs and options as keywords. Its first argument may be a mapping of more
    inputs, for one whose name is a keyword of Python's or is needed as an option.
    """

    __module__ = "pcf"

    def __init__(self, file: bytes) -> None:
        """From the bytes of a .pcf file."""
        self._file = file
        self._module = _core.Module(file)

    def __bytes__(self) -> bytes:
        return self._file

    def __reduce__(self) -> tuple[type["Program"], tuple[bytes]]:
        return Program, (self._file,)

    def __repr__(self) -> str:
        return f"<pcf.Program {self.name}({', '.join(self._module.inputs)})>"

    @property
    def name(self) -> str:
        return self._module.name

    @property
    def hash(self) -> str:
        """The SHA-256 of its file, which the parties compare."""
        return hashlib.sha256(self._file).hexdigest()

    def save(self, path: FilePath) -> None:
        Path(path).write_bytes(self._file)

    def info(self) -> str:
        """Its signature, and who learns what, as from pcftool info."""
        return run_command("pcftool", "info", "-", given=self._file).out

    def simulate(self, inputs: Inputs = None, /, **keywords: Any) -> Outputs:
        """Runs in the clear with checks, and gives everyone's outputs. It is for test data."""
        given, options = divide("simulate", RUNNING | {"seed"}, self._module, inputs, keywords)
        return run_alone(self._module, _core.Mode.SIMULATE, given, options)

    def local(self, inputs: Inputs = None, /, **keywords: Any) -> Outputs:
        """Runs as both parties, over the real protocol."""
        given, options = divide("local", RUNNING, self._module, inputs, keywords)
        return run_alone(self._module, _core.Mode.LOCAL, given, options)

    def count(self, inputs: Inputs = None, /, **keywords: Any) -> dict[str, Any]:
        """The costs of a run, from the public inputs. Secret ones are samples, to pass a reveal."""
        given, options = divide("count", COUNTING, self._module, inputs, keywords)
        return run_alone(self._module, _core.Mode.COUNT, given, options).stats

    def check(self, inputs: Inputs = None, /, *, role: str, **keywords: Any) -> dict[str, Any]:
        """Tries one party's inputs on each assert that needs no others, and lists the lines."""
        modes = {"alice": _core.Mode.ALICE, "bob": _core.Mode.BOB}
        if role not in modes:
            raise InputError('role takes "alice" or "bob"')
        given, options = divide("check", READING | {"peer_sets"}, self._module, inputs, keywords)
        with recording(self._module, role, options):
            return dict(json.loads(_core.check(self._module, modes[role], given, options, hear)))

    def report(self, inputs: Inputs = None, /, **keywords: Any) -> Report:
        """The same by line, function and loop, with advice."""
        allowed = READING | {"security", "gates_only", "link", "max_exact_steps"}
        given, options = divide("report", allowed, self._module, inputs, keywords)
        with recording(self._module, "count", options) as record:
            run = _core.Run(self._module, _core.Mode.COUNT, given, options, record)
            return make_report(self._file, run.inputs_json(), options)

    def share(self, inputs: Inputs = None, /, **keywords: Any) -> Request:
        """Splits a client's inputs into a request for each party."""
        given, options = divide("share", READING | {"security"}, self._module, inputs, keywords)
        with recording(self._module, "client", options):
            return Request(_core.Client(self._module, given).share(options.security))

    def call(self, inputs: Inputs = None, /, **keywords: Any) -> Outputs:
        """As a client, has the parties who serve at `alice_at` and `bob_at` answer."""
        allowed = READING | {"alice_at", "bob_at", "security", "ca", "timeout", "log"}
        given, options = divide("call", allowed, self._module, inputs, keywords)
        if options.alice_at is None or options.bob_at is None:
            raise InputError("call needs alice_at and bob_at, each as HOST:PORT")
        desks = f"{options.alice_at},{options.bob_at}"
        with recording(self._module, "client", options, desks) as record:
            client = _core.Client(self._module, given)
            record.begin_call(self._module, client)
            start = time.monotonic()
            ticket = client.call(options.alice_at, options.bob_at, options, hear)
            outputs = Outputs(ticket.outputs(), {}, client.lengths())
            with keeping(outputs):
                record.record_call(client, time.monotonic() - start)
            return outputs


def load(path: FilePath) -> Program:
    """Reads a .pcf file."""
    file = read_bytes(path)
    try:
        return Program(file)
    except InputError as problem:
        raise InputError(f"{os.fspath(path)}: {problem}") from None
