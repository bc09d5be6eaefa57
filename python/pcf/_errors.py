"""What the commands' exit statuses become."""

from typing import Any, ClassVar


class Error(Exception):
    """Any failure of PCF's. Its message never holds a secret value."""

    __module__ = "pcf"
    status: ClassVar[int]
    outputs: dict[str, Any] | None = None
    """Those of a run that has succeeded, if only its line of the log could not be written."""


class ProgramError(Error):
    """The program is at fault: it does not compile, fails a check or faults."""

    __module__ = "pcf"
    status = 1


class InputError(Error):
    """The call is at fault: an input, an option or a file."""

    __module__ = "pcf"
    status = 2


class PeerError(Error):
    """The peer or the network is at fault."""

    __module__ = "pcf"
    status = 3


class CompileWarning(UserWarning):
    """What the compiler has said of a program that compiles."""

    __module__ = "pcf"


BY_STATUS = {kind.status: kind for kind in (ProgramError, InputError, PeerError)}
