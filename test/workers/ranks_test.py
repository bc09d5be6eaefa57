"""Workers as MPI ranks, on one host."""

import json
import os
import shutil
import signal
import sys
import tempfile
import time
import unittest
from pathlib import Path

from crews import CrewTest, await_true, compiled, inputs_of, mapped, processor_seconds
from parties import BIN, PSK, SKIPPED, await_line, finish, port_of

# Nothing but loopback and shared memory, and no time spent looking for more.
MPIRUN = (
    "mpirun --allow-run-as-root --oversubscribe --bind-to none --mca pml ob1 --mca plm isolated "
    "--mca oob_tcp_if_include lo --mca odls_base_sigkill_timeout 0"
)


def need_mpi():
    if not shutil.which("mpirun") or not (BIN / "../lib/pcf/mpi.so").exists():
        print("Skipped: this build or this host has no Open MPI.")
        sys.exit(SKIPPED)
    os.environ["ASAN_OPTIONS"] = "detect_leaks=0"  # Open MPI's own


def ranks_of(launcher):
    return Path(f"/proc/{launcher.pid}/task/{launcher.pid}/children").read_text().split()


class RanksTest(CrewTest):
    def spawn(self, command, **options):
        """mpirun must end its ranks, so it is not simply killed."""
        process = super().spawn(command, **options)
        if "mpirun" in command:
            self.addCleanup(process.wait)
            self.addCleanup(process.terminate)
        return process


class Ranks(RanksTest):
    def mpirun(self, count, flags=""):
        # Two launchers that start together can fail to make the folder that they would share.
        own = f"--mca orte_tmpdir_base {tempfile.mkdtemp(dir=self.folder)}"
        return f"{MPIRUN} {own} --mca btl self,vader {flags} -n {count}".split()

    def test_ranks_at_both_parties(self):
        inputs, address = inputs_of("stencil", 3000), f"127.0.0.1:{self.hold_ports(3)}"
        parties = [
            self.start(role, f"--mpi {PSK} {way} {address}", inputs, within=self.mpirun(3))
            for role, way in (("alice", "--listen"), ("bob", "--connect"))
        ]
        expected = self.outputs("--sim --threads 3", inputs)
        for party in reversed(parties):
            self.succeeds(party, expected)
        gates = [
            [w["and_gates"] for w in self.read(f"{n}.stats")["workers"]] for n in ("bob", "both")
        ]
        self.assertEqual(*gates)

    def test_ranks_serve_peers_with_threads_and_do_not_spin(self):
        (self.folder / "lines").write_text('{"b": 1}\n{"b": 10}\n')
        address, link = f"127.0.0.1:{self.hold_ports(3)}", "--link 10mbit,0ms"
        flags = f"--mpi --listen {address} {link} --state a --new-state --repeat --max-runs 4"
        inputs = {"a": 100}, {}
        alice = self.start("alice", flags, inputs, "totals", self.mpirun(3))
        port_of(alice)
        before = {pid: processor_seconds(pid) for pid in ranks_of(alice)}
        time.sleep(1)
        self.assertEqual(len(before), 3)
        for pid, seconds in before.items():
            self.assertLess(processor_seconds(pid) - seconds, 0.25)
        printed = ""
        for state in "--state b --new-state", "--state b":
            flags = f"--threads 3 --connect {address} {link} {state} --each lines"
            printed += finish(self.start("bob", flags, inputs, "totals")).out
        self.assertEqual(json.loads(printed.splitlines()[3]), {"out": [400, 422, 444, 466, 488]})
        ending = finish(alice)
        self.assertEqual((ending.status, ending.out), (0, printed), ending.err)

    def test_only_rank_0_has_the_inputs(self):
        inputs, address = inputs_of("map", 9), f"127.0.0.1:{self.hold_ports(2)}"
        own = f"pcfrun {compiled('loops')} --bob --mpi --connect {address} --input"
        command = f"{own} {self.write('bob.json', inputs[1])} : -n 1 {own} missing.json"
        bob = self.spawn(self.mpirun(1) + command.split())
        self.succeeds(self.start("alice", f"--threads 2 --listen {address}", inputs), mapped(9))
        self.succeeds(bob, mapped(9))

    def test_a_rank_with_another_program_is_named(self):
        inputs, address = inputs_of("map", 9), f"127.0.0.1:{self.hold_ports(2)}"
        flags = f"--bob --mpi --connect {address} --input {self.write('bob.json', inputs[1])}"
        command = f"pcfrun {compiled('loops')} {flags} : -n 1 pcfrun {compiled('checks')} {flags}"
        bob = self.spawn(self.mpirun(1) + command.split())
        self.fails(self.start("alice", f"--threads 2 --listen {address}", inputs), "closed")
        self.fails(bob, "worker 1: this rank has another program than rank 0", 2)

    def test_a_lost_rank_ends_every_other(self):
        """Each rank's status is printed, and mpirun is told to leave the others alone."""
        inputs, address = inputs_of("endless", 9), f"127.0.0.1:{self.hold_ports(3)}"
        script = self.folder / "rank.sh"
        script.write_text(
            '"$@" & echo "rank $OMPI_COMM_WORLD_RANK is $!" >&2\nwait $!; echo "status $?" >&2\n'
        )
        within = [*self.mpirun(3, "--enable-recovery"), "sh", str(script)]
        alice = self.start("alice", f"--mpi --listen {address}", inputs, within=within)
        bob = self.start("bob", f"--threads 3 --connect {address}", inputs)
        busy = int(await_line(alice, "rank 2 is").split()[-1])
        await_true(lambda: processor_seconds(bob.pid) > 0.3)
        os.kill(busy, signal.SIGKILL)
        self.fails(bob, "closed the connection")
        ending = finish(alice)
        self.assertEqual((ending.out, ending.err.count("status 3\n")), ("", 2), ending.err)

    def test_a_lost_peer_ends_every_rank(self):
        inputs, address = inputs_of("endless", 9), f"127.0.0.1:{self.hold_ports(3)}"
        alice = self.start("alice", f"--mpi --listen {address}", inputs, within=self.mpirun(3))
        bob = self.start("bob", f"--threads 3 --connect {address}", inputs)
        await_true(lambda: processor_seconds(bob.pid) > 0.3)
        bob.kill()
        self.fails(alice, "closed the connection")

    def test_pcfrun_needs_no_mpi(self):
        self.assertNotIn("mpi", self.shell(f"ldd {BIN}/pcfrun | cut -d= -f1"))
        shutil.copy(BIN / "pcfrun", self.folder)
        command = f"./pcfrun {compiled('checks')} --alice --listen 0 --mpi"
        self.fails(self.spawn(command.split()), "install Open MPI", 2)


if __name__ == "__main__":
    need_mpi()
    unittest.main()
