"""Symbolic sizes: integer polynomials over named sizes, so that shape arithmetic is resolved once."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from math import ceil, floor, prod
from types import CodeType
from typing import NamedTuple, TypeAlias

import numpy as np


class Atom(NamedTuple):
    """A named size, or a function of sizes that no polynomial expresses. `source` never holds a model's text."""

    source: str
    least: int | None


Monomial: TypeAlias = tuple[Atom, ...]
Sizes: TypeAlias = Mapping[str, int]
_FUNCTIONS = {"__builtins__": {}, "min": min, "max": max, "int": int, "f32": np.float32, "floor": floor, "ceil": ceil}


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

    def __repr__(self) -> str:
        return " + ".join(
            "*".join([str(factor)] * (factor != 1 or not atoms) + [atom.source for atom in atoms])
            for atoms, factor in self.terms
        )

    @cached_property
    def code(self) -> CodeType:
        return compile(repr(self), "<size>", "eval")

    @cached_property
    def name(self) -> str | None:
        """The size's name, if this is nothing but one named size."""
        return repr(self) if repr(self).isidentifier() else None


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


def symbol(source: str, least: int | None = 0) -> Expr:
    return Expr((((Atom(source, least),), 1),))


BATCH = symbol("batch", 1)
TOKENS = symbol("tokens", 1)
PAST = symbol("past")
ENCODED = symbol("encoded", 1)  # the length of an encoder's output
MASK_LENGTH = symbol("mask_length")  # past + tokens, where no cache says how long the past is
SELECTED = symbol("selected")  # rows whose logits are wanted


def evaluate(dim: Dim, sizes: Sizes) -> int:
    if not isinstance(dim, Expr):
        return dim
    return sizes[dim.name] if dim.name else eval(dim.code, _FUNCTIONS, sizes)


def evaluate_shape(shape: Iterable[Dim], sizes: Sizes) -> tuple[int, ...]:
    return tuple([evaluate(dim, sizes) if isinstance(dim, Expr) else dim for dim in shape])


def names_in(values: Iterable[object]) -> frozenset[str]:
    """The named sizes that any of these values depends on; a value may be a tuple of Dims."""
    flat = (item for value in values for item in (value if isinstance(value, tuple) else (value,)))
    return frozenset(name for dim in flat if isinstance(dim, Expr) for name in dim.code.co_names).difference(_FUNCTIONS)


def is_static(shape: Iterable[Dim]) -> bool:
    return not any(isinstance(dim, Expr) for dim in shape)


def static(dim: Dim) -> int:
    assert not isinstance(dim, Expr), dim
    return dim


def is_step_size(dim: Dim) -> bool:
    """Whether it is a polynomial of a step's batch, tokens and past alone."""
    return all(atom.source in ("batch", "tokens", "past") for atoms, _ in _terms(dim) for atom in atoms)


def volume(shape: Iterable[Dim]) -> Dim:
    total: Dim = 1
    for dim in shape:
        total = total * dim
    return total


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
    if isinstance(small, Expr) and not isinstance(large, Expr) and large >= _ENDLESS:
        return True
    if isinstance(large, Expr) and not isinstance(small, Expr) and small <= -_ENDLESS:
        return True
    return at_least(large - small, 0)


def minimum(a: Dim, b: Dim) -> Dim:
    if _ordered(a, b):
        return a
    if _ordered(b, a):
        return b
    least = next((bound for bound in (1, 0) if at_least(a, bound) and at_least(b, bound)), None)
    return symbol(f"min({a}, {b})", least)


def maximum(a: Dim, b: Dim) -> Dim:
    if _ordered(a, b):
        return b
    if _ordered(b, a):
        return a
    least = next((bound for bound in (1, 0) if at_least(a, bound) or at_least(b, bound)), None)
    return symbol(f"max({a}, {b})", least)


def less(a: Dim, b: Dim) -> Dim:
    """1 or 0."""
    if at_least(b - a, 1):
        return 1
    return 0 if at_least(a - b, 0) else symbol(f"int({a} < {b})")


def equal(a: Dim, b: Dim) -> Dim:
    """1 or 0."""
    if a == b:
        return 1
    return 0 if at_least(a - b, 1) or at_least(b - a, 1) else symbol(f"int({a} == {b})")


def select(condition: Dim, chosen: Dim, otherwise: Dim) -> Dim:
    """`condition` is 1 or 0."""
    return condition * chosen + (1 - condition) * otherwise


def floor_divide(a: Dim, b: Dim) -> Dim:
    if not isinstance(a, Expr) and not isinstance(b, Expr):
        return a // b if b else 0
    exact = _divide_exactly(a, b)
    if exact is not None:
        return exact
    return symbol(f"(({a}) // (({b}) or 1))", 0 if at_least(a, 0) and at_least(b, 0) else None)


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
