"""The setup phase: --prepare and --prepared."""

import hashlib
import itertools
import json
import re
import unittest
from signal import SIGKILL

from parties import ROOT, finish, port_of
from services import MALICIOUS, ROLES, ServicesTest, changed

PRODUCT = """
    PCF_TO_BOTH int f(PCF_PUBLIC int k, PCF_ALICE int a, PCF_BOB int b) {
        assert(b != 13);
        return a * b + k;
    }"""
# It has inputs on both sides of a reveal that steers it, and more of them than go in one batch.
MIXTURE = """
    PCF_AT_BOB static unsigned twice(unsigned x) { return 2 * x; }
    void f(PCF_PUBLIC bool reveals, PCF_ALICE const unsigned a[400], PCF_BOB const unsigned b[400],
           PCF_TO_ALICE unsigned *hers, PCF_TO_BOB unsigned *his, PCF_TO_BOTH unsigned *both) {
        unsigned sum = 0, noise;
        pcf_random(&noise, sizeof noise);
        for (int i = 0; i < 200; i++) sum += a[i] & b[i];
        unsigned step = reveals ? 1 + pcf_reveal(sum % 2) : 1;
        for (int i = 200; i < 400; i += step) sum += a[i] & twice(b[i]);
        *hers = sum, *his = ~sum, *both = (noise + sum) - (noise | 0 * sum);
    }"""
PREPARE, PREPARED = "--prepare ROLE.pre", "--prepared ROLE.pre"


