"""A connection to the other party, for any number of runs."""

import dataclasses
import itertools
import threading
from collections.abc import Callable, Collection, Iterator
from contextlib import closing, contextmanager
from typing import Any, Literal, NamedTuple, Self

from pcf import _core
from pcf._approval import keeping, recording
from pcf._commands import FilePath
from pcf._errors import InputError, ProgramError
from pcf._options import (
    COUNTING,
    DEFAULTS,
    MEETING,
    RUNNING,
    WITH_PEER,
    Options,
    as_list,
    divide,
    is_option,
)
from pcf._program import Inputs, Program
from pcf._results import Outputs, costs_of, hear, log, outputs_of, showing_progress

Role = Literal["alice", "bob"]
OnListening = Callable[[str], object] | None
EVERY_RUN = WITH_PEER - {"prepared"}  # a prepared file serves only one
OPENING = MEETING | EVERY_RUN | {"lazy"}
ANSWERING = RUNNING | {"ledger", "no_check"}


class Call(NamedTuple):
    """What the runs of one call share."""

    run: _core.Run
    options: Options
    record: _core.Log


def hearing_address(on_listening: OnListening) -> Callable[[str, str], None]:
    def hear_more(kind: str, text: str) -> None:
        hear(kind, text)
        if kind == "address" and on_listening is not None:
            on_listening(text)

    return hear_more


def require_program(call: str, program: object) -> None:
    if not isinstance(program, Program):
        raise InputError(f"{call} takes a program from pcf.compile or pcf.load")


def note_failure(record: _core.Log, failure: ProgramError) -> None:
    record.record_failure(failure.status)
    log.warning("pcf: a run gave no outputs: %s", failure)


