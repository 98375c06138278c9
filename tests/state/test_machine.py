"""Random actions on many requests under a tight budget, against a model that knows only each request's tokens.

OVKV_MACHINE_ACTIONS sets the total number of actions, which the precisions share.
"""

import dataclasses
import gc
import io
import itertools
import math
import os

import numpy as np
import pytest
from hypothesis import HealthCheck, seed, settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    initialize,
    invariant,
    precondition,
    rule,
    run_state_machine_as_test,
)

import ovkv
from tests.support.compiling import PAGE_TOKENS, PRECISIONS, compile_private, compile_shared
from tests.support.feeds import step, tokens
from tests.support.passes import device_failure
from tests.support.states import assert_all_free, assert_same_bits, digests, poison_free_pages

ACTIONS = int(os.environ.get("OVKV_MACHINE_ACTIONS", "2000"))
BUDGET_TOKENS = 160
MAX_REQUESTS = 8

# Any number picks a request, or a length, modulo what there is.
picks = st.integers(0, 999)
counts = st.sampled_from([1, 1, 2, 5, 15, 16, 17, 33, 70])
# Few texts, so that requests often have a prefix in common.
texts = st.integers(0, 2)
scopes = st.sampled_from([None, "a", "a", "b"])
windows = st.sampled_from([None, None, None, (16, 0), (21, 3), (5, 18)])


@dataclasses.dataclass
class Conversation:
    request: object
    scope: str | None
    window: tuple[int, int] | None
    ids: tuple[int, ...] = ()

    def sequel(self, count, text):
        return tuple(tokens(len(self.ids) + count, seed=text)[-count:].tolist())

    def can_rewind_to(self, length):
        if self.window is None or length == len(self.ids):
            return True
        size, sinks = self.window
        return len(self.ids) <= size + sinks or length <= sinks


def pages_for(count):
    return math.ceil(count / PAGE_TOKENS)


