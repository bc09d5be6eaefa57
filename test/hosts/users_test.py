"""Without a key, only the same user is a peer. Only root can start a party as another."""

import contextlib
import os
import shutil
import socket
import sys
import unittest

from parties import BIN, PATIENCE, PSK, SKIPPED, PartiesTest, await_line, has_ipv6, port_of, stopped

OTHER, NOBODY = 54321, 65534
MEND = "Without a key, both parties must belong to one user: give both --psk"


@contextlib.contextmanager
def acting_as(user):
    """Sockets that are made or accepted meanwhile are that user's."""
    os.seteuid(user)
    try:
        yield
    finally:
        os.seteuid(0)


def socket_of(user, host):
    with acting_as(user):
        made = socket.socket(socket.AF_INET6 if ":" in host else socket.AF_INET)
    made.settimeout(PATIENCE)
    return made


class Users(PartiesTest):
    def setUp(self):
        super().setUp()
        # Others may be unable to reach the build.
        shutil.copy(BIN / "pcfrun", self.folder)
        self.shell("chmod -R a+rX .")
        self.hosts = ["127.0.0.1", *(["[::1]", "[::ffff:127.0.0.1]"] if has_ipv6() else [])]

    def as_user(self, user):
        return {"user": user, "env": os.environ | {"PATH": f"{self.folder}:{os.environ['PATH']}"}}

    def test_another_user_gets_nothing_and_the_listener_waits(self):
        for host in self.hosts:
            alice = self.party("alice", "--listen 0")
            port = port_of(alice)
            with socket_of(OTHER, host) as caller, contextlib.suppress(ConnectionResetError):
                caller.connect((host.strip("[]"), port))
                caller.sendall(b"PCFF\xff\xff\0\0")
                self.assertEqual(caller.recv(1), b"")
            self.assertIn(f"another user (ID {OTHER} there, 0 here)", await_line(alice, "refused"))
            self.succeeds(self.connect(port, host=host))
            self.succeeds(alice)

    def test_a_listener_of_another_user_gets_nothing(self):
        for host in self.hosts[:2]:
            with socket_of(OTHER, host) as door:
                door.bind((host.strip("[]"), 0))
                door.listen()
                bob = self.connect(door.getsockname()[1], host=host)
                with acting_as(OTHER):
                    accepted = self.enterContext(door.accept()[0])
            self.fails(bob, f"another user .*{MEND}")
            self.assertEqual(accepted.recv(1), b"")

    def test_either_side_refuses_when_only_the_other_is_insecure(self):
        alice, port = self.listen("--insecure")
        self.fails(self.connect(port, **self.as_user(OTHER)), "another user")
        alice, port = self.listen(**self.as_user(OTHER))
        self.fails(self.connect(port, "--insecure"), "closed the connection")
        self.assertIn("another user", await_line(alice, "refused"))

    def test_a_closed_socket_is_not_taken_for_roots(self):
        alice, port = self.listen()
        with stopped(alice), socket_of(OTHER, "127.0.0.1") as caller:
            caller.connect(("127.0.0.1", port))
            caller.sendall(b"PCFF\xff\xff\0\0")
        self.assertIn("cannot learn the peer's user", await_line(alice, "refused"))
        self.succeeds(self.connect(port))
        self.succeeds(alice)

    def test_a_connection_that_nobody_accepts_is_sent_nothing(self):
        with socket.create_server(("127.0.0.1", 0)) as door:
            self.fails(self.connect(door.getsockname()[1], "--timeout 2"), "timed out")
            door.settimeout(PATIENCE)
            self.assertEqual(self.enterContext(door.accept()[0]).recv(1), b"")

    def test_users_that_a_namespace_cannot_tell_apart_are_refused(self):
        if self.spawn(["unshare", "--user", "true"]).wait(PATIENCE) != 0:
            self.skipTest("this host has no user namespaces")
        _, port = self.listen("--insecure", **self.as_user(OTHER))
        self.fails(self.connect(port, within=["unshare", "--user"]), "no number for it")

    def test_no_handler_of_crashes_is_given_a_partys_memory(self):
        if "asan" in self.shell("grep -ao __asan_init pcfrun || true"):
            self.skipTest("LeakSanitizer needs a process that can be dumped")
        alice, _ = self.listen(**self.as_user(OTHER))
        # The kernel gives root the files of a process that it will not dump.
        self.assertEqual(os.stat(f"/proc/{alice.pid}/mem").st_uid, 0)

    def test_who_may_meet(self):
        for flags, first, second in [
            ("", OTHER, OTHER),
            ("", NOBODY, NOBODY),
            ("--insecure", 0, OTHER),
            (PSK, OTHER, 0),
        ]:
            if first == NOBODY and "4294967295" not in self.shell("cat /proc/self/uid_map"):
                continue
            alice, port = self.listen(flags, **self.as_user(first))
            self.succeeds(self.connect(port, flags, **self.as_user(second)))
            self.succeeds(alice)


if __name__ == "__main__":
    try:
        with acting_as(OTHER):
            pass
    except OSError:
        print("Skipped: only root can act as another user.")
        sys.exit(SKIPPED)
    unittest.main()
