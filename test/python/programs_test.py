"""Compiling, and all that runs without a peer."""

import html
import importlib.resources
import pickle
import signal
import threading
from pathlib import Path

import pytest
from conftest import compiled, finish, pcfrun, start

import pcf

SCORE = """
PCF_TO_BOTH int score(PCF_PUBLIC int n, PCF_ALICE const int weights[n], PCF_BOB const int x[n]) {
    int sum = 0; // "<b>" & more
    for (int i = 0; i < n; i++) sum += weights[i] / (x[i] | 1) + ("<b>"[0] - '<');
    printf("sum %d\\n", sum);
    return sum;
}"""
ENDLESS = """
PCF_TO_BOTH unsigned spin(PCF_PUBLIC uint64_t rounds, PCF_ALICE unsigned a, PCF_BOB unsigned b) {
    for (uint64_t i = 0; i < rounds; i++) a = a * a ^ b;
    return a;
}"""


def test_the_package_is_typed_and_has_its_commands():
    assert importlib.resources.files(pcf).joinpath("py.typed").is_file()
    assert finish(start("pcfrun", "--version"))[0] == f"pcfrun {pcf.__version__}\n"
    assert Path(finish(start("pcfcc", "--print-include-dir"))[0].strip(), "pcf.h").is_file()


def test_compile_gives_what_pcfcc_does():
    Path("headers").mkdir()
    Path("headers/more.h").write_text("#define MORE 2")
    source = '#include <pcf.h>\n#include "more.h"\n'
    source += "PCF_TO_BOB int f(PCF_BOB int x) { return x * K + MORE; }"
    Path("-f.c").write_text(source)
    program = pcf.compile("-f.c", include="headers", define={"K": 10}, optimize=1)
    finish(start("pcfcc", "./-f.c", "-Iheaders", "-DK=10", "-O1", "-o", "f.pcf"))
    assert bytes(program) == bytes(pcf.load("f.pcf")) == bytes(pickle.loads(pickle.dumps(program)))
    assert program.simulate(x=4) == {"return": 42}
    assert program.hash in program.info()


def test_the_compilers_messages():
    with pytest.raises(pcf.ProgramError, match=r"(?s)^source.c:1:22: error: use of undeclared.*\^"):
        pcf.compile(source="int f(void) { return missing; }")
    with pytest.warns(pcf.CompileWarning, match="careful"):
        pcf.compile(
            source="#include <pcf.h>\n#warning careful\nPCF_TO_BOB int f(void) { return 1; }"
        )
    for call, cause in (pcf.compile, "absent.c"), (pcf.load, "absent.pcf"), (pcf.load, __file__):
        with pytest.raises(pcf.InputError, match=cause):
            call(cause)


def test_simulate_and_local(capsys):
    inputs = {"weights": [90, 60], "x": [3, 5]}
    assert compiled(SCORE).simulate(**inputs) == {"return": 42}
    assert capsys.readouterr().err == "sum 42\n"
    for options in {}, {"backend": "gmw"}, {"security": "malicious"}, {"gates_only": True}:
        outputs = compiled(SCORE).local(inputs, **options)
        assert outputs == {"return": 42}
        assert outputs.stats["and_gates"] == compiled(SCORE).count(n=2, **options)["and_gates"] > 0


def test_a_link_chooses_the_backend():
    program, slow = compiled(SCORE), {"link": "1mbit,1ms", "gates_only": True}
    counted = program.count(n=500, **slow)
    assert counted["backend"] == program.report(n=500, **slow)["backend"] == "gmw"
    outputs = program.local(weights=[1] * 500, x=[0] * 500, **slow)
    assert outputs == program.simulate(weights=[1] * 500, x=[0] * 500)
    assert outputs.stats["backend"] == "gmw"
    assert program.count(n=500, backend="half-gates", **slow)["backend"] == "half-gates"
    for link, cause in ("100mbit", "--link '100mbit'"), (100, "link takes a str"):
        with pytest.raises(pcf.InputError, match=cause):
            program.count(n=2, link=link)


def test_count_gives_what_pcfrun_does():
    ours, theirs = compiled(SCORE).count(n=9), pcfrun(compiled(SCORE), "--count", "--set", "n=9")
    assert ours | {"seconds": 0} == theirs | {"seconds": 0}


def test_check_tries_one_partys_inputs():
    program = compiled("void f(PCF_ALICE int a, PCF_BOB int b) { assert(a > 0); }")
    assert len(program.check(role="alice", a=1)["checked"]) == 1
    assert len(program.check(role="bob", b=1)["unchecked"]) == 1
    with pytest.raises(pcf.ProgramError, match="source.c:.*assertion failed"):
        program.check(role="alice", a=0)


