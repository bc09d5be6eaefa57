"""Chooses places in memory, pointers to them, and initial values."""

from dataclasses import replace

from suites.integers import Integer
from suites.random_programs.model import Array, Maker, Place, Pointer, Record, holds_pointer, parts


def leads_to(type_, wanted):
    return wanted(type_) or any(leads_to(part, wanted) for part in parts(type_))


def is_integer(type_):
    return isinstance(type_, Integer)


class PlaceMaker(Maker):
    def index(self, count, depth):
        """An index below `count`: constant, public or secret."""
        if count == 1 or depth < 0 or self.chance(0.25):
            return str(self.rng.randrange(count))
        fitting = [public for public in self.scope.publics if public.high < count]
        if fitting and self.chance(0.4):
            public = self.rng.choice(fitting[-2:])
            return self.pick(public.text, f"{count - 1} - {public.text}")
        if self.chance(0.4):
            value = self.narrow(depth)
            if value.high - value.low < count:
                return f"{value.text} - {value.low}"
        value = self.expression(depth - 1)
        if self.chance(0.5):
            return f"(uint8_t){value} % {count}"
        return f"{value} & {(1 << count.bit_length() - 1) - 1}"

    def step(self, place, wanted, depth):
        """A part of `place` that leads to a wanted type."""
        type_ = place.type
        if isinstance(type_, Record):
            member = self.rng.choice([f for f in type_.fields if leads_to(f.type, wanted)])
            text = f"{place.text}.{member.name}"
            return replace(place, text=text, type=member.type, is_bit_field=member.width > 0)
        index = self.index(type_.count, depth)
        text = f"(*{place.text})" if index == "0" else f"{place.text}[{index}]"
        if isinstance(type_, Pointer):
            return Place(text, type_.element, place.level, is_indirect=True)
        return replace(place, text=text, type=type_.element)

    def place(self, wanted=is_integer, depth=1, suits=lambda place: True):
        """A place whose type is `wanted`, or None. Recent variables are the likeliest."""
        roots = [v for v in self.scope.variables if leads_to(v.type, wanted)]
        for _ in range(6 if roots else 0):
            place = self.rng.choice(roots[-4:] if self.chance(0.5) else roots)
            while not wanted(place.type):
                place = self.step(place, wanted, depth)
            if suits(place):
                return place
        return None

    def integer_in(self, place):
        while not is_integer(place.type):
            place = self.step(place, is_integer, 1)
        return place

    def target(self, wanted=is_integer, depth=1):
        return self.place(wanted, depth, lambda place: place.writable)

    def pointer(self, type_, level, depth=1):
        """A pointer into something that lives at least as long as `level`."""

        def lasts(place):
            return place.level <= level

        def is_open(place):
            return lasts(place) and place.writable and not place.is_bit_field

        def has_room(other):
            return (
                isinstance(other, Array | Pointer)
                and other.element == type_.element
                and other.count >= type_.count
            )

        if depth > 0 and self.chance(0.35):
            first, second = (self.pointer(type_, level, depth - 1) for _ in range(2))
            return f"({self.condition(1)} ? {first} : {second})"
        if type_.count == 1 and self.chance(0.5):
            place = self.place(lambda other: other == type_.element, depth, is_open)
            if place:
                return f"&{place.text}"
        place = self.place(
            has_room, depth, lambda p: is_open(p) or (lasts(p) and isinstance(p.type, Pointer))
        )
        if place and place.type.count == type_.count:
            return place.text
        if place:
            return f"({place.text} + ({self.index(place.type.count - type_.count + 1, depth)}))"
        return self.static_pointer(type_)

    def constant_initialiser(self, type_):
        return self.initialiser(type_, self.constant_of, self.static_pointer)

    def constant_of(self, type_):
        if type_.bits >= 64 and self.chance(0.15):
            return type_.literal(self.address_shaped())
        return type_.literal(type_.edgy_value(self.rng))

    def initialiser(self, type_, make_integer, make_pointer):
        if isinstance(type_, Integer):
            return make_integer(type_)
        if isinstance(type_, Pointer):
            return make_pointer(type_)
        if isinstance(type_, Array):
            members = [type_.element] * type_.count
        else:
            members = parts(type_)[:1] if type_.is_union else parts(type_)
        if not holds_pointer(type_) and self.chance(0.15):
            members = members[: self.rng.randint(1, len(members))]
        values = (self.initialiser(member, make_integer, make_pointer) for member in members)
        return "{" + ", ".join(values) + "}"

    def static_pointer(self, type_):
        """A constant pointer into a global array, which is made if there is none."""
        fitting = [
            place
            for place in self.globals
            if isinstance(place.type, Array)
            and place.writable
            and place.type.element == type_.element
            and place.type.count >= type_.count
        ]
        if not fitting:
            fitting = [self.add_global(Array(type_.element, type_.count + self.pick(0, 1, 2)))]
        place = self.rng.choice(fitting)
        return f"({place.text} + {self.rng.randint(0, place.type.count - type_.count)})"
