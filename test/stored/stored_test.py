"""Files that users stored with a release must go on working. Never make these files again."""

import json
import os
import socket
import subprocess
import tempfile
import unittest
from pathlib import Path

HERE = Path(__file__).parent
PCFRUN = Path(os.environ["PCF_BIN"], "pcfrun")


class StoredFiles(unittest.TestCase):
    def test_programs_give_the_same_outputs(self):
        programs = sorted(HERE.glob("version*/*.pcf"))
        self.assertGreater(len(programs), 10)
        for program in programs:
            with self.subTest(str(program.relative_to(HERE))):
                run = json.loads(program.with_name("runs.json").read_text())[program.name]
                command = [PCFRUN, program, "--local", "--input", "-"]
                inputs = json.dumps(run["inputs"])
                ending = subprocess.run(command, input=inputs, capture_output=True, text=True)
                # A run with no outputs listed has a fault.
                self.assertEqual(ending.returncode, 0 if "outputs" in run else 1, ending.stderr)
                self.assertEqual(json.loads(ending.stdout or "null"), run.get("outputs"))

    def test_a_key_of_version_1_joins_two_parties(self):
        key = Path(self.enterContext(tempfile.TemporaryDirectory()), "key")
        key.touch(0o600)
        key.write_text(f"pcf-psk-1:{bytes(range(32)).hex()}\n")
        with socket.create_server(("127.0.0.1", 0)) as unused:
            address = f"127.0.0.1:{unused.getsockname()[1]}"
        command = [PCFRUN, HERE / "version1/circuit.pcf", "--psk", key]
        with subprocess.Popen([*command, "--alice", "--listen", address, "--set=in0=3"]) as alice:
            bob = subprocess.check_output([*command, "--bob", "--connect", address, "--set=in1=2"])
        self.assertEqual((alice.returncode, json.loads(bob)), (0, {"out0": 5}))


if __name__ == "__main__":
    unittest.main()