class Peer:
    """From `listen` or `connect`, whose options are the defaults of its runs.

    A run that fails ends the connection, unless its inputs were refused before it began, or it had
    a fault that the peer is not told of. To close it after that would tell him.
    """

    __module__ = "pcf"

    def __init__(
        self, listens: bool, address: str, role: Role, options: Options, on_listening: OnListening
    ) -> None:
        if role not in ("alice", "bob"):
            raise InputError('role is "alice" or "bob"')
        self._mode = _core.Mode.ALICE if role == "alice" else _core.Mode.BOB
        self._role = role
        self._options = options
        self._lock = threading.Lock()
        self._shown_lengths: set[str] = set()
        self._hear_meeting = hearing_address(on_listening)
        peers_name = "Bob" if role == "alice" else "Alice"
        with recording(None, role, options, ""):
            self._link = _core.Link(listens, address, peers_name, options)
            if not options.lazy:
                self._meet()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        with self._turn():
            self._link.close()

    def run(self, program: Program, inputs: Inputs = None, /, **keywords: Any) -> Outputs:
        """One run, which gives this party's outputs. It may answer clients' `request` files."""
        with self._begin("run", WITH_PEER | {"request"}, program, inputs, keywords) as call:
            if call.options.request is not None:
                (outputs,) = self._answer_files(call, "Peer.run")
                assert outputs is not None
                return outputs
            with self._turn(), showing_progress(call.options) as progress:
                self._link.run(call.run, False, hear, progress)
            return self._finish(call)

    def repeat(
        self, program: Program, inputs: Inputs = None, /, **keywords: Any
    ) -> Iterator[Outputs | None]:
        """Runs with the same inputs for as long as the peer asks, or up to `max_runs` times.

        A run whose fault the peer is not told of gives None. Nothing runs until it is iterated.
        """
        allowed = EVERY_RUN | {"max_runs"}
        with self._begin("repeat", allowed, program, inputs, keywords) as call:
            yield from itertools.islice(self._repeat(call), call.options.max_runs)

    def prepare(
        self, program: Program, path: FilePath, inputs: Inputs = None, /, **keywords: Any
    ) -> dict[str, Any]:
        """The setup phase, which writes the file for a run's `prepared`. It gives the costs."""
        fixed = {"prepare": path, "state": None, "new_state": False, "peer_sets": ()}
        allowed = COUNTING | {"progress"}
        with self._begin("prepare", allowed, program, inputs, keywords, **fixed) as call:
            with self._turn(), showing_progress(call.options) as progress:
                self._link.prepare(call.run, hear, progress)
            with keeping({}):
                call.record.record_run(call.run)
            return costs_of(call.run)

    def answer(
        self,
        program: Program,
        requests: FilePath | Collection[FilePath],
        inputs: Inputs = None,
        /,
        **keywords: Any,
    ) -> list[Outputs | None]:
        """Answers files or folders of clients' requests, each in NAME.reply beside it.

        It gives this party's outputs of each run, or None for one that fails.
        """
        with self._begin("answer", ANSWERING, program, inputs, keywords, request=requests) as call:
            return self._answer_files(call, None)

    def serve(
        self,
        program: Program,
        address: int | str,
        inputs: Inputs = None,
        /,
        *,
        on_listening: OnListening = None,
        **keywords: Any,
    ) -> Iterator[Outputs | None]:
        """Answers the clients that call at `address`, until the peer leaves or `max_runs` have run.

        Clients are shown `cert`. It gives what `answer` does, and serves only as it is iterated.
        """
        allowed = ANSWERING | {"max_runs", "cert", "key", "timeout"}
        hear_more = hearing_address(on_listening)
        with (
            self._begin("serve", allowed, program, inputs, keywords, serve=str(address)) as call,
            closing(_core.Inbox(call.run, str(address), call.options, hear_more)) as inbox,
        ):
            inbox.open_desk()
            yield from itertools.islice(self._answer(inbox, call), call.options.max_runs)

    def _meet(self) -> None:
        try:
            self._link.meet(self._hear_meeting)
        except BaseException:
            self._link.close()
            raise

    @contextmanager
    def _turn(self) -> Iterator[None]:
        if not self._lock.acquire(blocking=False):
            raise InputError("a run is under way on this connection")
        try:
            yield
        finally:
            self._lock.release()

    @contextmanager
    def _begin(
        self,
        name: str,
        allowed: Collection[str],
        program: Program,
        inputs: Inputs,
        keywords: dict[str, Any],
        **fixed: Any,
    ) -> Iterator[Call]:
        require_program(name, program)
        usual = dataclasses.replace(self._options, **fixed)
        given, options = divide(name, allowed, program._module, inputs, keywords, usual)
        with (
            recording(program._module, self._role, options, self._link.peers_address) as record,
            closing(_core.Run(program._module, self._mode, given, options, record)) as run,
        ):
            self._show_lengths(run)
            with self._turn():
                try:
                    if not options.no_check and options.prepare is None:
                        self._link.check(run, self._hear_meeting)
                    if not self._link.has_met:
                        self._meet()
                finally:
                    record.set_peer(self._link.peers_address)
            yield Call(run, options, record)

    def _finish(self, call: Call) -> Outputs:
        run, options, record = call
        if self._options.new_state and options.state == self._options.state:
            self._options = dataclasses.replace(self._options, new_state=False)
        self._show_lengths(run)
        outputs = outputs_of(run, options)
        with keeping(outputs):
            record.record_run(run)
        return outputs

    def _show_lengths(self, run: _core.Run) -> None:
        """Each is public, so the user is told of it, once."""
        for _, _, sentence in run.lengths():
            if sentence not in self._shown_lengths:
                self._shown_lengths.add(sentence)
                log.warning("pcf: %s", sentence)

    def _repeat(self, call: Call) -> Iterator[Outputs | None]:
        run, options, record = call
        while True:
            record.drop()  # waiting is no run
            try:
                with self._turn(), showing_progress(options) as progress:
                    if not self._link.run(run, True, hear, progress):
                        return
            except ProgramError as failure:
                if not run.withholds_outputs:
                    raise
                note_failure(record, failure)
                yield None
            else:
                yield self._finish(call)

    def _answer_files(self, call: Call, one_run_only: str | None) -> list[Outputs | None]:
        with closing(_core.Inbox(call.run, "", call.options, hear)) as inbox:
            inbox.add_files(as_list(call.options.request or ()), one_run_only)
            results = list(self._answer(inbox, call, raises=one_run_only is not None))
            inbox.check_answered(len(results))
        return results

    def _answer(
        self, inbox: _core.Inbox, call: Call, raises: bool = False
    ) -> Iterator[Outputs | None]:
        """A run that fails may end the session, but must not keep other clients from theirs."""
        run, options, record = call
        has_failed = False
        while options.serve is not None or not inbox.is_empty:
            record.drop()  # waiting is no run, nor is a turn that has shown nothing
            try:
                with self._turn(), showing_progress(options) as progress:
                    if has_failed and self._link.has_ended:
                        run.check_state()
                        self._link.meet(hear)
                        record.set_peer(self._link.peers_address)
                    has_failed = False
                    turn = inbox.take_turn(self._link, progress)
            except ProgramError as failure:
                if raises:
                    raise
                has_failed = True
                note_failure(record, failure)
                yield None
                continue
            if turn == "left":
                return
            if turn == "ran":
                yield self._finish(call)


def listen(
    address: int | str, *, role: Role, on_listening: OnListening = None, **options: Any
) -> Peer:
    """Waits for the peer at "HOST:PORT", or at a port of loopback.

    `on_listening` is given the address first, which shows what port 0 has become. With `lazy`, all
    that is left to the peer's first call, which reads and checks its inputs beforehand.
    """
    chosen = DEFAULTS.changed("listen", OPENING, options)
    return Peer(True, str(address), role, chosen, on_listening)


def connect(address: str, *, role: Role, **options: Any) -> Peer:
    """Calls the peer at "HOST:PORT", who may start later. `lazy` is as for `listen`."""
    chosen = DEFAULTS.changed("connect", OPENING, options)
    return Peer(False, str(address), role, chosen, None)


def run(
    program: Program,
    inputs: Inputs = None,
    /,
    *,
    role: Role,
    listen: int | str | None = None,
    connect: str | None = None,
    on_listening: OnListening = None,
    **keywords: Any,
) -> Outputs:
    """As pcfrun does, it reads this party's inputs, checks them, meets the peer, and runs once."""
    require_program("run", program)
    if (listen is None) == (connect is None):
        raise InputError("run takes either listen or connect")
    meeting = {
        name: keywords.pop(name)
        for name in MEETING | {"log"}
        if name in keywords and is_option(name, program._module, inputs or {})
    }
    options = dataclasses.replace(DEFAULTS.changed("run", meeting, meeting), lazy=True)
    address = str(listen if connect is None else connect)
    with Peer(connect is None, address, role, options, on_listening) as peer:
        return peer.run(program, inputs, **keywords)
