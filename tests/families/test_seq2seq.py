"""Encoders, and decoders whose cross-attention state is written once."""

import io
from dataclasses import replace

import numpy as np
import pytest

import ovkv
from ovkv.runtime.storage.snapshot import read_snapshot, write_snapshot
from tests.families.checks import decode, encoded, encoder_feed, is_invariant, seq2seq_error, tokens
from tests.families.exports import SEQ2SEQ, exported
from tests.support.compiling import compile_exact, compile_private, compile_shared
from tests.support.reference import LOGIT_TOLERANCE, assert_close, compile_reference

pytestmark = pytest.mark.parametrize("name", SEQ2SEQ)
IDS = tokens(8)


def decoder(name):
    return compile_exact(exported(name, "decoder"))


def context(name, seed=0, rows=1):
    return encoded(compile_exact(exported(name, "encoder")), encoder_feed(name, rows, 11 - seed, seed))


def started(name, given):
    request = decoder(name).create_infer_request()
    decode(request, decoder(name), IDS[:5], 0, given)
    return request


def rest(name, request, given, past=5):
    return decode(request, decoder(name), IDS[past:], past, given)[:, 5 - past :]


def test_results_are_openvinos(name):
    assert seq2seq_error(name) < LOGIT_TOLERANCE


def test_an_encoder_reshaped_to_static_sizes(name):
    feed = encoder_feed(name, rows=2)

    def reshaped():
        model = exported(name, "encoder")()
        model.reshape({key: list(value.shape) for key, value in feed.items()})
        return model

    ours = compile_private(reshaped, EXECUTION_MODE_HINT="ACCURACY")
    assert_close(ours(feed)[0], compile_reference(exported(name, "encoder"))(feed)[0])


def test_a_prompt_gives_the_same_bits_whole_and_in_pieces(name):
    assert is_invariant(name)


def test_each_request_has_its_own_cross_attention_state(name):
    contexts = [context(name, seed) for seed in (0, 1)]
    solo = [rest(name, started(name, given), given) for given in contexts]
    assert not np.allclose(*solo)
    requests = [started(name, given) for given in contexts]
    for request, given, expected in zip(requests, contexts, solo, strict=True):
        np.testing.assert_array_equal(rest(name, request, given), expected)


def test_the_initializer_runs_only_while_the_state_is_unset(name):
    compiled, given = compile_private(exported(name, "decoder"), PERF_COUNT="YES"), context(name)
    request = compiled.create_infer_request()

    def linears_run(past):
        decode(request, compiled, IDS[:1], past, given)
        infos = request.get_profiling_info()
        assert not (past and any(x.node_type in ("load", "store") and x.real_time for x in infos)), "state was copied"
        return sum(info.node_type == "linear" and bool(info.real_time) for info in infos)

    first, second = linears_run(0), linears_run(1)
    request.reset_state()
    assert linears_run(0) == first == second + 1


def test_later_encoder_states_are_ignored(name):
    given = context(name)
    poisoned = given | {"encoder_hidden_states": np.full_like(given["encoder_hidden_states"], np.nan)}
    np.testing.assert_array_equal(rest(name, started(name, given), poisoned), rest(name, started(name, given), given))


def test_fork_trim_and_snapshots_keep_the_state(name):
    given = context(name)
    expected = rest(name, started(name, given), given)
    request, restored, file = started(name, given), decoder(name).create_infer_request(), io.BytesIO()
    fork = request.fork(2)
    request.save_state(file)
    restored.load_state(io.BytesIO(file.getvalue()))
    request.trim(5)
    blank = given | {"encoder_hidden_states": np.zeros_like(given["encoder_hidden_states"])}
    np.testing.assert_array_equal(rest(name, request, blank, past=0), expected)
    request.reset_state()
    decode(request, decoder(name), IDS, 0, context(name, seed=1))
    np.testing.assert_array_equal(rest(name, fork, blank, past=2), expected)
    np.testing.assert_array_equal(rest(name, restored, blank), expected)


