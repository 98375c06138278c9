"""Steps of one length share a pass as one batch, and get the bits that they get alone."""

from dataclasses import replace

import numpy as np
import openvino as ov
import openvino.opset15 as ops
import pyopencl as cl
import pytest

import ovkv
from ovkv.kernels.general.scan import Scan
from ovkv.plan import plan
from ovkv.runtime import executor
from tests.families.checks import accepted, encoded, encoder_feed, feed_for, tokens
from tests.families.exports import DECODERS, SEQ2SEQ, exported, swept
from tests.families.test_decoders import RECURRENT
from tests.support.compiling import compile_exact, compile_private
from tests.support.feeds import full_feed
from tests.support.graphs import parameter, random_array, result
from tests.support.passes import PassGate, record_passes
from tests.support.reference import assert_close, reference_request
from tests.support.states import assert_same_bits, digests, states_by_name, unchanged

HYBRID = "4/lfm2"
INPUTS, UNITS = 6, 20


def poison_free_slots(compiled):
    engine = compiled._engine
    with engine.between_passes():
        for buffer, hole in engine.slots.free_ranges():
            cl.enqueue_fill_buffer(engine.device.queue, buffer, np.uint8(255), hole.start, len(hole)).wait()


def start_together(compiled, requests, feeds):
    """The scheduler finds them all waiting."""
    with compiled._scheduler._changed:
        for request, feed in zip(requests, feeds, strict=True):
            request.start_async(feed)


def assert_same_as_alone(compiled, conversations, monkeypatch):
    """Each conversation is a list of feeds, and None while it has yet to start. Returns the shared passes."""
    alone, together = ([compiled.create_infer_request() for _ in conversations] for _ in range(2))
    expected = [[x and one.infer(x)[0] for x in feeds] for one, feeds in zip(alone, conversations, strict=True)]
    passes = record_passes(compiled, monkeypatch)
    for turn, feeds in enumerate(zip(*conversations, strict=True)):
        poison_free_slots(compiled)
        taking_part = [index for index, feed in enumerate(feeds) if feed]
        start_together(compiled, [together[index] for index in taking_part], filter(None, feeds))
        for index in taking_part:
            together[index].wait()
            assert_same_bits(together[index].results[0], expected[index][turn])
    assert list(map(digests, together)) == list(map(digests, alone))
    return passes


def conversation(name, compiled, lengths, batch=1, context=None):
    """A length of 0 is a turn that it sits out. Several sequences swap places in every later step."""
    feeds, past = [], 0
    for turn, length in enumerate(lengths):
        beams = np.roll(np.arange(batch), past > 0)
        feed = length and full_feed(tokens((batch, length), seed=turn + sum(lengths)), past, beam_idx=beams)
        feeds.append(feed_for(name, compiled, feed | (context or {})) if length else None)
        past += length
    return feeds


@pytest.mark.parametrize("name", swept([name for name in DECODERS if name in RECURRENT]))
def test_recurrent_and_hybrid_requests(name, monkeypatch):
    compiled = compile_exact(exported(name))
    shapes = [([5, 1, 1], 1), ([5, 1, 1], 2), ([18, 1, 1], 1), ([0, 0, 1], 1)]
    passes = assert_same_as_alone(compiled, [conversation(name, compiled, *each) for each in shapes], monkeypatch)
    assert any(len(chunks) > 1 and chunks[0] == 5 for chunks in passes)
    # Mamba has another formula for a first token.
    assert passes[-1] == [1] * 4 or (compiled._engine.plan.cuts.reason and passes[-2:] == [[1] * 3, [1]])


@pytest.mark.parametrize("name", SEQ2SEQ)
def test_encoder_decoder_requests_of_any_encoder_length(name, monkeypatch):
    compiled, conversations = compile_exact(exported(name, "decoder")), []
    for lengths, batch, frames in [([3, 1, 1], 1, 11), ([3, 1, 1], 2, 40), ([0, 1, 1], 1, 7)]:
        mask = np.arange(frames) < frames - 2 * np.arange(batch)[:, None]
        given = {"encoder_hidden_states": random_array((batch, frames, 48)), "encoder_attention_mask": mask * 1}
        conversations.append(conversation(name, compiled, lengths, batch, accepted(compiled, given)))
    if name.startswith("5"):  # a buffer for each slot
        compiled.release_memory()
        monkeypatch.setattr(compiled._engine.slots, "_most_bytes", 1)
    assert assert_same_as_alone(compiled, conversations, monkeypatch) == [[3, 3], [1] * 3, [1] * 3]


