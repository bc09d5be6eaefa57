"""Files that users stored with a release must go on working. Never make these files again."""

import json
import os
import shutil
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


class ServiceFiles(unittest.TestCase):
    """Of service1/service.c. Each state has a total of 10, from one client who gave 5."""

    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        shutil.copytree(HERE / "service1", self.folder, dirs_exist_ok=True)

    def tool(self, words):
        command = [PCFRUN.with_name("pcftool"), *words.split()]
        return subprocess.check_output(command, cwd=self.folder, text=True)

    def opened(self, name):
        return json.loads(self.tool(f"open {name}.key {name}.alice.reply {name}.bob.reply"))

    def run_parties(self, flags):
        with socket.create_server(("127.0.0.1", 0)) as unused:
            address = f"127.0.0.1:{unused.getsockname()[1]}"
        alice, bob = (
            [PCFRUN, "service.pcf", f"--{role}", way, address, "--set=k=2", "--ledger=ledger"]
            + flags.replace("ROLE", role).split()
            for role, way in (("alice", "--listen"), ("bob", "--connect"))
        )
        with subprocess.Popen(alice, cwd=self.folder) as first:
            subprocess.run(bob, cwd=self.folder, check=True)
        self.assertEqual(first.returncode, 0)

    def test_replies_open(self):
        self.assertEqual(self.opened("answered"), {"seen": {"total": 10, "is_first": True}})

    def test_a_tagged_state_answers_a_waiting_request(self):
        self.assertIn("Generation: 1", self.tool("state tagged.alice.state"))
        self.run_parties("--security malicious --state tagged.ROLE.state --request waiting.ROLE")
        self.assertEqual(self.opened("waiting"), {"seen": {"total": 24, "is_first": False}})

    # These are good for one version of the interpreter and the protocol, so they fail if its gates
    # change and neither version does. When either does, make them again with --set k=2 --set n=1.
    def test_prepared_files_run_on_a_plain_state(self):
        self.tool("share service.pcf --set x=1 -o new")
        self.run_parties("--prepared ROLE.prepared --state plain.ROLE.state --request new.ROLE")
        self.assertEqual(self.opened("new"), {"seen": {"total": 12, "is_first": False}})


if __name__ == "__main__":
    unittest.main()
