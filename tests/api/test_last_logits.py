import numpy as np
import pytest

import ovkv
from tests.support.compiling import compile_exact, compile_shared
from tests.support.feeds import request_after, solo_logits, step, tokens
from tests.support.graphs import accumulator
from tests.support.states import assert_same_bits, digests


@pytest.mark.parametrize("length", [1, 20, 256, 600])
@pytest.mark.parametrize("model", ["llama-int8", "llama-f16"])
def test_last_logits_are_the_last_of_all_logits(model, length):
    compiled, ids = compile_shared(model), tokens(length + 3)
    expected = solo_logits(compiled, ids)
    request = compiled.create_infer_request(logits="last")
    assert_same_bits(step(request, ids[:length]), expected[:, length - 1 : length])
    assert_same_bits(step(request, ids[length:]), expected[:, -1:])
    assert digests(request) == digests(request_after(compiled, ids))


@pytest.mark.parametrize("length", [9, 300])
def test_each_row_of_a_batch_gets_its_own(length):
    compiled, rows = compile_shared(), np.stack([tokens(length, seed) for seed in range(3)])
    assert_same_bits(step(compiled.create_infer_request(logits="last"), rows), solo_logits(compiled, rows)[:, -1:])


def test_a_model_without_logits_refuses():
    with pytest.raises(ovkv.Error, match="logits"):
        compile_exact(accumulator).create_infer_request(logits="last")


def test_another_value_is_refused():
    with pytest.raises(ovkv.InputError, match="first"):
        compile_shared().create_infer_request(logits="first")
