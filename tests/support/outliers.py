"""Gives a Llama large keys or values without changing the function that it computes."""

import numpy as np
import openvino as ov
import openvino.opset13 as ops


def _feeding(output):
    """The nearest matrix product before `output`, along first inputs."""
    node = output.get_node()
    while node.get_type_name() != "MatMul":
        node = node.input_value(1 if node.get_type_name() == "Concat" and _is_cache(node) else 0).get_node()
    return node


def _is_cache(concat):
    return concat.get_attributes()["axis"] in (2, -2)


def _following(node):
    while node.get_type_name() != "MatMul":
        users = (target.get_node() for target in node.output(0).get_target_inputs())
        node = next(user for user in users if user.get_type_name() != "ShapeOf")
    return node


def _scale_weights(product, factors):
    weights = product.input_value(1)
    product.input(1).replace_source_output(ops.multiply(weights, factors.astype(np.float32)).output(0))


def _add(output, vector):
    consumers = output.get_target_inputs()
    total = ops.add(output, vector.astype(np.float32))
    for consumer in consumers:
        consumer.replace_source_output(total.output(0))


def with_outliers(path, role, factor=1.0, bias=0.0, channel=-1, layers=slice(None)):
    """Scales one channel of each head, or for keys a rotary pair, and undoes that in the queries or the output.

    A value's bias is taken off after attention. A key's bias stays, so it does change the function.
    """
    model = ov.Core().read_model(path)
    attentions = [node for node in model.get_ordered_ops() if node.get_type_name() == "ScaledDotProductAttention"]
    for attention in attentions[layers]:
        size = attention.get_output_partial_shape(0)[3].get_length()
        marked = np.zeros(size)
        marked[channel] = 1
        if role == "key":
            marked[(channel + size // 2) % size] = 1
        factors = 1 + marked * (factor - 1)
        query, writer = (_feeding(attention.input_value(index)) for index in (0, 1 if role == "key" else 2))
        query_heads, heads = (node.get_output_partial_shape(0)[2].get_length() // size for node in (query, writer))
        if factor != 1:
            _scale_weights(writer, np.tile(factors, heads)[:, None])
            undoing = np.tile(1 / factors, query_heads)
            _scale_weights(*((query, undoing[:, None]) if role == "key" else (_following(attention), undoing)))
        if bias:
            _add(writer.output(0), np.tile(marked * bias, heads))
            if role == "value":
                _add(attention.output(0), -marked * bias / factors)
    model.validate_nodes_and_infer_types()
    return model
