"""Symbolic sizes: integer polynomials over named sizes, so that shape arithmetic is resolved once."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from math import prod
from operator import itemgetter
from typing import Any, TypeAlias

Sizes: TypeAlias = Mapping[str, int]


@dataclass(frozen=True, order=True)
class Atom:
    """A named size, or a formula of sizes that no polynomial expresses. Its text tells it from every other."""

    text: str
    least: int | None
    function: Callable[..., Any] | None = field(default=None, compare=False)
    operands: "Shape" = field(default=(), compare=False)

    def __reduce__(self) -> tuple[object, ...]:
        return Atom, (self.text, self.least, self.function, self.operands)

    @cached_property
    def value(self) -> Callable[[Sizes], Any]:
        if (function := self.function) is None:
            return itemgetter(self.text)
        first, *others = (dim.value if isinstance(dim, Expr) else lambda sizes, dim=dim: dim for dim in self.operands)
        second = others[0] if others else None
        return lambda sizes: function(first(sizes), second(sizes)) if second else function(first(sizes))


Monomial: TypeAlias = tuple[Atom, ...]


@dataclass(frozen=True)
class Expr:
    """A polynomial that is not constant. Equal polynomials compare equal."""

    terms: tuple[tuple[Monomial, int], ...]

    def __add__(self, other: "Dim") -> "Dim":
        return _collect([*self.terms, *_terms(other)])

    def __mul__(self, other: "Dim") -> "Dim":
        return _collect((tuple(sorted(a + b)), m * n) for a, m in self.terms for b, n in _terms(other))

    def __neg__(self) -> "Dim":
        return self * -1

    def __sub__(self, other: "Dim") -> "Dim":
        return self + other * -1

    def __rsub__(self, other: "Dim") -> "Dim":
        return -self + other

    __radd__ = __add__
    __rmul__ = __mul__

    def __reduce__(self) -> tuple[object, ...]:
        return Expr, (self.terms,)

    def __repr__(self) -> str:
        return " + ".join(
            "*".join([str(factor)] * (factor != 1 or not atoms) + [atom.text for atom in atoms])
            for atoms, factor in self.terms
        )

    @cached_property
    def parts(self) -> frozenset["Expr"]:
        """The named sizes and the formulas in it, however deep."""
        atoms = {atom for atoms, _ in self.terms for atom in atoms}
        return parts_of(atom.operands for atom in atoms).union(map(_alone, atoms))

    @cached_property
    def value(self) -> Callable[[Sizes], int]:
        """Every step calls this. It raises KeyError for a name that has no value."""
        terms = [(factor, [atom.value for atom in atoms]) for atoms, factor in self.terms]

        def polynomial(sizes: Sizes) -> int:
            total = 0
            for product, values in terms:
                for value in values:
                    product *= value(sizes)
                total += product
            return total

        return self._first.value if self == _alone(self._first) else polynomial

    @cached_property
    def name(self) -> str:
        """Empty unless this is nothing but one named size."""
        return self._first.text if self == _alone(self._first) and not self._first.operands else ""

    @property
    def _first(self) -> Atom:
        return self.terms[0][0][0]


Dim: TypeAlias = int | Expr
Shape: TypeAlias = tuple[Dim, ...]


def _terms(dim: Dim) -> tuple[tuple[Monomial, int], ...]:
    return dim.terms if isinstance(dim, Expr) else (((), int(dim)),)


def _collect(terms: Iterable[tuple[Monomial, int]]) -> Dim:
    total: dict[Monomial, int] = {}
    for atoms, factor in terms:
        total[atoms] = total.get(atoms, 0) + factor
    kept = [term for term in total.items() if term[1]]
    if not any(atoms for atoms, _ in kept):
        return total.get((), 0)
    return Expr(tuple(sorted(kept, key=lambda term: (-len(term[0]), term[0]))))


def _alone(atom: Atom) -> Expr:
    return Expr((((atom,), 1),))


def symbol(name: str, least: int = 0) -> Expr:
    return _alone(Atom(name, least))


def formula(template: str, function: Callable[..., Any], *operands: Dim, least: int | None = 0) -> Expr:
    """`function` of one or two sizes. Formulas are equal if `template` spells them alike.

    It must be no lambda, since graphs are pickled.
    """
    return _alone(Atom(template.format(*operands), least, function, operands))


BATCH = symbol("batch", 1)
TOKENS = symbol("tokens", 1)
PAST = symbol("past")
ENCODED = symbol("encoded", 1)  # the length of an encoder's output
SEQUENCES = symbol("seqs", 1)  # the batch that a cache holds, before beam_idx picks from it
MASK_LENGTH = symbol("mask_length")  # past + tokens, where no cache says how long the past is
SELECTED = symbol("selected")  # rows whose logits are wanted


def step_sizes(past: int, tokens: int, batch: int = 1) -> dict[str, int]:
    """Of a step that keeps its batch."""
    values = {BATCH: batch, SEQUENCES: batch, PAST: past, TOKENS: tokens, MASK_LENGTH: past + tokens}
    return {size.name: value for size, value in values.items()}


def probe_sizes(past: int, tokens: int, batch: int = 1, others: int = 1) -> dict[str, int]:
    """Of a made-up step. Sizes of no known meaning all have one value, which satisfies any equality."""
    return defaultdict(lambda: others, step_sizes(past, tokens, batch))


def evaluate(dim: Dim, sizes: Sizes) -> int:
    return dim.value(sizes) if isinstance(dim, Expr) else dim


def evaluate_shape(shape: Iterable[Dim], sizes: Sizes) -> tuple[int, ...]:
    return tuple([dim.value(sizes) if isinstance(dim, Expr) else dim for dim in shape])


def symbolic_in(values: Iterable[object]) -> list[Expr]:
    """A value may be a tuple of Dims."""
    flat = (item for value in values for item in (value if isinstance(value, tuple) else (value,)))
    return [item for item in flat if isinstance(item, Expr)]


def parts_of(values: Iterable[object]) -> frozenset[Expr]:
    """The named sizes and the formulas that any of these values depends on."""
    return frozenset[Expr]().union(*[dim.parts for dim in symbolic_in(values)])


def names_in(values: Iterable[object]) -> frozenset[str]:
    return frozenset(part.name for part in parts_of(values) if part.name)


def is_static(shape: Iterable[Dim]) -> bool:
    return not any(isinstance(dim, Expr) for dim in shape)


def static(dim: Dim) -> int:
    assert not isinstance(dim, Expr), dim
    return dim


def volume(shape: Iterable[Dim]) -> Dim:
    return prod(shape)


def with_axis(shape: Shape, axis: int, *sizes: Dim) -> Shape:
    """With these axes in the place of that one."""
    return (*shape[:axis], *sizes, *shape[axis + 1 :])


def dense_strides(shape: Shape) -> Shape:
    return tuple(volume(shape[axis + 1 :]) for axis in range(len(shape)))


def at_least(dim: Dim, bound: int) -> bool:
    """Whether dim >= bound is certain."""
    total = 0
    for atoms, factor in _terms(dim):
        leasts = [atom.least for atom in atoms if atom.least is not None]
        if atoms and (factor < 0 or len(leasts) < len(atoms)):
            return False
        total += factor * prod(leasts)
    return total >= bound


# Exporters write "to the end" as the largest 32-bit or 64-bit integer.
_ENDLESS = 2**31 - 1


def _ordered(small: Dim, large: Dim) -> bool:
    to_the_end = isinstance(small, Expr) and not isinstance(large, Expr) and large >= _ENDLESS
    from_the_start = isinstance(large, Expr) and not isinstance(small, Expr) and small <= -_ENDLESS
    return to_the_end or from_the_start or at_least(large - small, 0)


def minimum(a: Dim, b: Dim) -> Dim:
    if _ordered(a, b) or _ordered(b, a):
        return a if _ordered(a, b) else b
    least = next((bound for bound in (1, 0) if at_least(a, bound) and at_least(b, bound)), None)
    return formula("min({}, {})", min, a, b, least=least)


def maximum(a: Dim, b: Dim) -> Dim:
    if _ordered(a, b) or _ordered(b, a):
        return b if _ordered(a, b) else a
    least = next((bound for bound in (1, 0) if at_least(a, bound) or at_least(b, bound)), None)
    return formula("max({}, {})", max, a, b, least=least)


def less(a: Dim, b: Dim) -> Dim:
    """1 or 0."""
    if at_least(b - a, 1):
        return 1
    return 0 if at_least(a - b, 0) else formula("int({} < {})", _is_less, a, b)


def _is_less(a: int, b: int) -> int:
    return 1 if a < b else 0


def equal(a: Dim, b: Dim) -> Dim:
    """1 or 0."""
    if a == b:
        return 1
    differ = at_least(a - b, 1) or at_least(b - a, 1)
    return 0 if differ else formula("int({} == {})", _is_equal, a, b)


def _is_equal(a: int, b: int) -> int:
    return 1 if a == b else 0


def floor_divide(a: Dim, b: Dim) -> Dim:
    if not isinstance(a, Expr) and not isinstance(b, Expr):
        return a // b if b else 0
    exact = _divide_exactly(a, b)
    if exact is not None:
        return exact
    least = 0 if at_least(a, 0) and at_least(b, 0) else None
    return formula("(({}) // (({}) or 1))", _quotient, a, b, least=least)


def _quotient(a: int, b: int) -> int:
    return a // (b or 1)


def ceil_divide(a: Dim, b: int) -> Dim:
    return floor_divide(a + b - 1, b)


def _divide_exactly(a: Dim, b: Dim) -> Dim | None:
    """Long division by leading terms; None if something remains."""
    lead_atoms, lead_factor = _terms(b)[0]
    quotient: Dim = 0
    while a != 0:
        atoms, factor = _terms(a)[0]
        rest = list(atoms)
        for atom in lead_atoms:
            if atom not in rest:
                return None
            rest.remove(atom)
        if not lead_factor or factor % lead_factor:
            return None
        term = _collect([(tuple(rest), factor // lead_factor)])
        quotient, a = quotient + term, a - term * b
    return quotient
