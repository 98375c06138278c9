"""Checks, bit for bit, that requests are isolated and that a result depends only on its own request's inputs."""

import io
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from functools import cached_property, partial

import numpy as np

from ovkv.api.compiled_model import CompiledModel
from ovkv.api.infer_request import InferRequest
from ovkv.check.finding import Finding
from ovkv.check.inputs import STEP_TOKENS, InputGenerator
from ovkv.check.running import Outputs, run, run_alone, run_step
from ovkv.errors import CacheFullError, Error, StateError
from ovkv.graph.ir import LOGITS

_CONVERSATIONS = 4
_OTHER_STEP_TOKENS = (1, 14, 2, sum(STEP_TOKENS) - 17)
_FORK_TOKENS = 21
_PROMPT_TOKENS = (32, sum(STEP_TOKENS), 40)  # one that goes on from the first, and one that ends inside that


class _Broken(Exception):
    pass


class _NotApplicable(Exception):
    pass


def check_promises(
    compiled: CompiledModel, inputs: InputGenerator, announce: Callable[[str], None] = lambda work: None
) -> Iterator[Finding]:
    checks = _Checks(compiled, inputs)
    named: dict[str, Callable[[], str]] = {
        "isolation, taking turns": checks.taking_turns,
        "isolation, fork": checks.fork,
        "invariance, threads": checks.threads,
        "invariance, shared passes": checks.shared_passes,
        "invariance, reset": checks.reset,
        "invariance, other steps": checks.other_steps,
        "invariance, trim": checks.trim,
        "invariance, earlier fork": checks.earlier_fork,
        "invariance, prefix cache": checks.prefix_cache,
        "invariance, save and load": checks.save_and_load,
        "pages": checks.pages,
    }
    for name, check in named.items():
        announce(f"Checking {name}")
        try:
            yield Finding(name, "passed", check())
        except (_NotApplicable, CacheFullError) as reason:
            yield Finding(name, "skipped", str(reason))
        except (_Broken, Error) as problem:
            yield Finding(name, "failed", str(problem))


