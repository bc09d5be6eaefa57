"""The early check, `expect` and `log`."""

import json
import queue
import socket
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from conftest import PATIENCE, compiled, pcfrun, play

import pcf

OLDER = """
PCF_TO_BOTH int older(PCF_PUBLIC int n, PCF_ALICE const int born[n], PCF_BOB int year) {
    int count = 0;
    for (int i = 0; i < n; i++) assert(born[i] > 1900);
    for (int i = 0; i < n; i++) count += born[i] < year;
    return count;
}"""
# Only a check that takes a secret branch can reach its assert. An input has an option's name.
KNOWN = OLDER.replace("assert(", "if (born[i] != 0) assert(").replace("year", "key")
LOOKUP = "PCF_TO_BOB int at(PCF_ALICE const int table[3], PCF_BOB int i) { return table[i]; }"
SCALE = "PCF_TO_CLIENT int scale(PCF_ALICE int a, PCF_CLIENT int x) { return a * x; }"
OTHER_HASH = "0" * 64


def lines(name, *fields):
    records = [json.loads(line) for line in Path(name).read_text().splitlines()]
    return [tuple(each[field] for field in fields) for each in records] if fields else records


def bob_asks(peer):
    return peer.run(compiled(OLDER), year=1960)


def test_a_run_checks_its_own_inputs_first():
    def alice(peer):
        assert peer.run(compiled(OLDER), born=[1950, 1987]) == {"return": 1}
        return peer.run(compiled(OLDER), born=[1950, 196])

    failure, told = play(alice, lambda peer: [bob_asks(peer), bob_asks(peer)], {"log": "log"})
    assert type(failure) is type(told) is pcf.ProgramError
    assert "source.c:" in str(failure) and "in iteration 2 " in str(failure)
    assert "the peer has withdrawn" in str(told) and "source.c" not in str(told)
    assert lines("log", "status", "begun") == [(0, True), (1, False)]


def run_both(source, alices, bobs):
    """Gives what each side's pcf.run returns or raises."""
    program, addresses = compiled(source), queue.Queue()
    with ThreadPoolExecutor(2) as pool:
        alice = pool.submit(
            pcf.run, program, role="alice", listen=0, on_listening=addresses.put, **alices
        )
        address = addresses.get(timeout=PATIENCE)
        bob = pool.submit(pcf.run, program, role="bob", connect=address, **bobs)
    return [side.exception() or side.result() for side in (alice, bob)]


def test_a_bad_row_is_found_with_no_peer():
    with socket.socket() as unanswered:
        unanswered.bind(("127.0.0.1", 0))
        address = f"127.0.0.1:{unanswered.getsockname()[1]}"
        meeting = {"role": "alice", "connect": address, "timeout": 0.05, "log": "log"}
        with pytest.raises(pcf.ProgramError, match=r"(?s)source.c:\d+.*iteration 3 .*not there"):
            pcf.run(compiled(KNOWN), born=[1950, 0, 196], **meeting)
        with pytest.raises(pcf.InputError):
            pcf.run(compiled(KNOWN), born=["soon"], **meeting)
        for inputs in {"born": [1950, 0]}, {"born": [196], "no_check": True}:
            with pytest.raises(pcf.PeerError):
                pcf.run(compiled(KNOWN), **inputs, **meeting)
    assert lines("log", "status", "begun") == [(1, False), (2, False), (3, False), (3, False)]
    with pytest.raises(pcf.InputError, match="either listen or connect"):
        pcf.run(compiled(KNOWN), role="alice", born=[1950])


def test_one_run_checks_and_then_meets():
    pcf.keygen("key")
    alice, bob = {"psk": "key", "log": "log"}, {"psk": "key", "key": 1960}
    assert run_both(KNOWN, alice | {"born": [1950, 1987]}, bob) == [{"return": 1}] * 2
    failure, told = run_both(KNOWN, alice | {"born": [0, 196]}, bob)
    assert "in iteration 2 " in str(failure) and "Bob has been told" in str(failure)
    assert type(told) is pcf.ProgramError and "the peer has withdrawn" in str(told)
    assert lines("log", "status", "begun") == [(0, True), (1, False)]
    assert all(peer.startswith("127.0.0.1:") for (peer,) in lines("log", "peer"))