class Requests(RuleBasedStateMachine):
    def __init__(self, compiled, oracle, tally):
        super().__init__()
        self.compiled, self.oracle, self.tally = compiled, oracle, tally
        self.conversations, self.snapshots = [], []

    def pick(self, number):
        return self.conversations[number % len(self.conversations)]

    def replay(self, conversation, ids):
        """Logits and digests of a new request, in a pool of its own, that is given `ids` at once."""
        with self.oracle.create_infer_request() as request:
            if conversation.window:
                request.set_window(*conversation.window)
            return step(request, ids), digests(request)

    def fits(self, action, most_pages):
        """Runs the action. It may find the cache full only if fewer than `most_pages` were free."""
        free = self.compiled.memory_stats().pages_free
        try:
            action()
        except ovkv.CacheFullError:
            assert free < most_pages
            self.tally["cache full"] += 1
            return False
        return True

    @initialize(scope=scopes, window=windows, text=texts)
    def start_nearly_full(self, scope, window, text):
        """Hypothesis leaves out some rules in each run, so from an empty pool many runs would do nothing of note."""
        for arguments in [("a", None), ("a", None), (scope, window), (None, None)]:
            self.create(*arguments)
            self.advance(-1, 40, text)

    @precondition(lambda self: len(self.conversations) < MAX_REQUESTS)
    @rule(scope=scopes, window=windows)
    def create(self, scope, window):
        request = self.compiled.create_infer_request(logits="last" if scope else "all", cache_scope=scope)
        if window:
            request.set_window(*window)
        self.conversations.append(Conversation(request, scope, window))

    @rule(number=picks, count=counts, text=texts)
    def advance(self, number, count, text):
        conversation, logits = self.pick(number), []
        new = conversation.sequel(count, text)
        # One more page, for the copy of a shared last one.
        if self.fits(lambda: logits.append(step(conversation.request, new)), pages_for(count) + 1):
            conversation.ids += new
            expected, expected_digests = self.replay(conversation, conversation.ids)
            assert_same_bits(logits[0], expected[:, -1:] if conversation.scope else expected[:, -count:])
            assert digests(conversation.request) == expected_digests

    @precondition(lambda self: len(self.conversations) < MAX_REQUESTS)
    @rule(scope=scopes, count=counts, text=texts)
    def create_and_prompt(self, scope, count, text):
        self.create(scope, None)
        self.advance(-1, PAGE_TOKENS + count, text)

    @precondition(lambda self: len(self.conversations) < MAX_REQUESTS)
    @rule(number=picks, place=st.none() | picks, count=counts, text=texts)
    def fork_and_advance(self, number, place, count, text):
        parent = self.pick(number)
        length = len(parent.ids) if place is None else place % (len(parent.ids) + 1)

        def fork():
            request = parent.request.fork(None if place is None else length)
            self.conversations.append(dataclasses.replace(parent, request=request, ids=parent.ids[:length]))

        if not parent.can_rewind_to(length):
            with pytest.raises(ovkv.StateError):
                fork()
        elif self.fits(fork, most_pages=1) and text:
            self.advance(-1, count, text)

    @rule(number=picks, place=picks)
    def trim(self, number, place):
        conversation = self.pick(number)
        length = place % (len(conversation.ids) + 1)
        if conversation.can_rewind_to(length):
            conversation.request.trim(len(conversation.ids) - length)
            conversation.ids = conversation.ids[:length]
        else:
            with pytest.raises(ovkv.StateError):
                conversation.request.trim(len(conversation.ids) - length)

    @rule(number=picks)
    def reset(self, number):
        conversation = self.pick(number)
        conversation.request.reset_state()
        conversation.ids = ()

    @rule(number=picks)
    def save(self, number):
        conversation, file = self.pick(number), io.BytesIO()
        conversation.request.save_state(file)
        self.snapshots.append((file.getvalue(), conversation.window, conversation.ids))

    @precondition(lambda self: self.snapshots)
    @rule(number=picks, which=picks)
    def load(self, number, which):
        conversation = self.pick(number)
        content, window, ids = self.snapshots[which % len(self.snapshots)]
        if conversation.window not in (None, window):
            return
        if self.fits(lambda: conversation.request.load_state(io.BytesIO(content)), pages_for(len(ids))):
            conversation.window, conversation.ids = window, ids

    @precondition(lambda self: len(self.conversations) > 1)
    @rule(number=picks, explicitly=st.booleans())
    def close(self, number, explicitly):
        conversation = self.conversations.pop(number % len(self.conversations))
        self.check_contents(conversation)
        if explicitly:
            conversation.request.close()

    @rule(
        number=picks,
        inputs=st.sampled_from(
            [
                {"input_ids": np.array([[1, 256]])},
                {"input_ids": np.zeros((1, 0), np.int64)},
                {"input_ids": np.array([[1, 2]]), "attention_mask": np.ones((1, 1), np.int64)},
                {"input_ids": np.array([[1]]), "beam_idx": np.array([3])},
            ]
        ),
    )
    def refused_input(self, number, inputs):
        with pytest.raises(ovkv.InputError):
            self.pick(number).request.infer(inputs)

    @rule(number=picks, count=counts, text=texts)
    def device_error(self, number, count, text):
        conversation = self.pick(number)
        with device_failure(self.compiled), pytest.raises((ovkv.DeviceError, ovkv.CacheFullError)):
            step(conversation.request, conversation.sequel(count, text))
        self.check_contents(conversation)

    @rule()
    def release_memory(self):
        self.compiled.release_memory()

    def check_contents(self, conversation):
        if conversation.ids:
            assert digests(conversation.request) == self.replay(conversation, conversation.ids)[1]

    @invariant()
    def books_balance(self):
        self.tally["actions"] += 1
        self.compiled.audit()
        poison_free_pages(self.compiled)
        for conversation in self.conversations:
            assert conversation.request.state_length == len(conversation.ids)

    def teardown(self):
        try:
            for conversation in self.conversations:
                self.check_contents(conversation)
        finally:
            for conversation in self.conversations:
                conversation.request.close()
            if self.compiled.memory_stats().requests:
                gc.collect()
            self.compiled.release_memory()
        assert_all_free(self.compiled)
        assert self.compiled.memory_stats().pages_total == pages_for(BUDGET_TOKENS) + 1


@pytest.mark.parametrize("precision", PRECISIONS)
def test_requests_behave_like_lists_of_tokens(precision):
    compiled = compile_private("llama-int8", precision, KV_CACHE_TOKENS=BUDGET_TOKENS)
    oracle, tally = compile_shared("llama-int8", precision), {"actions": 0, "cache full": 0}
    # Hypothesis counts runs, not actions, so go on in rounds until there have been enough.
    round_settings = settings(
        max_examples=5, stateful_step_count=100, deadline=None, database=None, suppress_health_check=list(HealthCheck)
    )
    for round_number in itertools.count():
        machine = seed(f"{precision} {round_number}")(lambda: Requests(compiled, oracle, tally))
        run_state_machine_as_test(machine, settings=round_settings)
        if tally["actions"] >= ACTIONS / len(PRECISIONS):
            break
    assert tally["cache full"], "the budget was never tight"
    assert compiled.memory_stats().prefix_hit_tokens, "the prefix cache was never hit"
