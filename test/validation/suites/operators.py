"""Every integer operator on all pairs from two lists of values. Each operand is in turn a constant,
public at run time, and secret."""

import itertools
import random

from trial import ROW_FUNCTION, Trial

from suites.integers import bit_precise, both_signs, standard

KINDS = ("constant", "public", "secret")
PAIRS_OF_KINDS = list(itertools.product(KINDS, KINDS))
CONSTANTS_PER_TRIAL = 16  # each is a copy of the code

# Two constants never reach the tools as such, as Clang folds them.
MIXED_KINDS = [kinds for kinds in PAIRS_OF_KINDS if kinds != ("constant", "constant")]

BYTE_TYPES = both_signs(standard, 8) + both_signs(bit_precise, 8)
WIDE_TYPES = [
    *both_signs(standard, 16, 32, 64, 128),
    *both_signs(bit_precise, 2, 13, 33, 63, 65, 127, 200, 257),
]


def spread(items):
    """A fixed order in which any prefix is a fair sample."""
    random.Random(0).shuffle(items)
    return items


def byte_trials():
    """Triples of a type, the kinds, and which share of the constants. Two secrets come first."""
    trials = spread(
        [
            (type_, kinds, share)
            for type_, kinds in itertools.product(BYTE_TYPES, MIXED_KINDS)
            for share in range(256 // CONSTANTS_PER_TRIAL if "constant" in kinds else 1)
        ]
    )
    first = (bit_precise(8, signed=True), ("secret", "secret"), 0)
    return sorted(trials, key=lambda trial: trial != first)


BYTE_TRIALS = byte_trials()
WIDE_TRIALS = spread(list(itertools.product(WIDE_TYPES, MIXED_KINDS)))
# Products this wide are split into parts. They are slow, so they come last.
WIDE_TRIALS += itertools.product(
    both_signs(bit_precise, 1100), [("secret", "secret"), ("public", "secret")]
)


def binary_results(type_):
    """Expressions of X and Y, with guards only where C leaves the result undefined."""
    undefined = "Y == 0"
    if type_.signed and type_.bits == type_.promoted_bits:
        undefined += f" || (X == {type_.literal(type_.low)} && Y == -1)"
    count = f"((uint16_t)Y % {type_.promoted_bits}u)"
    truths = [f"X {operator} Y" for operator in ("<", "<=", ">", ">=", "==", "!=", "&&", "||")]
    return [
        *(f"X {operator} Y" for operator in "+-*&|^"),
        *(f"{undefined} ? X : X {operator} Y" for operator in "/%"),
        *(f"X {operator} {count}" for operator in ("<<", ">>")),
        " | ".join(f"({truth}) << {i}" for i, truth in enumerate(truths)),
    ]


def other_results(type_):
    unsigned = f"(unsigned _BitInt({type_.bits}))"
    count = f"((uint16_t)Y % {type_.bits}u)"
    rest = f"(({type_.bits} - {count}) % {type_.bits})"
    overflows = ["add", "sub"] + (["mul"] if type_.bits <= 128 else [])
    return [
        *("-X", "~X", "!X", "X * X", "X < Y ? X : Y", "X < 0 ? -X : X"),
        *(
            "X <= Y ? Y : X",
            "({ T z[] = {X, Y}, t = X; if (Y < X) *z = Y, z[1] = t; *z ^ z[1] / 2; })",
        ),
        *(f"({name})X" for name in ("bool", "int8_t", "uint16_t", "int32_t", "_BitInt(5)")),
        *(f"({{ T z = X; {step}; }})" for step in ("++z", "--z", "z += Y", "z *= Y")),
        f"{unsigned}X << {count} | {unsigned}X >> {rest}",
        f"{unsigned}X >> {count} | {unsigned}X << {rest}",
        f"__builtin_popcountg({unsigned}X)",
        *(f"__builtin_{end}g({unsigned}X, {type_.bits})" for end in ("clz", "ctz")),
        *(f"({{ T z; __builtin_{name}_overflow(X, Y, &z); }})" for name in overflows),
    ]


def make_trial(type_, kinds, values, results, piece_bits):
    """Each result is stored whole, in one piece or else in 64-bit pieces."""
    pieces = type_.words
    widened = f"(unsigned _BitInt({piece_bits * pieces}))"
    stores = "".join(
        f" \\\n    {{ __auto_type r = {widened}({result});"
        + "".join(f" *next++ = r >> {64 * i};" for i in range(pieces))
        + " }"
        for result in results
    )

    inputs = {"p": [0], "a": [0], "b": [0]}
    loops, operands = "", []
    for name, kind, side, party in zip("xy", kinds, values, "ab", strict=True):
        if kind == "constant":
            operands.append([type_.literal(value) for value in side])
            continue
        array = "p" if kind == "public" else party
        start = f"{len(inputs[array])} + {name}i * {type_.words}"
        inputs[array] += [word for value in side for word in type_.to_words(value)]
        loops += f"    for (int {name}i = 0; {name}i < {len(side)}; {name}i++) {{\n"
        loops += f"    const T {name} = {type_.read(array, start)};\n"
        operands.append([name])
    uses = "".join(f"    APPLY({x}, {y})\n" for x, y in itertools.product(*operands))
    code = (
        f"#undef APPLY\n#define APPLY(X, Y){stores}\n{ROW_FUNCTION} {{\n"
        f"    typedef {type_.name} T;\n    uint{piece_bits}_t *next = (void *)out;\n"
        f"{loops}{uses}    {'}' * loops.count('{')}\n}}\n"
    )
    bits = len(values[0]) * len(values[1]) * len(results) * pieces * piece_bits
    return Trial(code, {name: [words] for name, words in inputs.items()}, (bits + 63) // 64)


def make_bytes(seed):
    type_, kinds, first = BYTE_TRIALS[seed % len(BYTE_TRIALS)]
    everything = range(type_.low, type_.high + 1)
    share = everything[first :: 256 // CONSTANTS_PER_TRIAL]
    values = [share if kind == "constant" else everything for kind in kinds]
    return make_trial(type_, kinds, values, binary_results(type_), type_.promoted_bits)


def make_wide(seed):
    type_, kinds = WIDE_TRIALS[seed % len(WIDE_TRIALS)]
    rng = random.Random(seed)
    boundaries = [0, 1, type_.wrap(-1), type_.high, type_.wrap(1 << type_.bits - 1)]
    extra = 2 if type_.bits > 128 else 4 if type_.bits > 64 else 9
    values = [boundaries + [type_.edgy_value(rng) for _ in range(extra)] for _ in kinds]
    results = binary_results(type_) + other_results(type_)
    if type_.bits > 1024:
        results = ["X * Y", "X * X", "X * (int64_t)Y", "(X >> 40) * (Y >> 500)", "X - Y"]
    return make_trial(type_, kinds, values, results, 32 if type_.bits <= 32 else 64)
