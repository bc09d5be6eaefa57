"""Statements that treat memory as bytes or strings, or walk through it."""

from suites.random_programs.idioms import IdiomMaker, is_integer_array
from suites.random_programs.model import PLAIN_TYPES, Array, Pointer


def is_plain_array(type_):
    return isinstance(type_, Array) and type_.element in PLAIN_TYPES


class MemoryMaker(IdiomMaker):
    def memory_idiom(self):
        weights = {
            self.memory_call: 2,
            self.byte_view: 1,
            self.nullable_pointer: 1,
            self.pointer_walk: 1,
            self.string_call: 0.7,
            self.large_array: 0.5,
            self.replaced_allocation: 0.3,
            self.resized_allocation: 0.3,
        }
        return self.attempt(weights)

    def bytes_within(self, place, length):
        size = place.type.count * place.type.element.bits // 8
        return f"(char *){place.text} + ({self.index(size - length + 1, self.pick(-1, 0))})"

    def memory_call(self):
        to, source = self.target(is_plain_array, depth=0), self.place(is_plain_array, depth=0)
        if not to or not source:
            return None
        most = min(place.type.count * place.type.element.bits // 8 for place in (to, source))
        most = self.rng.randint(1, min(most, 12))
        length = self.pick(most, most, self.public(most).text)
        first, second = self.bytes_within(to, most), self.bytes_within(source, most)
        return self.emit(
            self.pick(
                f"memmove({first}, {second}, {length});",
                f"{{ char t[{most}]; memcpy(t, {second}, {most}); memcpy({first}, t, {length}); }}",
                f"memset({first}, (int){self.leaf()}, {length});",
                f"g_trace ^= memcmp({first}, {second}, {length}) {self.pick('<', '>', '==')} 0;",
            )
        )

    def byte_view(self):
        place = self.place(
            lambda type_: type_ in PLAIN_TYPES, 0, lambda p: p.writable and not p.is_bit_field
        )
        if not place:
            return None
        byte = f"((uint8_t *)&{place.text})[{self.index(place.type.bits // 8, 0)}]"
        return self.observe(byte) if self.chance(0.4) else self.emit(f"{byte} += {self.leaf()};")

    def nullable_pointer(self):
        type_ = self.integer_type()
        pointer = self.pointer(Pointer(type_, 1), self.scope.level)
        use = self.pick(f"if (q) *q += {self.leaf()};", "g_trace ^= !q ? 1 : (uint64_t)*q;")
        return self.emit(f"{{ {type_.name} *q = 0; if ({self.condition()}) q = {pointer}; {use} }}")

    def pointer_walk(self):
        array = self.target(lambda t: is_integer_array(t) and isinstance(t, Array), depth=-1)
        if not array or array.is_indirect:
            return None
        start, end = array.text, f"{array.text} + {array.type.count}"
        self.cost += self.scope.repeats * array.type.count
        walk = self.pick(
            f"for (; q {self.pick('<', '!=')} {end}; q++) {{ if (*q & 1) break; ++*q; }}",
            f"for (int i = 0; i < {array.type.count}; i++) if ({start}[i] & 2) *q++ = {start}[i];",
        )
        name = array.type.element.name
        return self.emit(f"{{ {name} *q = {start}; {walk} g_trace += q - {start}; }}")

    def string_call(self):
        def text():
            return "{" + ", ".join(self.pick("'a'", self.narrow_value(0)) for _ in range(3)) + "}"

        start = f"s + ({self.index(4, 0)})"
        use = self.pick(
            f"strlen({start})",
            f"(strcmp({start}, t) {self.pick('<', '>', '==')} 0)",
            f"(strncmp(s, t, {self.public().text}) {self.pick('<', '>', '==')} 0)",
            f"(uint8_t)strcpy(t, {start})[{self.index(4, 0)}]",
        )
        self.cost += 8 * self.scope.repeats
        return self.emit(f"{{ char s[4] = {text()}, t[4] = {text()}; g_trace ^= {use}; }}")

    def replaced_allocation(self):
        if self.scope.repeats > 2:
            return None
        fresh = f"calloc({self.pick(2, 2, '2 + i % 2', '2 + i')}, sizeof *q)"
        replace = self.pick(
            f"free(q); q = {fresh};",
            f"q[1]++; uint8_t *r = {fresh}; r[0] = q[1]; free(q); q = r;",
            f"q = realloc(q, {self.pick(2, '2 + i')});",
        )
        with self.block():
            self.emit(f"uint8_t *q = calloc(2, 1); uint64_t bits = {self.leaf()};")
            with self.block(f"for (int i = 0; i < {self.pick(6, 9)}; i++)"):
                self.emit(f"if (bits >> i & 1) {{ {replace} }}")
                self.emit(self.pick("", "if ((bits >> i & 14) == 6) continue;"))
                self.emit(self.pick("", "", "if ((bits >> i & 15) == 6) break;"))
                self.emit(f"q[{self.pick(0, 'i & 1', 'bits >> 9 & 1')}] += i;")
            return self.emit("g_trace += q[0] + 256 * q[1]; free(q);")

    def resized_allocation(self):
        if self.scope.repeats > 2:
            return None
        size = self.pick("2 + i", "12 - i", "4 + i % 3 + i / 2")
        with self.block():
            self.emit("uint8_t *q = calloc(2, 1), *last = q, n = 2;")
            self.emit(f"uint64_t bits = {self.leaf()};")
            with self.block(f"for (int i = 0; i < {self.pick(6, 9)}; i++)"):
                self.emit(f"if ((bits >> i & 7) == 6) {self.pick('break', 'continue')};")
                self.emit(f"q = realloc(q, {size});")
                self.emit(f"for (int k = 2; k < {size}; k++) q[k] = k < n ? q[k] : bits >> k;")
                self.emit(f"n = {size}, q[{self.pick(0, 'n - 1', 'bits >> 9 & 1')}] += i;")
                self.emit("last = q + n - 1;")
            end = self.pick("q[n - 1]", "*last", "q[last - q]")
            return self.emit(f"g_trace += q[0] + 256 * {end}; free(q);")

    def large_array(self):
        """It stays in scope, with many dimensions or many elements."""
        if self.scope.repeats > 1:
            return None
        type_ = self.integer_type()
        for count in self.pick([37], [70], [5, 7], [2, 3, 3], [2, 2, 2, 2, 2]):
            type_ = Array(type_, count)
        self.define(type_, "{}")
        for _ in range(3):
            self.assignment()
        return self.observation()
