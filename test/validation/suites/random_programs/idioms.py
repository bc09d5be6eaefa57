"""Statements with no others inside: assignments, and the idioms that the tools look for."""

from suites.integers import INT, Integer
from suites.random_programs.corners import CornerMaker
from suites.random_programs.model import (
    PLAIN_TYPES,
    Array,
    Pointer,
    Record,
    holds_pointer,
    traced,
)


def is_integer_array(type_):
    return isinstance(type_, Array | Pointer) and isinstance(type_.element, Integer)


class IdiomMaker(CornerMaker):
    def simple_statement(self):
        weights = {
            self.assignment: 10,
            self.local: 5,
            self.observation: 4,
            self.increment: 1.5,
            self.copy: 2.5,
            self.conditional_update: 2.5,
            self.swap: 1.2,
            self.clamp: 1,
            self.reduction: 1.5,
            self.extremum: 0.8,
            self.linear_layer: 1,
            self.bit_loop: 0.8,
            self.division_pair: 0.6,
            self.shared_sum: 1.2,
            self.overflow: 0.4,
            self.memory_idiom: 3.5,
            self.pointer_idiom: 3.5,
            self.row_idiom: 1.2,
            self.risky_statement: 3,
            self.tally: 3,
            self.masking: 0.2,
            self.printing: 0.4,
            self.true_assertion: 0.3,
        }
        return self.attempt(weights)

    def any_type(self):
        """The type of a variable."""
        type_ = self.integer_type()
        if self.records and self.chance(0.18):
            type_ = self.rng.choice(self.records)
        for _ in range(self.pick(0, 0, 0, 0, 1, 1, 1, 2)):
            if self.chance(0.45):
                type_ = Pointer(type_, self.pick(1, 1, 2))
            else:
                type_ = Array(type_, self.pick(2, 3, 4, 5) if isinstance(type_, Integer) else 2)
        return type_

    def value_of(self, type_, level):
        """An expression, for any type but an array."""
        if isinstance(type_, Integer):
            return self.expression(self.pick(1, 2, 2, 3))
        if isinstance(type_, Pointer):
            return self.pointer(type_, level)
        first, second = (
            self.place(lambda t: t == type_, 1, lambda p: p.level <= level) for _ in range(2)
        )
        if first and second and self.chance(0.3):
            return f"({self.condition()} ? {first.text} : {second.text})"
        if first and self.chance(0.7):
            return first.text
        return f"(({type_.name}){self.braced_value(type_, level)})"

    def braced_value(self, type_, level):
        return self.initialiser(type_, lambda _: self.leaf(), lambda t: self.pointer(t, level, 0))

    def local(self):
        type_ = self.any_type()
        make = self.braced_value if isinstance(type_, Array) else self.value_of
        return self.define(type_, make(type_, self.scope.level))

    def update(self, place):
        operator = self.pick("=", "=", "+=", "+=", "-=", "^=", "^=", "|=", "&=", "*=")
        return f"{place.text} {operator} {self.value_of(place.type, 0)}"

    def assignment(self):
        place = self.target()
        return place and self.emit(f"{self.update(place)};")

    def increment(self):
        place = self.target()
        return place and self.emit(f"{place.text}{self.pick('++', '--', ' >>= 1', ' /= 3')};")

    def observe(self, text):
        return self.emit(traced(text))

    def observation(self):
        """Often of a few bits, so that the others are not demanded."""
        value = self.expression()
        low = self.rng.randrange(32)
        return self.observe(self.pick(value, value, f"({value} & {self.pick(1, 3, 0xF0) << low})"))

    def copy(self):
        place = self.target(lambda type_: isinstance(type_, Pointer | Record))
        if not place:
            return None
        level = place.level_of_contents if holds_pointer(place.type) else self.scope.level
        return self.emit(f"{place.text} = {self.value_of(place.type, level)};")

    def conditional_update(self):
        place, test, value = self.target(), self.condition(), self.expression(1)
        if not place:
            return None
        x, operator = place.text, self.pick("+", "+", "-", "^")
        return self.emit(
            self.pick(
                f"if ({test}) {x} {operator}= {value};",
                f"if ({test}) {x}++;",
                f"if ({test}) {x} += {value}; else {x} -= {value};",
                f"if ({test}) {x} = -{x};",
                f"{x} = {test} ? {x} {operator} {value} : {x};",
                f"if ({x} >= {value}) {x} -= {value};",
                f"{x} = {x} & 1 ? {x} >> 1 ^ {self.constant_of(place.type)} : {x} >> 1;",
            )
        )

    def swap(self):
        first = self.target(depth=0)
        second = first and self.target(lambda type_: type_ == first.type, depth=0)
        if not second:
            return None
        x, y, name = first.text, second.text, first.type.name
        test = self.pick(f"{x} > {y}", self.condition())
        return self.emit(
            self.pick(
                f"if ({test}) {{ {name} t = {x}; {x} = {y}; {y} = t; }}",
                f"{{ bool c = {test}; {name} s = c ? {y} : {x}, t = c ? {x} : {y};"
                f" {x} = s; {y} = t; }}",
            )
        )

    def clamp(self):
        place = self.target(depth=0)
        if not place:
            return None
        low, high = sorted(self.rng.randint(-40, 300) for _ in range(2))
        x, otherwise = place.text, self.pick("", "else ")
        return self.emit(
            f"if ({x} < {low}) {x} = {low}; {otherwise}if ({x} > {high}) {x} = {high};"
        )

    def counted(self, count, body):
        self.cost += self.scope.repeats * count
        return self.emit(f"for (int i = 0; i < {count}; i++) {body}")

    def reduction(self):
        array = self.place(is_integer_array, depth=0)
        if not array:
            return None
        item, key = f"{array.text}[i]", self.expression(1)
        where = self.define(INT, 0)
        total = self.define(self.pick(array.type.element, self.integer_type()), self.pick(0, key))
        body = self.pick(
            f"{total} += {item};",
            f"{total} += {item} * {key};",
            f"{total} += {item} > {key};",
            f"if ({item} & 1) {total}++;",
            f"if ({item} < {total}) {{ {total} = {item}; {where} = i; }}",
            f"{total} = {item} > {total} ? {item} : {total};",
            f"{{ if ({item} & 2) break; {total} += {item}; {where}++; }}",
        )
        self.counted(array.type.count, body)
        return self.observe(f"({total} ^ {where})")

    def extremum(self):
        array = self.place(is_integer_array, depth=0)
        if not array:
            return None
        element = array.type.element
        type_ = self.pick(element, element, element, self.integer_type())
        best = self.define(type_, self.pick(f"{array.text}[0]", self.input(type_), 0, -1))
        item, order = f"{array.text}[i % {array.type.count}]", self.pick("<", "<=", ">", ">=")
        body = self.pick(
            f"if ({item} {order} {best}) {best} = {item};",
            f"{best} = {best} {order} {item} ? {best} : {item};",
        )
        self.counted(self.pick(0, 1, 3, 10), body)
        return self.observe(best)

    def linear_layer(self):
        """Straight-line code that only moves bits and XORs them."""
        types = [self.rng.choice(PLAIN_TYPES) for _ in range(self.pick(1, 2, 3))]
        names = [self.define(type_, self.pick(self.input(type_), self.leaf())) for type_ in types]

        def term():
            x, count, mask = (
                self.rng.choice(names),
                self.rng.randrange(1, 8),
                self.rng.getrandbits(9),
            )
            return self.pick(
                x,
                f"({x} >> {count})",
                f"((uint64_t){x} << {count})",
                f"({x} {self.pick('&', '|')} {mask})",
                f"({self.rng.choice(PLAIN_TYPES).name}){x}",
                f"({self.pick('', '!')}({x} & {1 << count}) ? {mask} : {self.pick(0, -2)})",
                f"__builtin_rotate{self.pick('left', 'right')}32({x}, {mask})",
            )

        for _ in range(self.pick(1, 2, 4)):
            value = " ^ ".join(term() for _ in range(self.pick(2, 3, 5)))
            names.append(self.define(self.rng.choice(PLAIN_TYPES), value))
            if self.chance(0.3):
                self.emit(f"g_tally = {self.rng.choice(names)};")
        return self.observe(names[-1])

    def bit_loop(self):
        source = self.define(PLAIN_TYPES[5], self.expression(1))
        total = self.define(self.integer_type(), self.pick(0, 0, self.near_wrap(0)))
        body = self.pick(
            f"{total} += {source} >> i & 1;",
            f"{total} -= {source} >> i & 3;",
            f"if ({source} & 1u << i) {total}++;",
            f"{total} += {source} >> i & 1 ? 2 : -1;",
            f"{total} = {total} * 2 + ({source} >> i & 1);",
            f"if ({source} >> i & 1) {total} = i;",
        )
        self.counted(self.pick(3, 7, 8, 16, 32) if self.scope.repeats < 4 else 4, body)
        return self.observe(total)

    def division_pair(self):
        type_ = self.integer_type()
        x, y = (self.define(type_, self.expression(1)) for _ in range(2))
        with self.block(f"if ({y} != 0 && {y} != -1)"):
            quotient = self.define(type_, f"{x} / {y}")
            if self.chance(0.3):
                self.emit(f"{x} ^= {self.leaf()};")
            self.observe(self.pick(f"({x} % {y})", f"({x} - {quotient} * {y})"))
            return self.observe(quotient)

    def shared_sum(self):
        """A sum with several users, of different widths."""
        total = self.define(self.integer_type(), self.long_sum(1))
        for _ in range(2):
            wider = self.integer_type()
            self.define(wider, f"({wider.name}){total} {self.pick('+', '-')} {self.leaf()}")
        return self.observation()

    def overflow(self):
        types = [self.rng.choice(PLAIN_TYPES) for _ in range(3)]
        x, y = (f"({type_.name}){self.expression(1)}" for type_ in types[:2])
        result = self.define(types[2], 0)
        return self.observe(
            f"__builtin_{self.pick('add', 'sub', 'mul')}_overflow({x}, {y}, &{result})"
        )

    def true_assertion(self):
        value = self.narrow(2)
        return self.emit(f"assert({value.text} >= {value.low} && {value.text} <= {value.high});")

    def tally(self):
        """One sum that many paths add to, with few reads to reduce it."""
        amount = self.pick(1, 1, 2, self.condition(0), self.narrow_value(0), self.leaf())
        return self.emit(f"g_tally {self.pick('+=', '+=', '-=')} {amount};")

    def masking(self):
        """Random bits that cancel out."""
        hide, show = self.pick("^^", "+-")
        return self.emit(
            f"{{ uint32_t r; pcf_random(&r, sizeof r); uint32_t hidden = {self.leaf()} {hide} r;"
            f" g_trace ^= hidden {show} r; }}"
        )

    def printing(self):
        values = f"(int){self.expression(1)}, (unsigned long){self.leaf()}"
        return self.emit(f'printf("{self.fresh("note")} %d %lx\\n", {values});')