def test_an_estimate_is_marked():
    program = compiled("PCF_TO_BOB int f(PCF_ALICE int a) { return pcf_reveal(a); }")
    assert program.count()["counted"] == program.report()["counted"] == "to-reveal"
    assert program.count(a=1)["counted"] == program.report(a=1)["counted"] == "on-samples"
    program = compiled("""
    PCF_TO_BOB int f(PCF_PUBLIC int n, PCF_ALICE const struct person all[n], PCF_BOB unsigned b) {
        for (unsigned turns = pcf_reveal(all[n - 1].id ^ b); turns > 0; turns--) b += b < all[0].id;
        return b;
    }""")
    people = [(1, "é", "SOUTH", "2000-01-02", float("nan"), True), (9, "", 0, 0, 0.1, False)]
    few, many = (program.report(all=people, b=b)["and_gates"] for b in (8, 0))
    assert program.count(all=people, b=0)["and_gates"] == many > few
    long = compiled(SCORE).report(n=20000, gates_only=True, max_exact_steps=1000)
    assert long["extrapolated"] is True


def test_a_report_is_a_mapping_a_text_and_a_page():
    report = compiled(SCORE).report(weights=[1, 2, 3])
    assert report["and_gates"] == compiled(SCORE).count(n=3)["and_gates"]
    assert "Who learns what" in str(report)
    assert html.unescape(report._repr_html_().split('srcdoc="')[1].split('"')[0]) == report.html
    assert "&lt;b&gt;" in report.html and '"<b>"' not in report.html


def test_each_status_has_its_error():
    program = compiled("PCF_TO_BOB int f(PCF_BOB int x) { assert(x > 0); return x; }")
    with pytest.raises(pcf.ProgramError, match="source.c:.*assert"):
        program.simulate(x=0)
    with pytest.raises(pcf.ProgramError, match="max-steps"):
        compiled(ENDLESS).count(rounds=10**9, max_steps=1000)
    for keywords, cause in [
        ({}, "no value is given for 'x'"),
        ({"x": 1, "y": 2}, "'y' is not an input of 'f'"),
        ({"x": 1, "seed": 1}, "'seed' is not an option of local"),
        ({"x": 1, "security": "none"}, "semi-honest or malicious"),
        ({"x": 1, "max_memory": -1}, "max_memory takes"),
        ({"x": 1, "pad": True}, "pad takes"),
    ]:
        with pytest.raises(pcf.InputError, match=cause):
            program.local(**keywords)
    kinds = pcf.ProgramError, pcf.InputError, pcf.PeerError
    assert [kind.status for kind in kinds if issubclass(kind, pcf.Error)] == [1, 2, 3]


def test_an_input_may_have_the_name_of_an_option():
    program = compiled(
        "PCF_TO_BOB uint64_t f(PCF_BOB uint64_t seed) {"
        "uint64_t r; pcf_random(&r, 8); return r ^ seed; }"
    )
    first, second = (program.simulate({"seed": seed}, seed=5)["return"] for seed in (0, 1))
    assert first ^ second == 1
    assert program.simulate(seed=5) != program.simulate(seed=5)


def test_progress_and_the_gil():
    """A thread sees the run go on, and the run's callback stops it."""
    seen, has_looked = [], threading.Event()

    def progress(done, total):
        seen.append((done, total))
        if has_looked.is_set() and done > 0:
            raise StopIteration

    threading.Timer(0.2, has_looked.set).start()
    with pytest.raises(StopIteration):
        compiled(ENDLESS).local(rounds=10**15, a=1, b=2, progress=progress)
    assert seen == sorted(seen) and seen[-1][1] is None
    outputs = compiled(ENDLESS).local(rounds=2, a=1, b=2, progress=lambda *now: seen.append(now))
    assert seen[-1] == (outputs.stats["and_gates"],) * 2


WAITS = {
    "simulate": "program.simulate(rounds=10**15, a=1, b=2)",
    "count": "program.count(rounds=10**15, max_exact_steps=10**12)",
    "local": "program.local(rounds=10**15, a=1, b=2, progress=True)",
    "listen": "pcf.listen(0, role='alice', timeout=1000)",
    "connect": "pcf.connect(unused, role='bob', timeout=1000)",
    "run": "pcf.connect(idle.get(), role='bob', timeout=1000).run(program, rounds=1, b=2)",
}


@pytest.mark.parametrize("wait", WAITS)
def test_ctrl_c_stops_every_wait(wait):
    compiled(ENDLESS).save("spin.pcf")
    script = f"""
import os, pcf, queue, signal, socket, threading
signal.signal(signal.SIGINT, signal.default_int_handler)
program = pcf.load("spin.pcf")
reserved = socket.socket()
reserved.bind(("127.0.0.1", 0))
unused = f"127.0.0.1:{{reserved.getsockname()[1]}}"
idle, kept = queue.Queue(), []
listen = lambda: kept.append(pcf.listen(0, role="alice", on_listening=idle.put))
threading.Thread(target=listen, daemon=True).start()
threading.Timer(0.5, os.kill, [os.getpid(), signal.SIGINT]).start()
{WAITS[wait]}
"""
    _, err = finish(start("python", "-c", script), status=-signal.SIGINT)
    assert err.rstrip().endswith("KeyboardInterrupt")
