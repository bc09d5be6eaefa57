"""Who learns of a fault on secrets, between two processes."""

import json
import re
import subprocess
import unittest

from running import BIN, PATIENCE, ProgramTest, settings

TABLE = [10, 20, 30, 40, 50]
LOOKUP = "int f(PCF_ALICE const int table[5], PCF_BOB int at%s) { %s }"


class Disclosure(ProgramTest):
    def start(self, role, *flags, **inputs):
        words = [BIN / "pcfrun", self.program, f"--{role}", "--stats", self.folder / role]
        pipe = subprocess.PIPE
        process = subprocess.Popen(
            [*words, *flags, *settings(inputs)], stdout=pipe, stderr=pipe, text=True
        )
        self.enterContext(process)
        self.addCleanup(process.kill)
        return process

    def endings(self, at, *flags):
        """Alice's status and output, then Bob's."""
        alice = self.start("alice", "--listen", "127.0.0.1:0", *flags, table=TABLE)
        address = re.search(r"listening on (\S+),", alice.stderr.readline())[1]
        bob = self.start("bob", "--connect", address, *flags, at=at)
        outputs = [party.communicate(timeout=PATIENCE)[0].strip() for party in (alice, bob)]
        return alice.returncode, outputs[0], bob.returncode, outputs[1]

    def traffic(self, role):
        costs = json.loads((self.folder / role).read_text())
        return costs["bytes_sent"], costs["bytes_received"]

    def test_a_party_without_outputs_sees_no_difference(self):
        for backend in ("half-gates", "three-halves", "gmw"):
            self.compile("PCF_TO_BOB " + LOOKUP % ("", "return table[at];"))
            self.assertEqual(self.endings(4, "--backend", backend), (0, "{}", 0, '{"return": 50}'))
            usual = self.traffic("alice")
            self.assertEqual(self.endings(5, "--backend", backend), (0, "{}", 1, ""))
            self.assertEqual(self.traffic("alice"), usual)

            self.compile("PCF_TO_ALICE " + LOOKUP % ("", "return table[at];"))
            self.assertEqual(self.endings(0, "--backend", backend), (0, '{"return": 10}', 0, "{}"))
            usual = self.traffic("bob")
            self.assertEqual(self.endings(-1, "--backend", backend), (1, "", 0, "{}"))
            self.assertEqual(self.traffic("bob"), usual)

    def test_the_outputs_are_hidden_by_the_gates_themselves(self):
        self.compile("PCF_TO_BOB " + LOOKUP % ("", "return table[at];"))
        hidden = self.outputs("--count")["and_gates"]
        self.compile("PCF_TO_BOTH " + LOOKUP % ("", "return table[at];"))
        self.assertEqual(hidden - self.outputs("--count")["and_gates"], 32)

    def test_separate_outputs_are_both_withheld(self):
        self.compile(
            "PCF_TO_BOB " + LOOKUP % (", PCF_TO_ALICE int *z", "*z = 1; return table[at];")
        )
        self.assertEqual(self.endings(9), (1, "", 1, ""))

    def test_nobody_is_told_if_nobody_gets_an_output(self):
        self.compile("int kept; void f(PCF_ALICE const int table[5], PCF_BOB int at) {"
                     "kept = table[at]; }")  # fmt: skip
        self.assertEqual(self.endings(9), (0, "{}", 0, "{}"))
        self.assert_withheld(self.run_in("--sim", table=TABLE, at=9), "out-of-bounds")

    def test_a_reveal_is_withheld_from_both(self):
        self.compile("PCF_TO_BOB " + LOOKUP % ("", "return pcf_reveal(table[at]);"))
        self.assertEqual(self.endings(9), (1, "", 1, ""))

    def test_a_fault_after_the_last_reveal_is_not_told_to_both(self):
        self.compile("PCF_TO_BOB " + LOOKUP % ("", "return pcf_reveal(at > 0) + table[at];"))
        self.assertEqual(self.endings(9), (0, "{}", 1, ""))

    def test_an_assert_on_what_a_fault_gave_tells_nothing(self):
        body = "int x = table[at]; assert(x == 10); return x;"
        self.compile("PCF_TO_BOB " + LOOKUP % ("", body))
        self.assertEqual(self.endings(1), (1, "", 1, ""))
        for at in (5, 6, 7, 9):
            self.assertEqual(self.endings(at), (0, "{}", 1, ""))
        self.assertIn(
            "fault both can learn of", self.command("pcftool", "info", self.program).stdout
        )

    def test_an_assert_on_inputs_alone_fails_whether_or_not_there_was_a_fault(self):
        body = "int x = table[at]; assert(table[0] > 0 && table[1] < 5); return x;"
        for level in ("-O0", "-O2"):
            self.compile("PCF_TO_BOB " + LOOKUP % ("", body), level)
            for at in (1, 9):
                self.assertEqual(self.endings(at), (1, "", 1, ""))

    def test_an_assert_before_the_fault_is_told_to_both(self):
        self.compile("PCF_TO_BOB " + LOOKUP % ("", "assert(at < 5); return table[at];"))
        self.assertEqual(self.endings(9), (1, "", 1, ""))

    def test_a_fault_that_is_certain_is_told_only_to_recipients(self):
        self.compile("PCF_TO_BOB " + LOOKUP % ("", "return table[5 + (at & 3)];"))
        self.assertEqual(self.endings(1), (0, "{}", 1, ""))

    def test_an_export_has_the_fault_as_its_last_output(self):
        self.compile("PCF_TO_BOTH " + LOOKUP % ("", "return table[at];"))
        circuit = self.folder / "circuit.txt"
        self.assertIn(
            "fault", self.command("pcftool", "export", self.program, "-o", circuit).stderr
        )
        self.assertEqual(
            self.command("pcftool", "import", circuit, "-o", self.program).returncode, 0
        )
        packed = sum(price << 32 * i for i, price in enumerate(TABLE))
        self.assertEqual(self.outputs("--sim", in0=packed, in1=2), {"out0": 30, "out1": 0})
        self.assertEqual(self.outputs("--sim", in0=packed, in1=5)["out1"], 1)


if __name__ == "__main__":
    unittest.main()