@pytest.mark.parametrize(
    ("name", "part"), [("5/qwen3_5", None), pytest.param("5/whisper", "decoder", marks=pytest.mark.sweep)]
)
def test_in_a_megakernel_and_over_several_buffers(name, part, monkeypatch):
    monkeypatch.setattr(plan, "MEGAKERNEL_FROM_LINEARS", 1)
    compiled = compile_private(exported(name, part))
    compiled._engine.slots._most_bytes = 1
    context = encoded(compile_exact(exported(name, "encoder")), encoder_feed(name, rows=1)) if part else None
    conversations = [conversation(name, compiled, [count, 1, 1], 1, context) for count in (2, 3, 4)]
    assert assert_same_as_alone(compiled, conversations, monkeypatch)[-1] == [1] * 3


def test_a_stale_table_of_slots_is_caught(monkeypatch):
    compiled, build_places, held = compile_exact(exported(HYBRID)), executor.build_places, {}

    def build_lazily(uses):
        return held.setdefault((uses[0].kind, len(uses)), build_places(uses)) if len(uses) > 1 else build_places(uses)

    monkeypatch.setattr(executor, "build_places", build_lazily)
    with pytest.raises(AssertionError):
        assert_same_as_alone(compiled, [conversation(HYBRID, compiled, [n, 1, 1]) for n in (2, 3)], monkeypatch)


def streaming(finish=lambda y: y, time_major=False):
    """An LSTM over a dynamic batch, whose states start as zeros."""
    given = parameter("x", [-1, -1, INPUTS])
    x = ops.transpose(given, np.int64([1, 0, 2])) if time_major else given
    batch, frames = (ops.gather(ops.shape_of(x), np.int64([axis]), np.int64(0)) for axis in (0, 1))
    zeros = ops.broadcast(np.float32(0), ops.concat([batch, np.int64([1, UNITS])], 0))
    states = [ops.read_value(zeros, name, ov.Type.f32, ov.PartialShape([-1, 1, UNITS])) for name in "hc"]
    weights = [0.3 * random_array((1, 4 * UNITS, *rest)) for rest in ([INPUTS], [UNITS], [])]
    y, *last = ops.lstm_sequence(x, *states, ops.broadcast(frames, batch), *weights, UNITS, "forward").outputs()
    y = ops.transpose(y, np.int64([2, 1, 0, 3])) if time_major else y
    sinks = [ops.assign(ops.convert(value, np.float32), name) for value, name in zip(last, "hc", strict=True)]
    return ov.Model([result("y", finish(ops.relu(y)))], sinks, [given])


def streams(time_major=False):
    shapes = [(frames, batch) if time_major else (batch, frames) for batch, frames in [(1, 3), (2, 3), (1, 4), (1, 3)]]
    return [
        [{"x": random_array((*x, INPUTS), seed=10 * at + turn)} for turn in range(2)] for at, x in enumerate(shapes)
    ]


@pytest.mark.parametrize("time_major", [False, True])
def test_streams_without_tokens(time_major, monkeypatch):
    def model():
        return streaming(time_major=time_major)

    compiled, feeds = compile_private(model, EXECUTION_MODE_HINT="ACCURACY"), streams(time_major)
    assert assert_same_as_alone(compiled, feeds, monkeypatch) == [[1] * 3, [1]] * 2
    request, reference = compiled.create_infer_request(), reference_request(model)
    for feed in feeds[1]:
        assert_close(request.infer(feed)[0], reference.infer(feed)[0])


def decaying_sum():
    """A loop that is one launch. Its state is [1, batch, units], as PyTorch's recurrent layers have it."""
    shape, first = [1, -1, UNITS], np.int64([0])
    x = parameter("x", [-1, *shape])
    state = ops.read_value(ops.reduce_min(x, first), "sum", ov.Type.f32, ov.PartialShape(shape))
    frames = ops.reshape(x, ops.concat([ops.gather(ops.shape_of(x), first, 0), ops.shape_of(state)], 0), False)
    frame, before = ops.parameter([1, *shape], np.float32), ops.parameter(shape, np.float32)
    after = ops.result(ops.add(ops.squeeze(frame, first), ops.multiply(before, np.float32(0.5))))
    loop = ops.tensor_iterator()
    loop.set_body(ov.Model([after], [frame, before]))
    loop.set_sliced_input(frame, frames.output(0), 0, 1, 1, -1, 0)
    loop.set_merged_input(before, state.output(0), after.output(0))
    last = loop.get_iter_value(after.output(0), -1)
    loop.validate_and_infer_types()
    return ov.Model([result("y", ops.relu(x))], [ops.assign(ops.convert(last, np.float32), "sum")], [x])


