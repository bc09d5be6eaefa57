"""A call's keywords, as inputs and as options with the names of pcfrun's flags."""

import dataclasses
import numbers
import os
from collections.abc import Callable, Collection, Iterable, Mapping
from typing import Any

from pcf import _core
from pcf._commands import FilePath
from pcf._errors import InputError

Progress = Callable[[int, int | None], object]

# In the order of the library's pcf_limit.
LIMITS = (
    "max_call_depth",
    "max_secret_depth",
    "max_secret_iterations",
    "max_memory",
    "max_steps",
    "max_exact_steps",
)
READING = frozenset({"expect", "pad", "columns", "lines"})
COUNTING = READING | {"log", "backend", "security", "gates_only", "link", "threads", *LIMITS}
RUNNING = COUNTING | {"state", "new_state", "progress"}
WITH_PEER = RUNNING | {"peer_sets", "prepared", "ledger", "no_check"}
MEETING = frozenset({"psk", "cert", "key", "ca", "peer_name", "insecure", "timeout"})


NAME = (str, os.PathLike)
# What each option that is set may be. Those with no entry are whole numbers.
KINDS: dict[str, tuple[str, tuple[type, ...]]] = {
    **dict.fromkeys(
        ["gates_only", "new_state", "insecure", "no_check", "lazy"], ("True or False", (bool,))
    ),
    **dict.fromkeys(["pad", "peer_sets"], ("a name, or a list of them", (str, list, tuple, set))),
    **dict.fromkeys(["columns", "lines"], ("a dict by input", (Mapping,))),
    **dict.fromkeys(["expect", "security", "serve", "alice_at", "bob_at"], ("a str", (str,))),
    **dict.fromkeys(["backend", "state", "prepare", "prepared", "ledger", "log"], ("a name", NAME)),
    **dict.fromkeys(["psk", "cert", "key", "ca", "peer_name"], ("a name", NAME)),
    "link": ('a str such as "100mbit,20ms"', (str,)),
    "request": ("a path, or a list of them", (*NAME, list, tuple, set)),
    "timeout": ("seconds", (numbers.Real,)),
    "progress": ("True, False or a function", (bool, Callable)),  # type: ignore[dict-item]
}


def as_list(items: Any) -> list[Any]:
    """Where a flag repeats, one value needs no list."""
    is_one = isinstance(items, NAME) or not isinstance(items, Iterable)
    return [items] if is_one else list(items)


def check_option(name: str, value: Any) -> None:
    """A setting that is empty must not turn a protection off."""
    if name in KINDS:
        wanted, kinds = KINDS[name]
        if not isinstance(value, kinds) or value == "":
            raise InputError(f"{name} takes {wanted}")
    elif not (isinstance(value, numbers.Integral) and (name != "seed") <= int(value) < 2**64):
        raise InputError(f"{name} takes a whole number from {int(name != 'seed')}")


@dataclasses.dataclass(frozen=True)
class Options:
    expect: str | None = None
    log: FilePath | None = None
    no_check: bool = False

    pad: str | Iterable[str] = ()
    columns: Mapping[str, str | int | Iterable[str | int]] | None = None
    lines: Mapping[str, tuple[int | None, int | None]] | None = None

    backend: FilePath | None = None
    security: str = "semi-honest"
    gates_only: bool = False
    link: str | None = None
    threads: int | None = None
    max_call_depth: int | None = None
    max_secret_depth: int | None = None
    max_secret_iterations: int | None = None
    max_memory: int | None = None
    max_steps: int | None = None
    max_exact_steps: int | None = None
    seed: int | None = None
    progress: bool | Progress = False

    peer_sets: str | Iterable[str] = ()
    max_runs: int | None = None
    state: FilePath | None = None
    new_state: bool = False
    prepare: FilePath | None = None
    prepared: FilePath | None = None
    ledger: FilePath | None = None
    request: FilePath | Iterable[FilePath] | None = None
    serve: str | None = None
    alice_at: str | None = None
    bob_at: str | None = None

    psk: FilePath | None = None
    cert: FilePath | None = None
    key: FilePath | None = None
    ca: FilePath | None = None
    peer_name: str | None = None
    insecure: bool = False
    timeout: float = 60
    lazy: bool = False

    def __post_init__(self) -> None:
        if not 0 < self.timeout <= 1e6:
            raise InputError("timeout takes seconds above 0 and up to 1000000")
        if self.new_state and self.state is None:
            raise InputError("new_state needs state=FILE")

    @property
    def limits(self) -> dict[int, int]:
        given = (getattr(self, name) for name in LIMITS)
        return {limit: value for limit, value in enumerate(given) if value is not None}

    @property
    def peers_inputs(self) -> list[str]:
        return as_list(self.peer_sets)

    @property
    def has_clients(self) -> bool:
        return self.request is not None or self.serve is not None

    def changed(self, call: str, allowed: Collection[str], given: Mapping[str, Any]) -> "Options":
        """None leaves an option as it is."""
        for name, value in given.items():
            if name not in allowed:
                raise InputError(f"{name!r} is not an option of {call}")
            if value is not None:
                check_option(name, value)
        return dataclasses.replace(self, **{k: v for k, v in given.items() if v is not None})


NAMES = frozenset(field.name for field in dataclasses.fields(Options))
DEFAULTS = Options()


def as_pick(column: str | int) -> str:
    return f'"{column}"' if isinstance(column, str) and column.isdigit() else str(column)


def gather(values: Mapping[str, Any], options: Options) -> _core.Inputs:
    inputs = _core.Inputs()
    for name, value in values.items():
        if isinstance(value, os.PathLike):
            inputs.add_file(name, value)
        else:
            inputs.add_value(name, value)
    for name in as_list(options.pad):
        inputs.pad(name)
    for name, columns in (options.columns or {}).items():
        inputs.pick_columns(name, [as_pick(column) for column in as_list(columns)])
    for name, ends in (options.lines or {}).items():
        texts = ("" if end is None else str(end) for end in as_list(ends))
        inputs.pick_lines(f"{name}={'-'.join(texts)}")
    return inputs


def is_option(name: str, module: _core.Module, given: Mapping[str, Any]) -> bool:
    """A keyword is an input, unless it names an option and no input that is still to be given."""
    return name in NAMES and (name in given or name not in module.inputs)


def divide(
    call: str,
    allowed: Collection[str],
    module: _core.Module,
    inputs: Mapping[str, Any] | None,
    keywords: Mapping[str, Any],
    usual: Options = DEFAULTS,
) -> tuple[_core.Inputs, Options]:
    if not isinstance(inputs, Mapping | None):
        raise InputError(f"{call} takes each input by its name: {', '.join(module.inputs)}")
    values = dict(inputs or {})
    chosen = {}
    for name, value in keywords.items():
        if is_option(name, module, values):
            chosen[name] = value
        elif name in values:
            raise InputError(f"{name!r} is given twice")
        else:
            values[name] = value
    options = usual.changed(call, allowed, chosen)
    return gather(values, options), options
