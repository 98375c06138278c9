import pytest

from ovkv.runtime.storage import page_buffers
from tests.support.compiling import PRECISIONS, compile_private, compile_shared
from tests.support.feeds import request_after, tokens
from tests.support.graphs import llama_with_dense_variable
from tests.support.isolation import assert_isolated, assert_leaves_alone
from tests.support.states import assert_continues


@pytest.mark.parametrize("grow", [False, True], ids=["in place", "growing"])
@pytest.mark.parametrize("lengths", [(20, 21), (21, 20)], ids=str)
@pytest.mark.parametrize("precision", PRECISIONS)
def test_one_requests_step_changes_nothing_of_another(precision, lengths, grow):
    assert_isolated(compile_shared("llama-int8", precision), lengths, grow)


@pytest.mark.parametrize("model", ["llama-head10", llama_with_dense_variable])
def test_other_models(model):
    assert_isolated(compile_shared(model), grow=True)


@pytest.mark.parametrize("room_factor", [1, 16], ids=["by a copy", "in place"])
@pytest.mark.parametrize("precision", PRECISIONS)
def test_state_survives_the_growth_of_the_pool(precision, room_factor, monkeypatch):
    monkeypatch.setattr(page_buffers, "_ROOM_FACTOR", room_factor)
    compiled = compile_private("llama-int8", precision)
    bystander = request_after(compiled, tokens(20))
    assert_leaves_alone(bystander, compiled.create_infer_request(logits="last"), tokens(40 * 130).reshape(40, 130))
    assert_continues(bystander, compiled, tokens(20))