def test_a_loop_keeps_to_each_steps_slot_when_the_batch_is_not_the_first_axis(monkeypatch):
    compiled = compile_private(decaying_sum)
    feeds = [[{"x": random_array((3, 1, batch, UNITS), seed=at)}] * 2 for at, batch in enumerate((1, 2, 1))]
    assert any(isinstance(each, Scan) for each in compiled._engine.plan.primitives.values())
    assert assert_same_as_alone(compiled, feeds, monkeypatch) == [[1] * 3] * 2


def swapped_sizes():
    """[m, batch, n] is read as [n, batch, m], which keeps the sequences apart only where m and n are equal."""
    x, others = parameter("x", [-1, -1, -1]), np.int64([0, 2])
    total = ops.read_value(ops.reduce_sum(x, others), "total", ov.Type.f32, ov.PartialShape([-1]))
    swapped = ops.reshape(ops.relu(x), ops.gather(ops.shape_of(x), np.int64([2, 1, 0]), 0), False)
    y = ops.add(ops.reduce_sum(swapped, others), total)
    return ov.Model([result("y", y)], [ops.assign(y, "total")], [x])


def test_two_dynamic_sizes_are_not_taken_for_equal(monkeypatch):
    feeds = [[{"x": random_array((2, 1, 3), seed=seed)}] for seed in range(2)]
    assert assert_same_as_alone(compile_private(swapped_sizes), feeds, monkeypatch) == [[1]] * 2


def learned_positions():
    """It looks one row of positions up for the whole batch."""
    ids = ops.parameter([-1, -1], np.int64, name="input_ids")
    places = ops.parameter([1, -1], np.int64, name="position_ids")
    words, positions = (
        ops.gather(random_array((99, UNITS), seed=n), x, np.int64(0)) for n, x in enumerate([ids, places])
    )
    y = ops.add(words, ops.tanh(positions))
    mean = ops.reduce_mean(y, np.int64([1]), True)
    last = ops.read_value(mean, "last", ov.Type.f32, ov.PartialShape([-1, 1, UNITS]))
    return ov.Model([result("y", ops.add(y, last))], [ops.assign(mean, "last")], [ids, places])


def test_steps_at_different_positions_share_a_pass_though_the_model_has_one_for_its_batch(monkeypatch):
    def feeds(first):
        return [{"input_ids": tokens((1, 1), seed=at), "position_ids": [[at]]} for at in (first, first + 1)]

    compiled = compile_exact(learned_positions)
    assert assert_same_as_alone(compiled, [feeds(0), feeds(7)], monkeypatch) == [[1, 1]] * 2
    words, positions = (random_array((99, UNITS), seed=seed) for seed in (0, 1))
    assert_close(compiled(feeds(7)[0])[0], 2 * (words[tokens((1, 1), seed=7)] + np.tanh(positions[7])))


def both_kinds():
    """A write-once and two dense variables, which all start from the input. beam_idx picks the rows of one."""
    x, beams = parameter("x", [-1, INPUTS]), ops.parameter([-1], np.int32, name="beam_idx")
    ids = ops.parameter([-1, -1], np.int64, name="input_ids")
    first, total, last = (ops.read_value(x, name, ov.Type.f32, ov.PartialShape([-1, INPUTS])) for name in "abc")
    updated = ops.add(ops.gather(total, beams, np.int64(0)), ops.multiply(first, last))
    sinks = [ops.assign(value, name) for value, name in zip((first, updated, ops.negative(x)), "abc", strict=True)]
    return ov.Model([result("y", updated)], sinks, [ids, x, beams])


