"""Runs between two parties, and for clients."""

import json
import queue
import re
import subprocess
import threading
from pathlib import Path

import numpy as np
import pytest
from conftest import PATIENCE, compiled, finish, play, start

import pcf

MATCHES = """
PCF_TO_BOB int matches(PCF_PUBLIC int m, PCF_PUBLIC int n, PCF_ALICE const int prices[m],
                       PCF_BOB const int bids[n], PCF_TO_ALICE bool sold[m]) {
    int count = 0;
    for (int i = 0; i < m; i++)
        for (int j = 0; j < n; j++)
            if (bids[j] == prices[i]) count++, sold[i] = true;
    return count;
}"""
LOOKUP = "PCF_TO_BOB int at(PCF_ALICE const int table[3], PCF_BOB int i) { return table[i]; }"
TOTAL = """
PCF_TO_BOTH int add(PCF_STATE int *total, PCF_ALICE int a, PCF_BOB int b) {
    assert(b >= 0);
    return *total += a + b;
}"""
SCALE = """
PCF_TO_CLIENT int scale(PCF_ALICE int a, PCF_CLIENT int x, PCF_TO_BOB bool *is_odd) {
    assert(x != 13);
    *is_odd = x & 1;
    return a * x;
}"""


def alice_sells(peer):
    return peer.run(compiled(MATCHES), prices=np.array([10, 20, 30]))


def bob_bids(peer):
    return peer.run(compiled(MATCHES), bids=[30, 10])


def check_sale(alice, bob):
    assert (alice["sold"].tolist(), bob) == ([True, False, True], {"return": 2})
    assert alice.lengths == bob.lengths == {"m": 3, "n": 2}
    assert alice.stats["bytes_sent"] == bob.stats["bytes_received"] > 0


@pytest.mark.parametrize(
    "options", [{}, {"backend": "gmw"}, {"security": "malicious"}, {"link": "1mbit,1ms"}]
)
def test_each_learns_its_outputs_and_the_others_length(options, caplog):
    check_sale(*play(alice_sells, bob_bids, **options))
    assert "m = 3, the length of 'prices'" in caplog.text and "m = 3, from the peer" in caplog.text


def test_threads():
    program = compiled("""
PCF_TO_BOTH int below(PCF_ALICE const int a[6], PCF_BOB const int b[6]) {
    int total = 0;
#pragma omp parallel for reduction(+ : total)
    for (int i = 0; i < 6; i++) total += a[i] < b[i];
    return total;
}""")
    outputs = program.local(a=[1, 2, 3, 4, 5, 6], b=[4] * 6, threads=3)
    assert outputs == {"return": 3}
    assert [worker["and_gates"] > 0 for worker in outputs.stats["workers"]] == [True] * 3
    with pytest.raises(pcf.InputError, match="from 1 to 256 workers"):
        program.count(threads=2**40)


def test_keys():
    pcf.keygen("job.key")
    pcf.keygen("other.key")
    check_sale(*play(alice_sells, bob_bids, psk="job.key"))
    endings = play(alice_sells, bob_bids, bobs={"psk": "other.key"}, psk="job.key", timeout=1)
    assert [type(ending) for ending in endings] == [pcf.PeerError] * 2
    for options, cause in ({"psk": ""}, "psk takes a name"), ({"tls": True}, "not an option"):
        with pytest.raises(pcf.InputError, match=cause):
            pcf.listen(0, role="alice", **options)
    with pytest.raises(pcf.InputError, match="loopback"):
        pcf.listen("0.0.0.0:0", role="alice")


def test_certificates():
    for name in "alice", "bob":
        request = "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -noenc"
        request += f" -subj /CN={name} -keyout {name}.key -out {name}.pem"
        request += f" -addext subjectAltName=DNS:{name}"
        subprocess.run(request.split(), check=True, capture_output=True)
    alices, bobs = (
        {"cert": f"{own}.pem", "key": f"{own}.key", "ca": f"{other}.pem", "peer_name": other}
        for own, other in (("alice", "bob"), ("bob", "alice"))
    )
    check_sale(*play(alice_sells, bob_bids, alices, bobs))


def test_the_peer_may_be_pcfrun():
    compiled(MATCHES).save("matches.pcf")
    alice = start("pcfrun", "matches.pcf", "--alice", "--listen", 0, "--set", "prices=[10,20,30]")
    address = next(found[1] for line in alice.stderr if (found := re.search(r"on (\S+),", line)))
    with pcf.connect(address, role="bob") as peer:
        assert bob_bids(peer) == {"return": 2}
        assert json.loads(finish(alice)[0]) == {"sold": [True, False, True]}
        with pytest.raises(pcf.PeerError):
            bob_bids(peer)
    with pytest.raises(pcf.InputError, match="closed"):
        bob_bids(peer)


