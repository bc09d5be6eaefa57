"""Control flow. Every loop has a public exit or a pcf_bound, and recursion has a public depth."""

from suites.integers import INT
from suites.random_programs.faults import FaultMaker
from suites.random_programs.model import CALLER, Pointer, Ranged, declaration

MAX_LEVEL = 7
MAX_REPEATS = 16
MAX_COST = 900
LOOP_EXITS = ("break;", "continue;")


class StatementMaker(FaultMaker):
    def statements(self, count):
        for _ in range(count):
            self.statement()

    def statement(self):
        self.budget -= 1
        if self.budget <= 0 or self.scope.level >= MAX_LEVEL or self.chance(0.5):
            return self.simple_statement()
        weights = {
            self.branch: 6,
            self.way_out: 5,
            self.call: 4,
            self.loop: 4,
            self.switch: 1.2,
            self.gotos: 1.2,
            self.short_circuit: 1,
            self.dynamic_array: 0.7,
        }
        return self.attempt(weights)

    def start_of_block(self):
        if self.counts_blocks:
            self.emit("g_tally++;")

    def body(self, opening="", **options):
        with self.block(opening, **options):
            self.start_of_block()
            self.statements(self.pick(1, 1, 2, 3))
        return True

    def branch(self):
        self.body(f"if ({self.condition(self.pick(0, 1, 2))})")
        while self.chance(0.15):
            self.body(f"else if ({self.condition()})")
        return self.chance(0.5) or self.body("else")

    def return_statement(self):
        result = self.function.result
        return f"return {self.value_of(result, CALLER)};" if result else "return;"

    def way_out(self):
        exits = self.scope.exits + ([self.return_statement()] if self.function else [])
        if not exits:
            return None
        with self.block(f"if ({self.condition()})"):
            if self.chance(0.5):
                self.simple_statement()
            return self.emit(self.rng.choice(exits))

    def short_circuit(self):
        places = [self.target(depth=0) for _ in range(2)]
        if not all(places):
            return None
        first, second = (f"(({self.update(place)}) & 1)" for place in places)
        test = self.condition(0)
        return self.body(
            self.pick(
                f"if ({test} && {first} || {second})",
                f"if (({test} || {first}) && {second})",
                f"if ({test} ? {first} : {second})",
            )
        )

    def switch(self):
        value = self.narrow(1)
        cases = range(value.low, value.high + 2)
        labels = [f"case {case}:" for case in self.rng.sample(cases, min(len(cases), 4))]
        if self.chance(0.7):
            labels[self.rng.randrange(len(labels))] = "default:"
        with self.block(f"switch ({self.pick('', '(int64_t)')}{value.text})", exits=["break;"]):
            for label in labels:
                if self.chance(0.15):
                    self.emit(f"{label};")
                else:
                    self.body(label, closing=self.pick("break;", "break;", ""))
        return True

    def gotos(self):
        """Forward jumps that cross each other, perhaps into the arm of an if."""
        first, second = self.fresh("label"), self.fresh("label")
        exits = [f"goto {first};", f"goto {second};"]
        for way in self.rng.sample(exits, 2):
            self.emit(f"if ({self.condition()}) {way}")
            self.body(exits=exits)
        with self.block(self.pick("", f"if ({self.condition()})")):
            self.body(f"{first}:", exits=exits[1:])
        return self.emit(f"{second}:;")

    def loop(self):
        most = self.pick(2, 2, 3, 4)
        if self.scope.repeats * most > MAX_REPEATS or self.cost > MAX_COST:
            return None
        weights = {
            self.for_loop: 5,
            self.counter_loop: 3,
            self.bounded_loop: 2.5,
            self.guarded_loop: 2,
            self.entered_loop: 0.5,
        }
        return self.attempt(weights, most)

    def loop_body(self, most, opening, closing="", first=(), counter=None, exits=LOOP_EXITS):
        with self.block(opening, closing, exits, most):
            for line in first:
                self.emit(line)
            if counter:
                self.scope.publics.append(counter)
            self.start_of_block()
            self.statements(self.pick(1, 2, 3, 4))
        return True

    def limit(self, most):
        return self.pick(most, most, self.public(most).text)

    def for_loop(self, most):
        i, limit = self.fresh("i"), self.limit(most)
        secret = self.condition(0)
        heading = self.pick(
            f"int {i} = 0; {i} < {limit}; {i}++",
            f"int {i} = {limit} - 1; {i} >= 0; {i}--",
            f"uint8_t {i} = {limit}; {i}-- > 0;",
            f"int {i} = 0; {i} < {limit} && {secret}; {i}++",
            f"int {i} = 0; {secret} && {i} != {limit}; {i}++",
        )
        return self.loop_body(most, f"for ({heading})", counter=Ranged(i, 0, most - 1))

    def counter_loop(self, most):
        """The counter may be in memory, and is secret after a secret exit."""
        name, limit = self.fresh("c"), self.limit(most)
        home = self.pick("register", "array", "pointer", "global")
        if home == "global" and not self.is_recursive:
            i = f"g_{name}"
            self.definitions.append(f"static int {i};")
        elif home == "register":
            i = name
            self.emit(f"int {i};")
        else:
            i = f"{name}[1]" if home == "array" else f"(*{name}p)"
            self.emit(f"int {name}[2] = {{0}}, *{name}p = {name};")
        self.emit(f"{i} = 0;")
        counter = Ranged(i, 0, most)
        form = self.pick("for", "while", "do", "goto")
        if form == "for":
            self.loop_body(most, f"for (; {i} < {limit}; {i}++)", counter=counter)
        elif form == "while":
            self.loop_body(most, f"while ({i} < {limit})", first=[f"{i}++;"], counter=counter)
        elif form == "do":
            self.loop_body(most, "do", f"while (++{i} < {limit});", counter=counter)
        else:
            again = f"if (++{i} < {limit} && {self.condition(0)}) goto {name}_top;"
            self.loop_body(most, f"{name}_top:", again, counter=counter, exits=())
        return self.define(INT, i)

    def entered_loop(self, most):
        """A goto or a case label may enter it at its middle."""
        i, test = self.fresh("i"), self.condition(0)
        self.emit(f"int {i} = 0;")
        opening, label = self.pick(
            (f"if ({test}) goto {i}_middle;", f"{i}_middle:"),
            (f"switch ({test}) case 0:", "case 1:"),
        )
        with self.block(f"{opening} do", f"while (++{i} < {self.limit(most)});", LOOP_EXITS, most):
            self.scope.publics.append(Ranged(i, 0, most - 1))
            self.body()
            return self.body(label)

    def bounded_loop(self, most):
        """Only secrets end it. The bound is often exactly what the worst input needs."""
        k = self.fresh("k")
        bound = f"pcf_bound({most + self.pick(0, 0, 1)});"
        value = f"(uint8_t){self.expression(1)}"
        opening, closing, first, start = self.pick(
            (f"while ({k})", "", [f"{k} >>= 1;"], f"{value} & {(1 << most) - 1}"),
            (f"for (; {k}; {k} &= {k} - 1)", "", [], f"{value} & {(1 << most) - 1}"),
            (f"for (int j = 0; j < {k}; j++)", "", [], f"{value} % {most + 1}"),
            ("do", f"while ({k}-- > 0);", [], f"{value} % {most}"),
            ("for (;;)", "", [f"if ({k}-- == 0) break;"], f"{value} % {most}"),
        )
        self.emit(f"int {k} = {start};")
        self.add_variable(k, INT, writable=False)
        return self.loop_body(most, opening, closing, [bound, *first])

    def dynamic_array(self):
        type_, name, count = self.integer_type(), self.fresh("d"), self.pick(2, 3)
        length = f"({count} + {self.public(2).text})"
        allocation = self.pick(
            f"{name}[{length}]",
            f"*{name} = malloc({length} * sizeof *{name})",
            f"*{name} = calloc({length}, sizeof *{name})",
        )
        with self.block():
            self.emit(f"{type_.name} {allocation};")
            self.emit(f"for (int i = 0; i < {length}; i++) {name}[i] = {self.leaf()} + i;")
            self.add_variable(name, Pointer(type_, count), writable=False)
            self.statements(self.pick(2, 3))
            self.observe(f"{name}[(uint8_t){self.leaf()} % {length}]")
            if allocation.startswith("*"):
                self.emit(f"free({name});")
        return True

    def call(self):
        room = (MAX_COST - self.cost) // self.scope.repeats
        affordable = [function for function in self.functions if function.cost <= room]
        if self.recursions_left > 0 and self.scope.repeats == 1 and self.chance(0.7):
            self.recursions_left -= 1
            return self.call_to(self.function, self.function.name, "n - 1")
        if not affordable:
            return None
        callee = self.rng.choice(affordable)
        other = self.rng.choice([f for f in affordable if f.signature == callee.signature])
        self.cost += self.scope.repeats * max(callee.cost, other.cost)
        name = callee.name
        if other != callee:
            name = f"({self.public_test(0)} ? {callee.name} : {other.name})"
        return self.call_to(callee, name, self.public().text)

    def call_to(self, callee, name, depth):
        arguments = [self.value_of(type_, self.scope.level) for type_ in callee.parameters]
        if callee.is_variadic:
            types = (declaration(type_, "") for type_ in callee.parameters)
            arguments = [
                f"({type_})({value})" for type_, value in zip(types, arguments, strict=True)
            ]
        text = f"{name}({', '.join([depth, *arguments])})"
        if not callee.result:
            return self.emit(f"{text};")
        result = self.define(callee.result, text)
        return self.observation() if self.chance(0.7) else result
