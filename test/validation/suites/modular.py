"""Chains of arithmetic on secret moduli, where each remainder shortens the next division."""

import random

from toolchain import BACKENDS
from trial import ROW_FUNCTION, Trial

from suites.integers import bit_precise

ROWS = 24
STEPS = 14
OPERANDS = 3


def dividend(rng, wide, names):
    """Signed arithmetic is done as unsigned, so that it may wrap."""
    x, y, z = (f"(U){rng.choice(names[-3:])}" for _ in range(3))
    other = f"(U){rng.choice(names)}"
    small = f"(U){rng.choice([-4, -3, -1, 1, 2, 3, 8, 31])}"
    forms = [
        f"{x} * {y}",
        f"{x} * {other}",
        f"{x} + {y}",
        f"{x} - {y}",
        f"{x} + {y} + {z} + {other}",
        f"{x} * {small}",
        f"{x} * {small} + {y}",
        f"{x} * {other} + {y}",
        f"{x} << {rng.randrange(wide.bits)}",
        x,
    ]
    return f"(W)({rng.choice(forms)})"


def step(rng, narrow, wide, names):
    x, y = rng.choices(names[-3:], k=2)
    unsigned = bit_precise(narrow.bits, signed=False).name
    modulus = f"(W){rng.choice(['m', 'm', 'm', 'n', f'({unsigned})m'])}"
    divided = dividend(rng, wide, names)
    return rng.choices(
        [
            f"{divided} % {modulus}",
            f"{divided} / {modulus}",
            f"b[0] >> {len(names)} & 1 ? {x} : {y}",
            f"b[0] >> {len(names)} & 1 ? (T)({divided} % {modulus}) : {x}",
            f"({unsigned}){x} < ({unsigned}){y} ? {x} : {y}",
            f"z ? (T)({divided} % (W)z) : {x}",
        ],
        weights=[8, 1, 1, 2, 1, 1],
    )[0]


def make(seed):
    rng = random.Random(seed)
    bits = rng.choice([5, 8, 16, 31, 32, 64, 70])
    narrow = bit_precise(bits, signed=rng.random() < 0.5)
    # The quotient of the least W by -1 would overflow, so no modulus is -1.
    wide = bit_precise(rng.choice([bits + 1, bits + 4, 2 * bits, 2 * bits + 3]), narrow.signed)

    def value(*excluded):
        while (drawn := narrow.edgy_value(rng)) in excluded:
            pass
        return narrow.to_words(drawn)

    words = narrow.words
    inputs = {
        "p": [[0]] * ROWS,
        "a": [value(0, -1) + value(0, -1) + value(-1) for _ in range(ROWS)],
        "b": [[rng.getrandbits(64), *value(), *value(), *value()] for _ in range(ROWS)],
    }
    names = [f"v{i}" for i in range(OPERANDS)]
    lines = [f"T {name} = {narrow.read('a', i * words)};" for i, name in enumerate("mnz")]
    lines += [f"T {name} = {narrow.read('b', 1 + i * words)};" for i, name in enumerate(names)]
    for i in range(STEPS):
        name = f"v{len(names)}"
        lines.append(f"T {name} = {step(rng, narrow, wide, names)};")
        lines += [f"out[{i * words + k}] = (__int128){name} >> {64 * k};" for k in range(words)]
        names.append(name)
    types = {"T": narrow, "W": wide, "U": bit_precise(wide.bits, signed=False)}
    lines = [f"typedef {type_.name} {name};" for name, type_ in types.items()] + lines
    code = f"{ROW_FUNCTION} {{\n" + "".join(f"    {line}\n" for line in lines) + "}\n"
    backend, is_gates_only = rng.choice(BACKENDS), rng.random() < 0.5
    return Trial(code, inputs, STEPS * words, backend=backend, is_gates_only=is_gates_only)
