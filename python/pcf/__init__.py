"""Secure two-party computation from annotated C. docs/python.md is the manual."""

from pcf._clients import Request, open_replies
from pcf._commands import keygen
from pcf._compiling import compile
from pcf._core import VERSION as __version__
from pcf._core import resume_state
from pcf._errors import CompileWarning, Error, InputError, PeerError, ProgramError
from pcf._peer import Peer, connect, listen, run
from pcf._program import Program, load
from pcf._report import Report
from pcf._results import Outputs

__all__ = [
    "CompileWarning",
    "Error",
    "InputError",
    "Outputs",
    "Peer",
    "PeerError",
    "Program",
    "ProgramError",
    "Report",
    "Request",
    "__version__",
    "compile",
    "connect",
    "keygen",
    "listen",
    "load",
    "open_replies",
    "resume_state",
    "run",
]
