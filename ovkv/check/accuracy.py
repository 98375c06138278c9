"""Compares a model's outputs with those of OpenVINO CPU at f32."""

import math
from collections.abc import Callable, Iterator, Mapping
from functools import partial
from typing import NamedTuple

import openvino as ov

from ovkv.api.compiled_model import CompiledModel
from ovkv.check.departure import first_departure
from ovkv.check.difference import Difference
from ovkv.check.finding import Finding
from ovkv.check.inputs import Conversation
from ovkv.check.limits import relative_limit
from ovkv.check.running import Outputs, rounding_spread, run_alone, run_reference, run_sequences_apart
from ovkv.graph import ops
from ovkv.graph.importing.model import port_name

# The tolerance is for values up to the size of logits. Rounding grows with the values, and beyond this so does it.
_TYPICAL_SCALE = 20
_SPREADS = 4  # a few trials see less than the worst of the reference's spread
_PEER_ERRORS = 2  # the worst of a dozen steps varies so much by chance


class Case(NamedTuple):
    conversation: Conversation
    expected: list[Outputs]


class _Observed(NamedTuple):
    step: int
    output: int
    difference: Difference


def reference_case(
    model: ov.Model, compile_model: Callable[[ov.Model], CompiledModel], conversation: Conversation, tolerance: float
) -> Case:
    """OpenVINO's results for a batch's sequences alone, or together if ovkv's at f32 are nearer to those.

    The two differ where the graph counts the sequences, and where OpenVINO 2026.5 lets them change each other.
    """

    def distance(results: list[Outputs], case: Case) -> float:
        return max((each.difference.largest for each in _observe(results, case)), default=0)

    together = Case(conversation, run_reference(model, conversation))
    if not model.get_variables():
        return together
    apart = Case(conversation, run_sequences_apart(model, conversation, together.expected))
    if distance(together.expected, apart) <= tolerance / 2:
        return apart
    return min(apart, together, key=partial(distance, run_alone(compile_model(model), conversation)))


def check_exact(
    model: ov.Model, compile_model: Callable[[ov.Model], CompiledModel], cases: Mapping[str, Case], tolerance: float
) -> Iterator[Finding]:
    """`compile_model` computes in f32. Only the first failure is traced, which takes a dozen compilations."""

    def exceeds(difference: Difference, least_scale: float = _TYPICAL_SCALE) -> bool:
        return difference.largest > tolerance * max(difference.scale, least_scale) / _TYPICAL_SCALE

    compiled, traced = compile_model(model), False
    for name, case in cases.items():
        check, results = f"accuracy, {name}", run_alone(compiled, case.conversation)
        observed = _observe(results, case)
        wrong = next((each for each in observed if exceeds(each.difference)), None)
        largest = max((each.difference.largest for each in observed), default=0)
        detail = f"largest difference {largest:.2g} in {len(case.conversation)} steps"
        if wrong is not None:
            spread = rounding_spread(model, case.conversation)
            beyond = zip(observed, _observe(results, case, spread), strict=True)
            wrong = next((each for each, rest in beyond if exceeds(rest.difference)), None)
            detail += f"; last bits move OpenVINO's own by {max(x.max(initial=0) for step in spread for x in step):.2g}"
        if wrong is None:
            yield Finding(check, "passed", detail)
            continue
        departure = None
        if not traced:
            steps = case.conversation[: wrong.step + 1]
            # Values inside a model may be far smaller than its outputs, and their errors with them.
            departure = first_departure(
                model, compile_model, steps, wrong.output, wrong.difference, lambda seen: exceeds(seen, 0.1)
            )
        traced = True
        yield Finding(check, "failed", f"{_place(model, wrong)} differs by {wrong.difference.largest:.2g}", departure)


def check_configured(model: ov.Model, compiled: CompiledModel, cases: Mapping[str, Case]) -> Finding:
    check = "accuracy, as configured"
    observed = [each for case in cases.values() for each in _observe(run_alone(compiled, case.conversation), case)]
    worst = max(observed, key=lambda each: each.difference.relative)
    with compiled.create_infer_request() as request:
        precisions = sorted({state.precision for state in request.query_state() if state.paged})
    limit = relative_limit(compiled._engine)
    stored_as = f" with {' and '.join(precisions)} state" if precisions else ""
    error = f"relative error {worst.difference.relative:.2g}{stored_as}"
    if worst.difference.relative > limit:
        peer = max(
            each.difference.relative
            for case in cases.values()
            for each in _observe(run_reference(model, case.conversation, exact=False), case)
        )
        # Any rounding tips near ties between experts, OpenVINO's too, by more than the precision accounts for.
        has_router = all(map(compiled._engine.graph.nodes_of, (ops.TopIndices, ops.Experts)))
        if has_router and worst.difference.relative <= _PEER_ERRORS * peer < math.inf:
            return Finding(check, "passed", f"{error}, where OpenVINO's defaults give {peer:.2g}")
        detail = f"{_place(model, worst)} has a {error}; the limit is {limit}, and OpenVINO's defaults give {peer:.2g}"
        return Finding(check, "failed", detail)
    return Finding(check, "passed", error)


def _observe(results: list[Outputs], case: Case, spread: list[Outputs] | None = None) -> list[_Observed]:
    steps = zip(results, case.expected, case.conversation, strict=True)
    return [
        _Observed(index, output, difference)
        for index, (actual, expected, step) in enumerate(steps)
        for output in range(len(expected))
        for slack in [_SPREADS * spread[index][output] if spread else 0]
        if (difference := Difference.between(actual[output], expected[output], step, slack))
    ]


def _place(model: ov.Model, observed: _Observed) -> str:
    return f"output {port_name(model.outputs[observed.output], observed.output)!r} of step {observed.step + 1}"