def test_a_bad_input_or_a_withheld_fault_leaves_the_connection_open():
    def bob(peer):
        with pytest.raises(pcf.InputError):
            peer.run(compiled(LOOKUP), i="one")
        with pytest.raises(pcf.ProgramError):
            peer.run(compiled(LOOKUP), i=3)
        return [peer.run(compiled(LOOKUP), i=i)["return"] for i in (2, 0)]

    served, answers = play(lambda peer: list(peer.repeat(compiled(LOOKUP), table=[5, 6, 7])), bob)
    assert (served, answers) == ([{}] * 3, [7, 5])


def test_max_runs():
    def bob(peer):
        return [peer.run(compiled(LOOKUP), i=0) for _ in range(3)]

    served, ending = play(
        lambda p: list(p.repeat(compiled(LOOKUP), table=[5, 6, 7], max_runs=2)), bob
    )
    assert (len(served), type(ending)) == (2, pcf.PeerError)


@pytest.mark.parametrize("security", ["semi-honest", "malicious"])
def test_state(security):
    def add(amounts, **options):
        def side(name, peer):
            return [peer.run(compiled(TOTAL), {name: amount})["return"] for amount in amounts]

        files = {"state": "alice.state"}, {"state": "bob.state"}
        return play(
            lambda p: side("a", p), lambda p: side("b", p), *files, security=security, **options
        )

    assert add([1, 2], new_state=True) == [[2, 6]] * 2
    assert [type(ending) for ending in add([-1])] == [pcf.ProgramError] * 2  # and marks nothing
    failures = add([-1], no_check=True)
    assert [type(ending) for ending in failures + add([1])] == [pcf.ProgramError] * 2 + [
        pcf.InputError
    ] * 2
    assert pcf.resume_state("alice.state") and pcf.resume_state("bob.state")
    assert add([10]) == [[26]] * 2


def test_a_setup_phase():
    def side(file, **inputs):
        def run(peer):
            peer.prepare(compiled(LOOKUP), file)
            outputs = peer.run(compiled(LOOKUP), prepared=file, **inputs)
            with pytest.raises(pcf.InputError):
                peer.run(compiled(LOOKUP), prepared=file, **inputs)
            return outputs

        return run

    assert play(side("a.prepared", table=[5, 6, 7]), side("b.prepared", i=1)) == [{}, {"return": 6}]


def test_requests_in_files():
    program = compiled(SCALE)
    request = program.share(x=7)
    request.save("one")
    endings = play(
        lambda p: p.run(program, a=6, request="one.alice"),
        lambda p: p.run(program, request="one.bob"),
    )
    assert endings == [{}, {"is_odd": True}]
    assert request.open("one.bob.reply", Path("one.alice.reply").read_bytes()) == {"return": 42}

    Path("inbox").mkdir()
    for x in 2, 13, 3:
        program.share(x=x).save(f"inbox/{x}")
    _, bobs = play(lambda p: p.answer(program, "inbox", a=10), lambda p: p.answer(program, "inbox"))
    assert sorted(map(str, bobs)) == ["None", "{'is_odd': False}", "{'is_odd': True}"]
    files = [[f"inbox/{x}.{end}" for end in ("key", "alice.reply", "bob.reply")] for x in (3, 13)]
    assert pcf.open_replies(*files[0]) == {"return": 30}
    with pytest.raises(pcf.ProgramError):
        pcf.open_replies(*files[1])


def test_clients_that_call():
    program, desks, answers = compiled(SCALE), (queue.Queue(), queue.Queue()), []

    def call():
        alice_at, bob_at = (desk.get(timeout=PATIENCE) for desk in desks)
        answers.extend(program.call(x=x, alice_at=alice_at, bob_at=bob_at) for x in (1, 2))

    def serve(desk, **inputs):
        return lambda peer: list(
            peer.serve(program, 0, on_listening=desk.put, max_runs=2, **inputs)
        )

    client = threading.Thread(target=call)
    client.start()
    _, bobs = play(serve(desks[0], a=10), serve(desks[1]))
    client.join()
    assert (answers, bobs) == (
        [{"return": 10}, {"return": 20}],
        [{"is_odd": True}, {"is_odd": False}],
    )
