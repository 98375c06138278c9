"""Small hand-built models. The first group maps an input "x" to an output "y"."""

import functools

import numpy as np
import openvino as ov
import openvino.opset13 as ops
from openvino.op.util import Variable, VariableInfo

from tests.support.models import model_xml

WIDTH = 4
INITIAL_VALUE = np.array([[1.5, -2.0, 0.25, 8.0]], np.float32)
POSITION_TABLE_ROWS = 48


def random_array(shape, seed=0):
    return np.random.default_rng(seed).standard_normal(shape).astype(np.float32)


def variable(name, shape):
    info = VariableInfo()
    info.variable_id, info.data_shape, info.data_type = name, ov.PartialShape(shape), ov.Type.f32
    return Variable(info)


def parameter(name, shape):
    node = ops.parameter(shape, np.float32, name=name)
    node.output(0).set_names({name})
    return node


def result(name, node):
    node.output(0).set_names({name})
    return ops.result(node)


def running_sum(initial_value):
    x, total = parameter("x", [1, WIDTH]), variable("total", [1, WIDTH])
    updated = ops.add(ops.read_value(ops.constant(initial_value), total), x)
    return ov.Model([result("y", updated)], [ops.assign(updated, total)], [x], "running_sum")


def accumulator():
    """total += x, from zero; y = total."""
    return running_sum(np.zeros_like(INITIAL_VALUE))


def accumulator_with_initial_value():
    """total += x, from INITIAL_VALUE; y = total."""
    return running_sum(INITIAL_VALUE)


def recurrent_cell():
    """hidden = tanh(x W + hidden U); y = 2 hidden."""
    x, hidden = parameter("x", [1, WIDTH]), variable("hidden", [1, 6])
    previous = ops.read_value(ops.constant(np.zeros((1, 6), np.float32)), hidden)
    from_input = ops.matmul(x, ops.constant(random_array((WIDTH, 6), seed=1)), False, False)
    from_state = ops.matmul(previous, ops.constant(0.4 * random_array((6, 6), seed=2)), False, False)
    updated = ops.tanh(ops.add(from_input, from_state))
    y = ops.multiply(updated, np.float32(2))
    return ov.Model([result("y", y)], [ops.assign(updated, hidden)], [x], "recurrent_cell")


def swapping_pair():
    """(a, b) = (b + x, a); y = a - b, of the old values. Wrong if one variable is written before the other is read."""
    x, a, b = parameter("x", [1, WIDTH]), variable("a", [1, WIDTH]), variable("b", [1, WIDTH])
    old_a = ops.read_value(ops.constant(INITIAL_VALUE), a)
    old_b = ops.read_value(ops.constant(-2 * INITIAL_VALUE), b)
    sinks = [ops.assign(ops.add(old_b, x), a), ops.assign(ops.multiply(old_a, np.float32(1)), b)]
    return ov.Model([result("y", ops.subtract(old_a, old_b))], sinks, [x], "swapping_pair")


def bare_concat():
    """history = concat(history, x) along axis 1, with no attention behind it; y = 2 history."""
    x, history = parameter("x", [1, -1, WIDTH]), variable("history", [1, -1, WIDTH])
    empty = ops.constant(np.zeros((1, 0, WIDTH), np.float32))
    updated = ops.concat([ops.read_value(empty, history), x], axis=1)
    y = ops.multiply(updated, np.float32(2))
    return ov.Model([result("y", y)], [ops.assign(updated, history)], [x], "bare_concat")


def read_llama(name):
    return ov.Core().read_model(model_xml(name))


def node_named(model, suffix):
    (node,) = (node for node in model.get_ops() if node.get_friendly_name().endswith(suffix))
    return node


def add_to_output(node, addend):
    """Makes every consumer of `node` read node + addend."""
    consumers = node.output(0).get_target_inputs()
    total = ops.add(node, addend)
    for consumer in consumers:
        consumer.replace_source_output(total.output(0))


def llama_with_dense_variable():
    """One row only. "mood" starts away from zero, shifts the embeddings, and follows their mean."""
    model = read_llama("llama-f32")
    embeddings = node_named(model, "aten::embedding/Gather")
    shape = [1, 1, embeddings.get_output_partial_shape(0)[2].get_length()]
    mood = variable("mood", shape)
    previous = ops.read_value(ops.constant(0.2 * random_array(shape)), mood)
    add_to_output(embeddings, previous)
    updated = ops.add(ops.multiply(previous, np.float32(0.5)), ops.reduce_mean(embeddings, [1], keep_dims=True))
    sinks = [*model.get_sinks(), ops.assign(updated, mood)]
    return ov.Model(model.get_results(), sinks, model.get_parameters(), "llama_with_dense_variable")


def llama_with_position_table():
    """Adds a learned embedding of each position, as GPT-2 does."""
    model = read_llama("llama-f32")
    embeddings = node_named(model, "aten::embedding/Gather")
    table = 0.2 * random_array((POSITION_TABLE_ROWS, embeddings.get_output_partial_shape(0)[2].get_length()))
    add_to_output(embeddings, ops.gather(ops.constant(table), model.input("position_ids"), np.int64(0)))
    model.validate_nodes_and_infer_types()
    return model


def llama_with_large_key_bias():
    """A bias of 500 on the key channels that RoPE turns most slowly, as in Qwen2's first layer."""
    model = read_llama("llama-f16")
    projection = node_named(model, "layers.0.self_attn.k_proj/aten::linear/Add")
    bias = np.zeros((1, 1, 2, 12), np.float32)
    bias[..., 5], bias[..., 11] = 500, -480
    projection.input(1).replace_source_output(ops.constant(bias.reshape(1, 1, -1)).output(0))
    model.validate_nodes_and_infer_types()
    return model


def scale_weight_rows(model, suffix, factors):
    weight = node_named(model, suffix)
    scaled = ops.constant(weight.get_data() * factors[:, None].astype(np.float16))
    for consumer in weight.output(0).get_target_inputs():
        consumer.replace_source_output(scaled.output(0))


@functools.cache
def llama_with_key_outliers(head_size):
    """A builder for llama-head<size> with two key channels 8 times larger, as trained models have.

    The same query channels are 8 times smaller, so only quantization can tell the difference.
    """

    def build():
        model = read_llama(f"llama-head{head_size}")
        factors = np.ones(head_size)
        factors[[head_size // 2 - 1, head_size - 1]] = 8
        scale_weight_rows(model, "k_proj.weight_compressed", factors)
        scale_weight_rows(model, "q_proj.weight_compressed", np.tile(1 / factors, 2))
        return model

    return build