class Prepared(ServicesTest):
    def prepare(self, flags="--set k=1"):
        for ending in self.pair("", "", f"{PREPARE} {flags}"):
            self.gives(ending, {})

    def use(self, b=7, flags="--set k=1", **options):
        return self.pair("--set a=6", f"--set b={b}", f"{PREPARED} {flags}", **options)

    def test_chained_aes_sends_little_online(self):
        self.shell(f"pcfcc '{ROOT}/bench/circuits/aes128.c' -o p.pcf")
        self.prepare("--set n=200")
        key, block = "000102030405060708090a0b0c0d0e0f", "00112233445566778899aabbccddeeff"
        stream = self.shell(
            f"head -c 3200 /dev/zero | openssl enc -aes-128-ofb -K {key} -iv {block} | od -An -tx1"
        )
        endings = self.pair(
            f'--set key="{key}"',
            f'--set block="{block}"',
            f"{PREPARED} --set n=200 --hex --stats ROLE.json",
        )
        self.gives(endings[1], {"block": "".join(stream.split()[-16:])})
        costs = self.stats("bob.json")
        self.assertLess(costs["bytes_sent"] + costs["bytes_received"], 30_000)
        self.assertLessEqual(costs["round_trips"], 3)
        self.assertEqual((costs["ots"], costs["bytes_by_kind"]["gates"]), (0, 0))

    def test_results_are_those_of_one_phase(self):
        self.compile(MIXTURE)
        self.write("a", json.dumps([i * 2654435761 % 2**32 for i in range(400)]).encode())
        self.write("b", json.dumps([i * i * 40503 % 2**32 for i in range(400)]).encode())
        for reveals, backend in itertools.product((0, 1), ("half-gates", "three-halves")):
            flags = f"--set reveals={reveals} --backend {backend} --stats ROLE.json"
            plain = self.pair("--set a=@a", "--set b=@b", f"{flags} --gates-only")
            whole = self.stats("bob.json")
            self.prepare(flags)
            online = self.pair("--set a=@a", "--set b=@b", f"{flags} {PREPARED}")
            for ending, expected in zip(online, plain, strict=True):
                self.gives(ending, json.loads(expected.out))
            costs = self.stats("bob.json")
            self.assertEqual(costs["and_gates"], whole["and_gates"])
            self.assertEqual(costs["bytes_by_kind"]["gates"] > 0, reveals)
            self.assertLess(costs["bytes_by_kind"]["gates"], whole["bytes_by_kind"]["gates"] * 0.6)

    def test_it_goes_with_state_and_clients(self):
        self.compile("""void f(PCF_STATE int *n, PCF_PUBLIC int k, PCF_CLIENTS const int x[k],
                               PCF_TO_CLIENTS int y[k]) { *n += x[0] * x[0]; y[0] = *n / x[0]; }""")
        for new, expected in ("--new-state", 5), ("", 10):
            self.prepare()
            self.shell("pcftool share p.pcf --set x=5 -o c")
            self.pair("", "", f"{PREPARED} --state ROLE.state {new} --request c.ROLE")
            self.gives(self.alone("pcftool open c.key c.alice.reply c.bob.reply"), {"y": expected})

    def test_a_failure_is_found_online(self):
        self.compile(PRODUCT)
        self.prepare()
        for ending in self.use(13, flags="--set k=1 --no-check"):
            self.refused(ending, 1, "an assert failed")

    def test_a_second_use_is_refused(self):
        self.compile(PRODUCT)
        self.prepare()
        self.is_private("alice.pre")
        seed = self.read("alice.pre")[112:128]
        self.shell("cp alice.pre alice.copy && ln bob.pre bob.copy")
        self.gives(self.use()[0], {"return": 43})
        self.assertNotIn(seed, self.read("alice.pre"))
        for role in ROLES:
            self.assertLess(len(self.read(f"{role}.pre")), 300)
            for flags in f"{role}.pre", f"{role}.copy", f"{role}.pre --ledger other":
                ending = self.lone_party(role, f"--set k=1 --set {role[0]}=1 --prepared {flags}")
                self.refused(ending, 2, f"'{role}.*has been used already")

    def test_one_file_is_used_once_whatever_the_ledgers(self):
        self.compile(PRODUCT)
        self.prepare()
        self.shell("ln alice.pre link")
        flags = "--set k=1 --set a=6 --prepared"
        alice = self.command(f"pcfrun p.pcf --alice --listen 127.0.0.1:0 {flags} alice.pre")
        bob = f"--bob --connect 127.0.0.1:{port_of(alice)} --set k=1 --set b=7 --prepared bob.pre"
        self.refused(self.lone_party("alice", f"{flags} link --ledger other"), 2, "is busy")
        self.gives(self.alone(f"pcfrun p.pcf {bob}"), {"return": 43})
        finish(alice)
        self.refused(self.lone_party("alice", f"{flags} link --ledger other"), 2, "used already")

    def test_of_two_uses_at_once_only_one_sends_labels(self):
        self.compile(PRODUCT)
        self.prepare()
        self.shell("cp alice.pre alice.copy && cp bob.pre bob.copy")
        flags = "--listen 127.0.0.1:0 --set k=1 --set a=6 --prepared"
        alices = {
            n: self.command(f"pcfrun p.pcf --alice {flags} alice.{n}") for n in ("pre", "copy")
        }
        ports = {name: port_of(alice) for name, alice in alices.items()}
        statuses = []
        for name, port in ports.items():
            flags = f"--set k=1 --set b=7 --prepared bob.{name} --ledger {name}"
            bob = self.alone(f"pcfrun p.pcf --bob --connect 127.0.0.1:{port} {flags}")
            statuses.append((finish(alices[name]).status, bob.status))
        self.assertEqual(statuses, [(0, 0), (2, 3)])

    def test_a_crash_never_leaves_it_both_used_and_usable(self):
        self.compile(PRODUCT)
        for party, role in enumerate(ROLES):
            self.prepare()
            trace = self.use(faults=["trace 0"] * 2)[party].err
            steps = re.findall(r"^step (\S+)", trace, re.MULTILINE)
            self.assertRegex(" ".join(steps), r"^sync-folder (write )+sync send")
            for step in range(1, len(steps) + 1):
                self.prepare()
                self.shell(f"cp {role}.pre copy")
                faults = [None, None]
                faults[party] = f"kill {step}"
                self.assertEqual(self.use(faults=faults)[party].status, -SIGKILL)
                ending = self.lone_party(role, f"--set k=1 --set {role[0]}=1 --prepared copy")
                self.refused(ending, 2, "has been used already")

    def test_a_mismatch_spends_nothing(self):
        self.compile(PRODUCT)
        self.compile(PRODUCT.replace("13", "14"), "other")
        self.prepare()
        self.shell("cp bob.pre old.pre")
        self.prepare()
        whole = self.read("bob.pre")
        for number, at in enumerate((9, 20, 200, 300, -1)):
            self.write(f"bad{number}", changed(whole, at))
        self.write("bad5", whole[:-1])
        for flags, cause in {
            "--set k=2 --prepared bob.pre": "other public inputs",
            "--set k=1 --prepared alice.pre": "is Alice's",
            "--set k=1 --prepared bob.pre --backend three-halves": "needs --backend half-gates",
            f"--set k=1 --prepared bob.pre {MALICIOUS}": "malicious has no setup phase",
            f"--set k=1 --prepare new {MALICIOUS}": "malicious has no setup phase",
            "--set k=1 --prepare new --backend gmw": "'gmw' has no setup phase",
            "--set k=1 --prepare p.c": "'p.c' exists already and is not a prepared file",
            "--prepare new": "no value is given for 'k'",
            "--set k=1 --prepared bob.pre --repeat": "cannot go with",
            "--set k=1 --prepared bob.pre --ledger p.c": "the ledger 'p.c'",
            **{f"--set k=1 --prepared bad{n}": f"'bad{n}' is damaged" for n in range(6)},
        }.items():
            self.refused(self.lone_party("bob", f"--set b=1 {flags}"), 2, cause)
        ending = self.lone_party("bob", "--set b=1 --set k=1 --prepared bob.pre", "other")
        self.refused(ending, 2, "another program")
        for his, cause in ("--prepared old.pre", "different runs"), ("", "has --prepared and"):
            for ending in self.pair(
                "--set a=6 --prepared alice.pre", f"--set b=7 {his}", "--set k=1"
            ):
                self.refused(ending, 3, cause)
        self.gives(self.use()[1], {"return": 43})

    def assert_is_stale(self):
        alice, bob = self.use()
        self.refused(bob, 2, "does not follow the prepared file 'bob.pre'")
        self.assertEqual((alice.status, alice.out), (3, ""))

    def test_tables_with_other_tweaks_give_no_result(self):
        for text in PRODUCT, PRODUCT.replace("a * b", "pcf_reveal(a & b & 1)"):
            self.compile(text)
            for ending in self.pair("", "", f"{PREPARE} --set k=1", faults=["number 4096", None]):
                self.gives(ending, {})
            self.assert_is_stale()

    def test_tables_of_other_gates_give_no_result(self):
        """Each has as many ANDs, inputs and outputs as the program that is run."""
        function = "PCF_TO_BOTH int f(PCF_PUBLIC int k, PCF_ALICE int a, PCF_BOB int b)"
        for other in "a & ~b", "~(a & b)", "(a & b) ^ a", "__builtin_bswap32(a & b)":
            self.compile(f"{function} {{ return {other}; }}")
            self.prepare()
            self.compile(f"{function} {{ return a & b; }}")
            for name in "alice.pre", "bob.pre":
                file = bytearray(self.read(name))
                file[16:48] = hashlib.sha256(self.read("p.pcf")).digest()
                file[184:216] = hashlib.sha256(file[12:184]).digest()
                self.write(name, file)
            self.assert_is_stale()

    def test_a_setup_that_fails_leaves_no_file(self):
        self.compile(PRODUCT)
        endings = self.pair("", "", f"{PREPARE} --set k=1", faults=[None, "full 2"])
        self.assertEqual([ending.status for ending in endings], [3, 2])
        self.assertEqual(list(self.folder.glob("*.pre*")), [])


if __name__ == "__main__":
    unittest.main()