def test_three_beams_then_a_second_shorter_input_on_the_same_request(name):
    compiled = [decoder(name), compile_reference(exported(name, "decoder"))]
    requests = [model.create_infer_request() for model in compiled]
    for seed in (0, 4):
        given = {key: np.repeat(value, 3, axis=0) for key, value in context(name, seed).items()}
        for past, beams in enumerate([[0, 1, 2], [0, 0, 1], [2, 0, 0], [1, 2, 1]]):
            ids = tokens((3, 1), past)
            assert_close(*[decode(*pair, ids, past, given, beams) for pair in zip(requests, compiled, strict=True)])
        for request in requests:
            request.reset_state()


def write_once(request):
    """Keys and values. T5 also keeps the encoder's states themselves."""
    return [state for state in request.query_state() if not state.paged and len(state.state.shape) == 4]


def stepped(name, given, precision, **config):
    compiled = compile_shared(exported(name, "decoder"), precision, EXECUTION_MODE_HINT="ACCURACY", **config)
    request = compiled.create_infer_request()
    return request, decode(request, compiled, IDS[:5], 0, given)


def test_cross_attention_state_is_f16_unless_its_precision_is_f32(name):
    given = context(name)
    (halved, logits), (mixed, _) = stepped(name, given, "f16"), stepped(name, given, "u8", KEY_CACHE_PRECISION="f32")
    reference = compile_reference(exported(name, "decoder"))
    request = reference.create_infer_request()
    np.testing.assert_allclose(logits, decode(request, reference, IDS[:5], 0, given), atol=1e-2)
    expected = {state.name: state.state.data for state in request.query_state()}
    for state in write_once(halved):
        assert (state.precision, state.nbytes) == ("f16", expected[state.name].nbytes // 2)
        np.testing.assert_allclose(state.state.data, expected[state.name], rtol=2**-11, atol=1e-5)
    precisions = [state.precision for state in write_once(mixed)]
    assert precisions.count("f32") == precisions.count("f16") > 0


def test_f16_cross_attention_state_is_saved_and_set_without_loss(name):
    given, file = context(name), io.BytesIO()
    request, whole = stepped(name, given, "f16")
    compiled = request.get_compiled_model()
    request.trim(3)
    request.save_state(file)
    restored, copied = compiled.create_infer_request(), compiled.create_infer_request()
    restored.load_state(io.BytesIO(file.getvalue()))
    for target, source in zip(copied.query_state(), request.query_state(), strict=True):
        target.state = source.state
    blank = given | {"encoder_hidden_states": np.zeros_like(given["encoder_hidden_states"])}
    for each in (request, restored, copied):
        np.testing.assert_array_equal(decode(each, compiled, IDS[2:5], 2, blank), whole[:, 2:])
    with pytest.raises(ovkv.StateError, match="CACHE_PRECISION=f16"):
        decoder(name).create_infer_request().load_state(io.BytesIO(file.getvalue()))
    state = write_once(copied)[0]
    state.state = ovkv.Tensor(np.full_like(state.state.data, 1e6))
    assert (state.state.data == 65504).all()


def test_f32_cross_attention_state_in_a_file_is_rounded_as_a_step_would(name):
    given, file = context(name), io.BytesIO()
    (request, _), (exact, _) = stepped(name, given, "f16"), stepped(name, given, "f32")
    request.save_state(file)
    snapshot = read_snapshot(io.BytesIO(file.getvalue()))
    wide = {state.name: state._stored() for state in write_once(exact)}
    write_snapshot(file := io.BytesIO(), replace(snapshot, variables={**snapshot.variables, **wide}))
    restored = request.get_compiled_model().create_infer_request()
    restored.load_state(io.BytesIO(file.getvalue()))
    assert [state.digest() for state in restored.query_state()] == [state.digest() for state in request.query_state()]


def test_another_batch_than_the_states_is_refused(name):
    request = started(name, context(name))
    with pytest.raises(ovkv.Error, match="shape"):
        decode(request, decoder(name), tokens((2, 1)), 5, context(name, rows=2), [0, 0])
    assert request.state_length == 5