@pytest.mark.parametrize("forgotten", "abc")
def test_an_initializer_leaves_the_other_variables_as_they_are(forgotten):
    request = compile_exact(both_kinds).create_infer_request()
    values, beams = {}, [2, 0, 0]
    for turn in range(3):
        x = random_array((3, INPUTS), seed=turn)
        first, total, last = (values.get(name, x) for name in "abc")
        values = {"a": first, "b": total[beams] + first * last, "c": -x}
        assert_same_bits(request.infer({"input_ids": [[1]] * 3, "x": x, "beam_idx": beams})["y"], values["b"])
        if not turn:
            states_by_name(request)[forgotten].reset()
            del values[forgotten]


def backwards(y):
    return ops.slice(y, *(np.int64([n]) for n in (-1, -(2**31), -1, 0)))


def folded_crosswise(y):
    return ops.reshape(ops.cum_sum(ops.reshape(y, np.int64([UNITS, -1]), False), np.int64(0)), ops.shape_of(y), False)


NEAR_MISSES = {
    "mean": lambda y: ops.subtract(y, ops.reduce_mean(y, np.int64([0]), True)),
    "running sum": lambda y: ops.cum_sum(y, np.int64(0)),
    "reversal": backwards,
    "reshape": folded_crosswise,
    "first thousand": lambda y: ops.slice(y, *(np.int64([n]) for n in (0, 1000, 1, 0))),
    "first row": lambda y: ops.add(y, ops.gather(y, np.int64([0]), np.int64(0))),
}


@pytest.mark.parametrize("finish", NEAR_MISSES.values(), ids=NEAR_MISSES)
def test_a_graph_that_mixes_its_batch_takes_turns(finish, monkeypatch):
    compiled = compile_private(lambda: streaming(finish))
    assert "mixes the sequences of a batch" in compiled.explain()
    assert assert_same_as_alone(compiled, streams(), monkeypatch) == [[1]] * 8


def test_prompts_of_different_lengths_share_chunks(monkeypatch):
    compiled = compile_exact(exported(HYBRID))
    conversations = [conversation(HYBRID, compiled, [length]) for length in (30, 40, 50)]
    assert assert_same_as_alone(compiled, conversations, monkeypatch)[0] == [30] * 3


def test_a_prompt_that_has_no_room_for_a_second_spare_is_not_cut(monkeypatch):
    compiled = compile_private(exported(HYBRID), KV_CACHE_TOKENS=256)
    requests, pool = [compiled.create_infer_request() for _ in range(2)], compiled._engine.pool
    feeds = [{"input_ids": tokens((1, length))} for length in (30, 40)]
    expected = [request.infer(feed)[0] for request, feed in zip(requests, feeds, strict=True)]
    monkeypatch.setattr(pool, "budget", replace(pool.budget, nbytes=pool.dense_bytes))
    passes = record_passes(compiled, monkeypatch)
    for request in requests:
        request.reset_state()
    start_together(compiled, requests, feeds)
    for request, logits in zip(requests, expected, strict=True):
        request.wait()
        assert_same_bits(request.results[0], logits)
    assert passes == [[30], [40]]


def test_decoding_goes_first_and_takes_turns_with_a_long_prompt(monkeypatch):
    compiled = compile_private(exported(HYBRID))
    *talkers, reader = (compiled.create_infer_request() for _ in range(3))
    with PassGate(compiled, monkeypatch) as gate:
        passes, token = record_passes(compiled, monkeypatch), {"input_ids": [[5]]}
        start_together(compiled, [reader, *talkers], [{"input_ids": tokens((1, 400))}, token, token])
        for _ in range(2):
            gate.let_one_through()
            gate.wait_for_pass()
            for talker in talkers:
                talker.wait()
            start_together(compiled, talkers, [token, token])
            gate.let_one_through()
    reader.wait()
    assert passes[:5] == [[1, 1], [50], [1, 1], [50], [1, 1]]


def test_a_bad_step_fails_alone():
    compiled = compile_exact(exported("4/mamba"))
    good, bad, alone = requests = [compiled.create_infer_request() for _ in range(3)]
    for request in requests:
        request.infer({"input_ids": tokens((1, 3))})
    token = {"input_ids": [[5]]}
    with unchanged(bad), pytest.raises(ovkv.InputError, match="beam_idx: 1 is out of range"):
        start_together(compiled, [bad, good], [token | {"beam_idx": [1]}, token])
        bad.wait()
    good.wait()
    assert_same_bits(good.results[0], alone.infer(token)[0])
