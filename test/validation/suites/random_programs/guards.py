"""Loops around helpers whose guard clauses are no way out of the loop."""

from suites.integers import INT
from suites.random_programs.model import Pointer
from suites.random_programs.statements import StatementMaker

UNWINDING = 5  # more than any loop here needs


class GuardMaker(StatementMaker):
    def add_countdown(self, type_):
        """A helper that takes a positive k, and returns a smaller one that is not negative."""
        guards = [
            "if (m == 0) return 0;",
            "if (m > 2) return k - 1;",
            "if (k > 2 && *g_a & 1) return k - 2;",
            "for (int i = 0; i < m; i++) { if (i == 2) return k / 2; g_tally++; }",
            "switch (m) { case 1: return 0; case 2: g_tally += k; }",
        ]
        body = self.rng.sample(guards, self.pick(1, 1, 2))
        if self.chance(0.6):
            body.append(f"if (q == NULL) return {self.pick(0, 'k - 1')}; g_trace += *q;")
        body.append(f"return {self.pick('k - 1', '(k - 1) % (m + 2)')};")
        return self.add_helper("int", f"int k, int m, {type_.name} *q", " ".join(body))

    def guarded_loop(self, most):
        """It has no exit but its condition, so --unwind may stand in for its pcf_bound."""
        type_, k, i = self.integer_type(), self.fresh("k"), self.fresh("i")
        pointer = self.pointer(Pointer(type_, 1), self.scope.level)
        pointer = self.pick(pointer, pointer, "NULL", f"{self.condition(0)} ? NULL : {pointer}")
        step = f"{k} = {self.add_countdown(type_)}({k}, {self.public().text}, {pointer})"
        bound = [] if self.unwinds else [f"pcf_bound({most});"]
        more = "if (i >= n) return false; return k != 0;"
        opening, closing, first = self.pick(
            (f"while ({k} {self.pick('>', '!=')} 0)", "", [*bound, f"{step};"]),
            (f"for (; {k}; {step})", "", bound),
            ("do", f"while (({step}) != 0);", bound),
            (f"for (int {i} = 0; {i} < {self.limit(most)} && {k}; {i}++)", "", [f"{step};"]),
            (f"for (int {i} = 0; MORE({i}, {self.limit(most)}, {k}); {i}++)", "", [f"{step};"]),
        )
        if "MORE" in opening:
            opening = opening.replace("MORE", self.add_helper("bool", "int i, int n, int k", more))
        self.emit(f"int {k} = 1 + (uint8_t){self.expression(1)} % {most};")
        self.add_variable(k, INT, writable=False)
        with self.block(opening, closing, repeats=most):
            for line in first:
                self.emit(line)
            self.simple_statement()
            return self.observe(k)