def test_a_lazy_peer_checks_before_its_first_call_meets():
    peer = pcf.listen(0, role="alice", lazy=True, timeout=0.05)
    with peer, pytest.raises(pcf.ProgramError, match="in iteration 2 "):
        next(peer.repeat(compiled(KNOWN), born=[0, 196]))
    with pytest.raises(pcf.InputError, match="has been closed"):
        peer.run(compiled(KNOWN), born=[1950])
    assert (
        play(
            lambda peer: list(peer.repeat(compiled(KNOWN), born=[1950, 1987])),
            lambda peer: [peer.run(compiled(KNOWN), key=year) for year in (1960, 1990)],
            lazy=True,
        )
        == [[{"return": 1}, {"return": 2}]] * 2
    )


def test_no_check_leaves_it_to_the_run():
    for failure in play(lambda peer: peer.run(compiled(OLDER), born=[3], no_check=True), bob_asks):
        assert type(failure) is pcf.ProgramError and "an assert failed" in str(failure)


def test_expect():
    program = compiled(OLDER)
    assert program.simulate(born=[1950], year=1960, expect=program.hash.upper()) == {"return": 1}
    for call in program.simulate, program.local, program.count, program.report, program.share:
        with pytest.raises(pcf.InputError, match=f"its SHA-256 is {program.hash}"):
            call(born="not read", expect=OTHER_HASH)
    for wrong in program.hash[:16], "":
        with pytest.raises(pcf.InputError, match="expect takes"):
            program.check(role="alice", born=[1950], expect=wrong)

    def alice(peer):
        with pytest.raises(pcf.InputError, match="not the program"):
            peer.run(compiled(LOOKUP), table=[1, 2, 3])
        return peer.run(program, born=[1950])

    assert play(alice, bob_asks, {"expect": program.hash, "log": "log"}) == [{"return": 1}] * 2
    assert lines("log", "program", "status") == [(compiled(LOOKUP).hash, 2), (program.hash, 0)]


def test_the_log_is_pcfruns():
    program = compiled(OLDER)
    program.local(born=[1951, 1987], year=1963, log="log")
    pcfrun(program, "--local", "--set", "born=[1951,1987]", "--set", "year=1963", "--log", "log")
    ours, theirs = (each | {"time": "", "seconds": 0} for each in lines("log"))
    assert ours == theirs and ours["public"] == {"n": 2}


def test_every_run_has_a_line():
    def bob(peer):
        with pytest.raises(pcf.InputError):
            peer.run(compiled(LOOKUP), i="one")
        with pytest.raises(pcf.ProgramError):
            peer.run(compiled(LOOKUP), i=3)
        return peer.run(compiled(LOOKUP), i=2)

    def alice(peer):
        return list(peer.repeat(compiled(LOOKUP), table=[5, 6, 7]))

    pcf.keygen("key")
    _, outputs = play(alice, bob, {"log": "alice"}, {"log": "bob"}, psk="key")
    assert lines("alice", "role", "status", "protection") == [("alice", 0, "psk")] * 2
    assert lines("bob", "status", "begun") == [(2, False), (1, True), (0, True)]
    last = lines("bob")[-1]
    assert last["peer"].startswith("127.0.0.1:") and last.items() >= outputs.stats.items()


def test_clients_are_logged():
    program = compiled(SCALE)
    for x in 2, 3:
        program.share(x=x).save(f"r{x}")
    play(
        lambda peer: peer.answer(program, ["r2.alice", "r3.alice"], a=5),
        lambda peer: peer.answer(program, ["r2.bob", "r3.bob"]),
        log="log",
    )
    assert sorted(lines("log", "role", "status")) == [("alice", 0)] * 2 + [("bob", 0)] * 2


def test_a_peer_who_never_comes_is_logged():
    with pytest.raises(pcf.PeerError):
        pcf.listen(0, role="alice", timeout=0.05, log="log")
    assert lines("log", "program", "status", "begun") == [(None, 3, False)]


def test_a_log_that_cannot_be_written():
    program = compiled(OLDER)
    with pytest.raises(pcf.InputError, match="cannot append") as refusal:
        program.simulate(born=[1950], year=1960, log="nowhere/log")
    assert refusal.value.outputs is None
    with pytest.raises(pcf.InputError, match="cannot append") as failure:
        program.simulate(born=[1950], year=1960, log="/dev/full")
    assert failure.value.outputs == {"return": 1}
    with pytest.raises(pcf.InputError, match="would append"):
        pcf.listen(0, role="alice", psk="key", log="./key")