class _Checks:
    """Each check returns what it found to hold, or raises."""

    def __init__(self, compiled: CompiledModel, inputs: InputGenerator) -> None:
        self._compiled = compiled
        self._inputs = inputs
        # Of nearly one length, so that the memory which suits one request would suit the next.
        self._conversations = [
            inputs.conversation(number, (STEP_TOKENS[0] + number, *STEP_TOKENS[1:])) for number in range(_CONVERSATIONS)
        ]
        self._steps = self._conversations[0]

    @cached_property
    def _alone(self) -> list[list[Outputs]]:
        return [run_alone(self._compiled, conversation) for conversation in self._conversations]

    def taking_turns(self) -> str:
        alone = self._alone
        with self._compiled.create_infer_request() as first, self._compiled.create_infer_request() as second:
            for index in range(len(self._steps)):
                for number, (runner, bystander) in enumerate([(first, second), (second, first)]):
                    before = _digests(bystander)
                    outputs = run_step(runner, self._conversations[number][index])
                    _expect_unchanged(bystander, before, f"step {index + 1} of another request")
                    _expect_same([outputs], alone[number][index : index + 1], index)
        return "no step changed the other request's state or results"

    def fork(self) -> str:
        self._need_state()
        with self._compiled.create_infer_request() as request:
            run_step(request, self._steps[0])
            with request.fork() as fork:
                before = _digests(request)
                forked = run(fork, self._steps[1:])
                _expect_unchanged(request, before, "a fork")
                _expect_same(forked, self._alone[0][1:], 1)
                before = _digests(fork)
                run(request, self._inputs.conversation(_CONVERSATIONS)[1:])
                _expect_unchanged(fork, before, "the request that it was forked from")
        return "a fork goes on as its parent would, and neither changes the other"

    def threads(self) -> str:
        alone = self._alone
        with ThreadPoolExecutor(_CONVERSATIONS) as pool:
            together = list(pool.map(partial(run_alone, self._compiled), self._conversations))
        for actual, expected in zip(together, alone, strict=True):
            _expect_same(actual, expected)
        return f"{_CONVERSATIONS} requests at once get what each gets alone"

    def shared_passes(self) -> str:
        engine = self._compiled._engine
        if not engine.plan.shares_passes:
            raise _NotApplicable("requests take turns on this model; `ovkv explain` says why")
        alone = self._alone
        with ExitStack() as stack:
            requests = [stack.enter_context(self._compiled.create_infer_request()) for _ in self._conversations]
            for index in range(len(self._steps)):
                with engine.between_passes():  # The steps pile up meanwhile; threads only meet by chance.
                    for request, conversation in zip(requests, self._conversations, strict=True):
                        request.start_async(conversation[index].feed)
                for request, expected in zip(requests, alone, strict=True):
                    request.wait()
                    _expect_same([list(request.results.to_tuple())], expected[index : index + 1], index)
        return "a token's result does not depend on the others in its pass"

    def reset(self) -> str:
        with self._compiled.create_infer_request() as request:
            run(request, self._conversations[1])
            request.reset_state()
            _expect_same(run(request, self._steps), self._alone[0])
        return "a request that was reset is as a new one"

    def other_steps(self) -> str:
        self._need_any_cuts()
        recut = run_alone(self._compiled, self._inputs.conversation(0, _OTHER_STEP_TOKENS))
        actual, expected = _by_token(recut, _OTHER_STEP_TOKENS), _by_token(self._alone[0], STEP_TOKENS)
        compared = actual.keys() & expected.keys()
        if not compared:
            raise _NotApplicable("no output has a row for each token")
        for output in sorted(compared):
            for token in range(sum(STEP_TOKENS)):
                if actual[output][:, token].tobytes() != expected[output][:, token].tobytes():
                    raise _Broken(f"output {output} at token {token} depends on how the tokens are cut into steps")
        return f"steps of {_listed(_OTHER_STEP_TOKENS)} tokens equal steps of {_listed(STEP_TOKENS)}"

    def trim(self) -> str:
        self._need_state()
        with self._compiled.create_infer_request() as request:
            run_step(request, self._steps[0])
            length = request.state_length
            run(request, self._inputs.conversation(_CONVERSATIONS)[1:])
            with self._going_back():
                request.trim(request.state_length - length)
            _expect_same(run(request, self._steps[1:]), self._alone[0][1:], 1)
        return "tokens that were trimmed leave no trace"

    def earlier_fork(self) -> str:
        self._need_any_cuts()
        steps = self._inputs.conversation(0, (_FORK_TOKENS, 1, 3))
        with self._compiled.create_infer_request() as request:
            run(request, self._steps)
            before = _digests(request)
            with self._going_back():
                fork = request.fork(_FORK_TOKENS)
            with fork:
                _expect_same(run(fork, steps[1:]), run_alone(self._compiled, steps)[1:], 1)
            _expect_unchanged(request, before, "a fork")
        return f"a fork at token {_FORK_TOKENS} of a step goes on as if that step had ended there"

    def prefix_cache(self) -> str:
        def after_prompt(length: int, scope: str | None) -> tuple[list[bytes], dict[str, str]]:
            with self._compiled.create_infer_request("last", scope) as request:
                outputs = run_step(request, self._inputs.conversation(0, (length,))[0])
                return [output.tobytes() for output in outputs], _digests(request)

        self._need_any_cuts()
        if not any(LOGITS in port.get_names() for port in self._compiled.outputs):
            raise _NotApplicable("the model gives no logits")
        earlier = self._compiled.memory_stats().prefix_hit_tokens
        for length in _PROMPT_TOKENS:
            if after_prompt(length, "ovkv check") != after_prompt(length, None):
                raise _Broken(f"a prompt of {length} tokens gives other results or state in a cache scope")
        hits = self._compiled.memory_stats().prefix_hit_tokens - earlier
        if not hits:
            raise _NotApplicable("no prompt of this model was found in the cache")
        return f"{hits} tokens that were found in the cache changed no result"

    def save_and_load(self) -> str:
        self._need_state()
        file = io.BytesIO()
        with self._compiled.create_infer_request() as request:
            run_step(request, self._steps[0])
            request.save_state(file)
        with self._compiled.create_infer_request() as request:
            request.load_state(io.BytesIO(file.getvalue()))
            _expect_same(run(request, self._steps[1:]), self._alone[0][1:], 1)
        return "a loaded state goes on as the saved one would"

    def pages(self) -> str:
        self._compiled.audit()
        if held := self._compiled.memory_stats().bytes_used:
            raise _Broken(f"{held:,} bytes are still held after every request was closed")
        return "all are accounted for, and all came back"

    def _need_state(self) -> None:
        if not self._inputs.stateful:
            raise _NotApplicable("the model has no state")

    def _need_any_cuts(self) -> None:
        self._need_state()
        if self._compiled.get_property("CUT_INDEPENDENT_TOKENS") < sum(STEP_TOKENS):
            raise _NotApplicable("the model is not cut-independent; `ovkv explain` says why")
        if not self._inputs.can_be_recut:
            raise _NotApplicable("the inputs cannot be cut into other steps")

    @contextmanager
    def _going_back(self) -> Iterator[None]:
        """Pages can always go back. Dense state may have no way to, and then the runtime says why."""
        variables = self._compiled._engine.graph.variables
        try:
            yield
        except StateError as refusal:
            if any(each.paged for each in variables) and all(each.assigned is each.read for each in variables):
                raise
            raise _NotApplicable(str(refusal)) from refusal


def _digests(request: InferRequest) -> dict[str, str]:
    return {state.name: state.digest() for state in request.query_state()}


def _expect_unchanged(request: InferRequest, before: dict[str, str], actor: str) -> None:
    for name, digest in _digests(request).items():
        if digest != before[name]:
            raise _Broken(f"variable {name!r} was changed by {actor}")


def _expect_same(actual: list[Outputs], expected: list[Outputs], first_step: int = 0) -> None:
    for step, pair in enumerate(zip(actual, expected, strict=True), first_step + 1):
        for output, (ours, alone) in enumerate(zip(*pair, strict=True)):
            if ours.shape != alone.shape or ours.tobytes() != alone.tobytes():
                raise _Broken(f"output {output} of step {step} is not that of the request run alone")


def _by_token(results: list[Outputs], step_tokens: tuple[int, ...]) -> dict[int, np.ndarray]:
    """The outputs that are [batch, tokens, ...], each joined over the steps."""
    return {
        output: np.concatenate(parts, 1)
        for output, parts in enumerate(zip(*results, strict=True))
        if all(part.shape[1:] == (tokens, *parts[0].shape[2:]) for part, tokens in zip(parts, step_tokens, strict=True))
    }


def _listed(numbers: tuple[int, ...]) -> str:
    return ", ".join(map(str, numbers))
