"""Runs the parties in two network namespaces of the test's own, joined only to each other."""

import os
import subprocess
import sys
import unittest

import guide_test
from parties import PSK, SKIPPED, await_work, expected, port_of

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
            ip link set dev lo up
            {ADD_VETH} netns {holder.pid}
            ip address add 192.0.2.1/24 dev alice
            ip link set dev alice up
            {on_bob} ip address add 192.0.2.2/24 dev bob
            {on_bob} ip link set dev bob up
        """)
        self.addCleanup(self.shell, "umount /etc/hosts; ip link delete dev alice")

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
        if not os.path.exists("/proc/net/if_inet6"):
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
