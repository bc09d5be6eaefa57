"""Two parties with threads: their connections, faults, many runs and lost workers."""

import contextlib
import json
import select
import socket
import ssl
import threading
import unittest

from crews import CrewTest, await_true, inputs_of, mapped
from parties import NEW_KEY, PATIENCE, PSK, finish, port_of


class Wire:
    """Joins the caller at one port to the listener at another."""

    def __init__(self, test, port, target):
        self.door = test.enterContext(socket.create_server(("127.0.0.1", port)))
        self.door.settimeout(PATIENCE)
        self.ends, self.carried = [], 0
        test.addCleanup(self.cut)
        threading.Thread(target=self.join, args=[target], daemon=True).start()

    def reaches(self, target):
        with contextlib.suppress(ConnectionRefusedError):
            self.ends.append(socket.create_connection(("127.0.0.1", target)))
        return len(self.ends) == 2

    def join(self, target):
        with contextlib.suppress(OSError):
            self.ends.append(self.door.accept()[0])
            await_true(lambda: self.reaches(target))
            threading.Thread(target=self.carry, args=self.ends, daemon=True).start()
            self.carry(*reversed(self.ends))

    def carry(self, source, sink):
        with contextlib.suppress(OSError):
            while chunk := source.recv(1 << 16):
                sink.sendall(chunk)
                self.carried += len(chunk)
        with contextlib.suppress(OSError):
            sink.shutdown(socket.SHUT_WR)

    def cut(self):
        for end in self.ends:
            with contextlib.suppress(OSError), end:
                end.shutdown(socket.SHUT_RDWR)


class Interceptor(Wire):
    """Holds the parties' certificate, and so can end their TLS and pass on what it reads."""

    def __init__(self, test, port, target):
        self.folder = test.folder
        super().__init__(test, port, target)

    def secured(self, end, is_server):
        context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER if is_server else ssl.PROTOCOL_TLS_CLIENT)
        context.check_hostname = False
        context.load_verify_locations(self.folder / "own.pem")
        context.load_cert_chain(self.folder / "own.pem", self.folder / "own.key")
        if is_server:
            context.num_tickets = 0
        return context.wrap_socket(end, server_side=is_server)

    def join(self, target):
        with contextlib.suppress(OSError):
            self.ends.append(self.door.accept()[0])
            await_true(lambda: self.reaches(target))
            self.ends = [self.secured(end, end is self.ends[0]) for end in self.ends]
            while True:
                for source in select.select(self.ends, [], [])[0]:
                    if not (chunk := source.recv(1 << 16)):
                        return self.cut()
                    self.ends[source is self.ends[0]].sendall(chunk)


