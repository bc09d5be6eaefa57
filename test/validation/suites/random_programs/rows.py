"""Arrays of rows, of constant or variable length, and strings that end with a row or a member."""

from suites.integers import Integer
from suites.random_programs.model import Array, Place, Pointer
from suites.random_programs.pointers import PointerMaker


def is_row(type_):
    return isinstance(type_, Array) and isinstance(type_.element, Integer)


def is_integer_table(type_):
    return isinstance(type_, Array) and is_row(type_.element)


class RowMaker(PointerMaker):
    def row_idiom(self):
        return self.attempt({self.variable_rows: 2, self.constant_rows: 1, self.member_string: 2})

    def below(self, limit):
        return f"(uint8_t){self.expression(1)} % {limit}"

    def flat_walk(self, table, type_, count):
        start = self.pick(f"({type_.name} *){table}", f"&{table}[0][0]")
        with self.block():
            self.emit(f"{type_.name} *q = {start};")
            if self.chance(0.3):
                self.emit(f"for (int i = 0; i < {count}; i++) if (*q & 1) g_trace += *q++;")
                return self.observe(f"(q - {start})")
            return self.use(f"{self.pick('q', f'({start})')}[{self.below(count)}]")

    def constant_rows(self):
        table = self.target(is_integer_table, depth=0)
        if not table:
            type_ = Array(Array(self.integer_type(), self.pick(2, 3)), self.pick(2, 3))
            table = Place(self.define(type_, self.braced_value(type_, 0)), type_, self.scope.level)
        row = table.type.element
        return self.flat_walk(table.text, row.element, table.type.count * row.count)

    def variable_rows(self):
        type_, table, height, width = self.integer_type(), *map(self.fresh, "dhw")
        self.cost += 8 * self.scope.repeats
        allocation = self.pick(
            f"{table}[{height}][{width}]",
            f"(*{table})[{width}] = malloc({height} * sizeof *{table})",
            f"{table}_flat[{height} * {width}], (*{table})[{width}] = (void *){table}_flat",
        )

        def cell():
            row = self.pick(0, f"{height} - 1", self.below(height))
            return f"{table}[{row}][{self.below(width)}]"

        with self.block():
            self.emit(f"const int {height} = 2 + {self.public(1).text};")
            self.emit(f"const int {width} = 2 + {self.public(2).text};")
            self.emit(f"{type_.name} {allocation};")
            self.emit(
                f"for (int i = 0; i < {height}; i++) for (int j = 0; j < {width}; j++)"
                f" {table}[i][j] = {self.leaf()} + 5 * i + j;"
            )
            self.use(cell())
            if self.chance(0.3):
                parameters = f"int h, int w, {type_.name} rows[h][w], int i, int j"
                swap = self.add_helper("void", parameters, "rows[i][j] ^= rows[h - 1][w - 1 - j];")
                place = f"{self.below(height)}, {self.below(width)}"
                self.emit(f"{swap}({height}, {width}, {table}, {place});")
            if self.chance(0.3):
                self.flat_walk(table, type_, f"({height} * {width})")
            if self.chance(0.3):
                self.define(Pointer(type_, 2), f"{table}[{self.below(height)}]", writable=False)
                self.assignment()
            if self.may_fault():
                self.risky_cell(table, type_, height, width)
            self.observe(cell())
            if "malloc" in allocation:
                self.emit(f"free({table});")
        return True

    def declare_texts(self):
        """Declares t, which is all characters, and returns the arrays within it and their sizes."""
        first, second = self.pick(2, 3, 4), self.pick(2, 3)
        row = self.pick(0, 1, self.below(2))
        members = f"struct {{ char name[{first}], note[{second}]; }}"
        rows = [(f"t[{row}]", first), ("t[0]", first)]
        declared, texts = self.pick(
            (f"{members} t", [("t.name", first), ("t.note", second)]),
            (f"{members} t[2]", [(f"t[{row}].name", first), ("t[0].note", second)]),
            (f"struct {{ char names[2][{first}]; }} t", [(f"t.names[{row}]", first)]),
            (f"char t[2][{first}]", rows),
            (f"char t[2][{first} + {self.public(1).text}]", rows),
        )
        self.emit(f"{declared};")
        letter = f'"aab"[(uint64_t){self.leaf()} >> 2 * i & 3]'
        self.emit(f"for (size_t i = 0; i < sizeof t; i++) ((char *)&t)[i] = {letter};")
        return texts

    def member_string(self):
        """The text often fills its array, and so has no NUL."""

        def text():
            array, size = self.rng.choice(texts)
            return f"TEXT({array}){self.pick('', '', f' + ({self.index(size, 0)})')}"

        self.cost += 16 * self.scope.repeats
        with self.block():
            texts = self.declare_texts()
            x, y = text(), self.pick(text(), text(), '"aa"')
            if self.chance(0.3):
                self.emit(f"const char *q = {x}, *r = {y};")
                x, y = self.pick("q", f"{self.condition(0)} ? q : r"), "r"
            length = "strlen"
            if self.chance(0.2):
                length = self.add_helper("size_t", "const char *text", "return strlen(text);")
            order = self.pick("< 0", "> 0", "== 0")
            return self.observe(
                self.pick(
                    f"{length}({x})",
                    f"{length}({x})",
                    f"strnlen({x}, 3)",
                    f"(strcmp({x}, {y}) {order})",
                    f"!strcmp({x}, {y})",
                    f"(strncmp({x}, {y}, {self.pick(2, 6)}) {order})",
                    f"strcpy((char[8]){{}}, {x})[{self.index(8, 0)}]",
                    f"!{self.pick('strchr', 'strrchr')}({x}, 'b')",
                    f"!strstr({x}, {y})",
                    f'strspn({x}, "a")',
                )
            )
