"""Expressions that look like something which the tools treat specially, or just fail to."""

from suites.integers import bit_precise, standard
from suites.random_programs.expressions import COMPARISONS, ExpressionMaker


class CornerMaker(ExpressionMaker):
    def address_shaped(self):
        """A number with the layout of pcf/address.h, often in or beside a live object."""
        generation, number = self.pick(0, 0, 0, 1, 2), self.pick(1, 1, 2, self.rng.randrange(24))
        offset = self.pick(0, 1 << 30, 1 << 30) + self.pick(0, 5, self.rng.randint(-4, 40))
        return (7 << 60 | generation << 56 | number << 32) + offset

    def address_lookalike(self, depth):
        type_, number = standard(64, self.chance(0.5)), self.address_shaped()
        near = self.pick(number + self.rng.randint(1, 9), self.address_shaped(), 0)
        x, y, test = type_.literal(number), type_.literal(near), self.condition(depth - 1)
        value = self.pick(
            f"({test} ? {x} : {y})",
            f"({test} ? {x} : {y})",
            f"({test} ? {x} : {self.input(type_)})",
            f"({y} ^ (({y} ^ {x}) & -({type_.name}){test}))",
            f"(({type_.name}[]){{{x}, {y}}}[{test}])",
            f"({x} + {self.narrow_value(0)})",
        )
        other = self.pick(self.condition(0), self.narrow_value(0), self.leaf(), self.input(type_))
        moved = f"({value} {self.pick('+', '+', '-', '^')} {other})"
        return self.pick(
            value,
            moved,
            moved,
            f"({moved} - {x})",
            f"({self.pick(value, moved)} {self.pick(*COMPARISONS)} {self.pick(x, y, other)})",
        )

    def count_type(self, shifted):
        """A type that has no value too large for a shift of `shifted`."""
        return bit_precise(self.rng.randint(1, shifted.promoted_bits.bit_length() - 1), False)

    def narrow_shift(self, depth):
        type_ = self.integer_type()
        name = self.count_type(type_).name
        count = f"({name}){self.expression(depth - 1)}"
        if self.chance(0.5):
            count = f"({count} {self.pick('+', '-', '*')} ({name}){self.operand(0)})"
        return f"(({type_.name}){self.expression(depth - 1)} {self.pick('<<', '>>')} {count})"

    def near_rotation(self, depth):
        """Two shifts whose counts add up to about the width, until they wrap or are masked."""
        type_ = standard(self.pick(8, 8, 16, 32, 64), self.chance(0.1))
        bits, x = type_.bits, f"({type_.name}){self.expression(depth - 1)}"
        whole = self.pick(bits, bits, bits, 0, bits - 1, 2 * bits)
        if self.chance(0.6):
            name = self.count_type(type_).name
            count = f"({name}){self.leaf()}"
            back = f"(({name}){whole} - {count})"
        else:
            masks = [min(m, type_.promoted_bits) - 1 for m in (bits, bits, 2 * bits, bits // 2)]
            source = f"(unsigned){self.leaf()}"
            count = f"({source} & {self.pick(*masks)})"
            back = f"(({whole} - {self.pick(source, count)}) & {self.pick(*masks)})"
        first, second = self.rng.sample(["<<", ">>"], 2)
        join = self.pick("|", "|", "|", "^", "+")
        return f"(({type_.name})(({x} {first} {count}) {join} ({x} {second} {back})))"

    def overflowing_quotient(self, depth):
        """Often the least value over -1, and then something that depends on the result's range."""
        type_ = self.pick(*(t for t in self.types if t.signed), standard(self.pick(32, 64), True))
        least, cast = type_.literal(type_.low), f"({type_.name})"
        x, y = (f"{cast}{self.expression(d)}" for d in (depth - 1, 0))
        x = self.pick(x, least, f"({x} | {least})", f"({self.condition(0)} ? {least} : {x})")
        y = self.pick(
            "-1",
            f"({y} | 1)",
            f"({y} | {least})",
            f"({y} | -2)",
            f"({self.condition(0)} ? -1 : {self.pick(1, 3, -2)})",
        )
        result = f"{self.pick('QUOTIENT', 'QUOTIENT', 'REMAINDER')}({cast}{x}, {cast}{y})"
        return self.pick(
            f"({result})",
            f"({result} {self.pick(*COMPARISONS)} {self.pick(0, least)})",
            f"((__int128){result} >> {type_.bits - 1})",
            f"({result} / 3)",
        )
