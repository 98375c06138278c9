"""The case in which OpenVINO's GPU plugin let one request overwrite another's KV cache (its PR 27658)."""

from tests.support.feeds import step, tokens
from tests.support.states import assert_same_bits, digests, state_values, stored_bytes

# From 20 or 21 tokens, the first stays within the second page and the other needs three more.
TOKENS_WITHOUT_GROWTH = 1
TOKENS_WITH_GROWTH = 50


def assert_leaves_alone(bystander, runner, ids):
    stored, values, hashes = stored_bytes(bystander), state_values(bystander), digests(bystander)
    logits = step(runner, ids)
    changed = [key for key, content in stored_bytes(bystander).items() if content != stored[key]]
    assert not changed, f"another request's step changed {changed}"
    assert digests(bystander) == hashes
    for name, value in state_values(bystander).items():
        assert value.tobytes() == values[name].tobytes(), f"another request's step changed the value of {name}"
    return logits


def assert_isolated(compiled, lengths=(20, 21), grow=False):
    """Two requests take turns, a prompt and then a second step each; raises AssertionError if they interfere."""
    more = TOKENS_WITH_GROWTH if grow else TOKENS_WITHOUT_GROWTH
    prompts = [tokens(length, seed=length) for length in lengths]
    sequels = [tokens(more, seed=100 + length) for length in lengths]

    with compiled.create_infer_request() as first, compiled.create_infer_request() as second:
        first.reset_state()
        step(first, prompts[0])
        second.reset_state()
        assert_leaves_alone(first, second, prompts[1])
        logits = [assert_leaves_alone(second, first, sequels[0]), assert_leaves_alone(first, second, sequels[1])]
        stored = [stored_bytes(first), stored_bytes(second)]

    # A write that went astray is also missing from where it belonged.
    for index in range(2):
        with compiled.create_infer_request() as solo:
            step(solo, prompts[index])
            assert_same_bits(logits[index], step(solo, sequels[index]))
            changed = [key for key, content in stored_bytes(solo).items() if content != stored[index][key]]
            assert not changed, f"{changed} differ from the same request run alone"