class Threads(CrewTest):
    def certified(self):
        self.shell(
            f"openssl req -x509 {NEW_KEY} -subj /CN=both -addext subjectAltName=IP:127.0.0.1 "
            "-keyout own.key -out own.pem 2>&1"
        )
        return "--cert own.pem --key own.key --ca own.pem --peer-name 127.0.0.1"

    def test_keys_and_certificates_protect_every_connection(self):
        for protection in PSK, self.certified():
            for party in self.start_both(f"--threads 4 {protection}", inputs_of("map", 9)):
                self.succeeds(party, mapped(9))
        alices, bobs = self.read("alice.stats"), self.read("bob.stats")
        self.assertEqual(sum(w["bytes_sent"] for w in alices["workers"]), alices["bytes_sent"])
        for alice, bob in zip(alices["workers"], bobs["workers"], strict=True):
            self.assertEqual(alice["bytes_sent"], bob["bytes_received"])
            self.assertGreater(alice["processor_seconds"], 0)

    def test_a_worker_turns_away_a_caller_without_the_key(self):
        here, there = self.hold_ports(2), self.hold_ports(2)
        inputs, flags = inputs_of("map", 9), f"--threads 2 {PSK}"
        alice = self.start("alice", f"--listen {there} {flags}", inputs)
        bob = self.start("bob", f"--connect 127.0.0.1:{here} {flags}", inputs)
        Wire(self, here, there)
        self.fails(self.start("bob", f"--connect 127.0.0.1:{there + 1}", inputs), "--psk")
        Wire(self, here + 1, there + 1)
        self.assertIn("refused a caller", self.succeeds(alice, mapped(9)))
        self.succeeds(bob, mapped(9))

    def test_a_list_of_hosts(self):
        inputs, flags = inputs_of("map", 9), f"127.0.0.1,127.0.0.2:{self.hold_ports(3)} --threads 3"
        alice = self.start("alice", f"--listen {flags}", inputs)
        self.succeeds(self.start("bob", f"--connect {flags}", inputs), mapped(9))
        self.succeeds(alice, mapped(9))

    def test_the_numbers_must_agree(self):
        for bobs, there in ("--threads 2", 2), ("--timeout 60", 1):
            alice, bob = self.start_both("--threads 3", inputs_of("map", 9), bobs_flags=bobs)
            self.fails(alice, rf"different number of workers \({there} there, 3 here\)")
            self.fails(bob, rf"different number of workers \(3 there, {there} here\)")

    def test_a_busy_port_is_named(self):
        port, inputs = self.hold_ports(2), inputs_of("map", 9)
        self.enterContext(socket.create_server(("127.0.0.1", port + 1)))
        alice = self.start("alice", f"--listen 127.0.0.1:{port} --threads 2", inputs)
        bob = self.start("bob", f"--connect 127.0.0.1:{port} --threads 2", inputs)
        self.fails(alice, f"worker 1: cannot listen on '127.0.0.1:{port + 1}'", 2)
        self.fails(bob, "closed the connection")

    def start_apart(self, workers, kind="map", protection=PSK):
        """Returns the parties, the first port that Bob calls, and the first that Alice has."""
        here, there = self.hold_ports(workers), self.hold_ports(workers)
        inputs, flags = inputs_of(kind, 9), f"--threads {workers} {protection}"
        alice = self.start("alice", f"--listen {there} {flags}", inputs)
        port_of(alice)
        return (
            (alice, self.start("bob", f"--connect 127.0.0.1:{here} {flags}", inputs)),
            here,
            there,
        )

    def assert_all_fail(self, parties, words):
        self.assertIn(words, "".join(self.fails(party, "error") for party in parties))

    def test_swapped_connections_are_refused(self):
        parties, here, there = self.start_apart(3)
        for own, other in (0, 0), (1, 2), (2, 1):
            Wire(self, here + own, there + other)
        self.assert_all_fail(parties, "has reached the peer's worker")

    def test_another_sessions_connection_is_refused(self):
        sessions = [self.start_apart(2) for _ in range(2)]
        for (_, here, there), (_, _, other) in zip(sessions, reversed(sessions), strict=True):
            Wire(self, here, there)
            Wire(self, here + 1, other + 1)
        self.assert_all_fail(sessions[0][0] + sessions[1][0], "belongs to another session")

    def test_another_holder_of_the_certificate_gets_no_seat(self):
        parties, here, there = self.start_apart(2, protection=self.certified())
        Wire(self, here, there)
        Interceptor(self, here + 1, there + 1)
        self.assert_all_fail(parties, "something between the parties ends its TLS")

    def test_a_lost_connection_ends_every_worker(self):
        for lost in range(3):  # the leader's, an idle one, and a busy one
            parties, here, there = self.start_apart(3, "endless")
            wires = [Wire(self, here + i, there + i) for i in range(3)]
            await_true(lambda w=wires: w[1].carried > 0 and w[2].carried > 1 << 20)
            wires[lost].cut()
            self.assert_all_fail(parties, "the peer closed the connection")

    def test_the_first_fault_or_failure_decides(self):
        fault, failure = "fault on secrets, such as", "assert failed"
        for a, alices, bobs in (
            ([4, 5, 6, 7], None, None),
            ([4, 5, 1, 7], fault, None),
            ([4, 1, 6, 3], fault, None),
            ([4, 3, 1, 7], failure, failure),
            ([1, 5, 6, 3], fault, None),
            ([4, 5, 6, 2], failure, failure),
        ):
            inputs = {"a": a}, {"b": [0] * 4}
            endings = [finish(party) for party in self.start_both("--threads 4", inputs, "checks")]
            with self.subTest(a=a):
                for ending, words in zip(endings, (alices, bobs), strict=True):
                    self.assertEqual(ending.status, 1 if words else 0, ending.err)
                    self.assertIn(words or "", ending.err)
                self.assertEqual(endings[0].out, "" if alices else '{"return": 57}\n')

    def test_an_assert_on_inputs_is_told_whatever_came_before(self):
        inputs = {"a": [4, 1, 6, 2]}, {"b": [0] * 4}
        alone = self.alone("--local", inputs, "checks")
        self.assertEqual(self.alone("--local --threads 4", inputs, "checks"), alone)

    def test_state_and_many_runs(self):
        (self.folder / "lines").write_text('{"b": 1}\n{"b": 10}\n')
        address, flags = f"127.0.0.1:{self.hold_ports(3)}", "--threads 3 --backend three-halves"
        inputs = {"a": 100}, {}
        alice = self.start(
            "alice",
            f"--listen {address} {flags} --state a --new-state --repeat --max-runs 4",
            inputs,
            "totals",
        )
        printed = ""
        for state in "--state b --new-state", "--state b":
            bobs_flags = f"--connect {address} {flags} {state} --each lines"
            ending = finish(self.start("bob", bobs_flags, inputs, "totals"))
            self.assertEqual(ending.status, 0, ending.err)
            printed += ending.out
        self.assertEqual(
            [json.loads(line)["out"] for line in printed.splitlines()],
            [[100 * (1 + run) + i * b for i in range(5)] for run, b in enumerate((1, 11, 12, 22))],
        )
        self.assertEqual(finish(alice).out, printed)
        costs = self.read("alice.stats")
        self.assertEqual(sum(w["and_gates"] for w in costs["workers"]), costs["and_gates"])


if __name__ == "__main__":
    unittest.main()
