"""Runs the parties in two network namespaces of the test's own, joined only to each other."""

import os
import socket
import subprocess
import sys
import unittest

import guide_test
from parties import PSK, SKIPPED, await_line, await_work, expected, finish, has_ipv6, port_of

INSIDE = "PCF_TEST_IS_IN_NAMESPACE"
UNSHARE = ["unshare", "--map-root-user", "--net", "--mount"]
ADD_VETH = "ip link add name alice type veth peer name bob"


class TwoHosts(guide_test.Guide):
    """This process is Alice's host."""

    def setUp(self):
        super().setUp()
        holder = self.spawn(
            ["unshare", "--net", "sh", "-c", "echo; exec cat"], stdin=subprocess.PIPE
        )
        holder.stdout.readline()
        self.bobs_host = ["nsenter", f"--net=/proc/{holder.pid}/ns/net"]
        on_bob = " ".join(self.bobs_host)
        self.shell(f"""
            echo 192.0.2.1 alice.example >hosts
            mount --bind hosts /etc/hosts
            echo hosts: files >nsswitch.conf
            mount --bind nsswitch.conf /etc/nsswitch.conf
            ip link set dev lo up
            {ADD_VETH} netns {holder.pid}
            ip address add 192.0.2.1/24 dev alice
            ip link set dev alice up
            {on_bob} ip address add 192.0.2.2/24 dev bob
            {on_bob} ip link set dev bob up
        """)
        self.addCleanup(
            self.shell, "umount /etc/hosts /etc/nsswitch.conf; ip link delete dev alice"
        )

    def within(self, role):
        return self.bobs_host if role == "Bob" else []

    def adapt(self, script):
        return script

    def run_between(self, host, flags):
        inputs = {"rounds": 300}
        alice = self.party("alice", f"--listen {host}:0 {flags}", inputs)
        bob = self.connect(port_of(alice), flags, inputs, host, within=self.bobs_host)
        for party in alice, bob:
            self.succeeds(party, expected(300))

    def test_ipv6(self):
        if not has_ipv6():
            self.skipTest("this host has no IPv6")
        self.shell(f"""
            ip address add 2001:db8::1/64 dev alice nodad
            {" ".join(self.bobs_host)} ip address add 2001:db8::2/64 dev bob nodad
        """)
        self.run_between("[2001:db8::1]", PSK)

    def test_plain_tcp_needs_insecure(self):
        bob = self.connect(7000, host="alice.example", within=self.bobs_host)
        self.fails(bob, "pcftool keygen", status=2)
        self.run_between("192.0.2.1", "--insecure")

    def test_a_plain_socket_given_to_the_library_needs_insecure(self):
        door = self.enterContext(socket.create_server(("192.0.2.1", 0)))
        for flag, status in ("", 2), ("insecure", 0):
            caller = self.adopt(socket.create_connection(door.getsockname()), f"connect {flag}")
            for party in caller, self.adopt(door.accept()[0], f"listen {flag}"):
                ending = finish(party)
                self.assertEqual(ending.status, status, ending.err)
                self.assertEqual("not a loopback address" in ending.err, status != 0)

    def test_every_ipv6_address_is_no_ipv4_one(self):
        if not has_ipv6():
            self.skipTest("this host has no IPv6")
        alice = self.party("alice", f"--listen [::]:0 {PSK}")
        port = port_of(alice)
        self.assertRaises(ConnectionRefusedError, socket.create_connection, ("127.0.0.1", port))
        self.succeeds(self.connect(port, PSK, host="[::1]"))
        self.succeeds(alice)

    def test_a_name_is_waited_for_and_followed(self):
        hosts = self.folder / "hosts"
        bob = self.connect(7000, PSK, host="late.example")
        self.assertIn("'late.example'", await_line(bob, "to resolve"))
        hosts.write_text("127.0.0.2 late.example\n")
        self.assertIn("127.0.0.2:7000", await_line(bob, "to listen on"))
        alice = self.party("alice", f"--listen later.example:7000 {PSK}")
        await_line(alice, "to resolve")
        hosts.write_text("127.0.0.3 late.example later.example\n")
        for party in alice, bob:
            self.succeeds(party)

    def test_a_name_that_never_resolves(self):
        message = "timed out: cannot find the host of 'never.example:7000' within 1 s"
        self.fails(self.connect(7000, f"{PSK} --timeout 1", host="never.example"), message)
        self.fails(self.party("alice", "--listen never.example:7000 --timeout 1"), message, 2)
        self.fails(self.connect(7000, host="[::x]"), "not an IPv6 address", 2)

    def test_a_link_that_goes_down_times_both_out(self):
        inputs, flags = {"rounds": 4_000_000_000}, f"{PSK} --timeout 2"
        alice = self.party("alice", f"--listen 192.0.2.1:0 {flags}", inputs)
        bob = self.connect(port_of(alice), flags, inputs, "192.0.2.1", within=self.bobs_host)
        self.shell("sleep 0.5; ip link set dev alice down")
        for party in alice, bob:
            self.fails(party, "timed out")

    def test_a_link_that_goes_down_ends_public_work(self):
        flags = f"{PSK} --timeout 5"
        alice = self.start_public_work("alice", f"--listen 192.0.2.1:0 {flags}")
        address = f"192.0.2.1:{port_of(alice)}"
        bob = self.start_public_work("bob", f"--connect {address} {flags}", within=self.bobs_host)
        for party in alice, bob:
            await_work(party)
        self.shell("ip link set dev alice down")
        for party in alice, bob:
            self.fails(party, "timed out: the peer's host answered nothing for 5 s")


def main():
    if INSIDE in os.environ:
        unittest.main()
    os.environ["PATH"] += ":/usr/sbin:/sbin"
    probe = f"{' '.join(UNSHARE)} sh -c '{ADD_VETH} && mount --bind /etc/hosts /etc/hosts'"
    if subprocess.run(["sh", "-c", probe], check=False).returncode != 0:
        print("Skipped: this host does not let the test make network namespaces and a veth pair.")
        sys.exit(SKIPPED)
    os.execvpe(UNSHARE[0], [*UNSHARE, sys.executable, "-B", *sys.argv], os.environ | {INSIDE: "1"})


if __name__ == "__main__":
    main()
