"""Where a program's bytes and gates go."""

import json
import tempfile
from collections.abc import Iterator, Mapping
from html import escape
from pathlib import Path
from typing import Any

from pcf._commands import run_command
from pcf._options import Options


class Report(Mapping[str, Any]):
    """The JSON report as a mapping. It prints as text, and a notebook shows its page."""

    __module__ = "pcf"

    def __init__(self, text: str, html: str, fields: dict[str, Any]) -> None:
        self.text = text
        self.html = html
        self._fields = fields

    def __getitem__(self, name: str) -> Any:
        return self._fields[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._fields)

    def __len__(self) -> int:
        return len(self._fields)

    def __repr__(self) -> str:
        return self.text

    def _repr_html_(self) -> str:
        # The frame keeps the page's style and script from the notebook's.
        page = escape(self.html)
        style = "width: 100%; height: 40em; border: 0"
        return f'<iframe sandbox="allow-scripts" style="{style}" srcdoc="{page}"></iframe>'


def make_report(program: bytes, inputs_json: str, options: Options) -> Report:
    with tempfile.TemporaryDirectory(prefix="pcf-") as folder:
        file = Path(folder, "program.pcf")
        file.write_bytes(program)
        pages = [Path(folder, f"report.{extension}") for extension in ("txt", "html", "json")]
        flags = ["--input", "-", "--security", options.security]
        flags += [f"--link={options.link}"] if options.link else []
        flags += [f"--max-exact-steps={options.max_exact_steps}"] if options.max_exact_steps else []
        flags += ["--gates-only"] * options.gates_only + [f"-o{page}" for page in pages]
        run_command("pcftool", "report", str(file), *flags, given=inputs_json.encode())
        text, html, fields = (page.read_text(encoding="utf-8") for page in pages)
    return Report(text, html, json.loads(fields))
