"""A digest of a model's graph and weights, which snapshots carry.

Stored files depend on this value, so nothing here may change without a new snapshot format. It is taken from
the model as OpenVINO reads it, not from ovkv's graph, and ignores node names and the order of nodes.
"""

from hashlib import sha256
from typing import Any

import numpy as np

# A fixed list, so that an attribute which a later OpenVINO adds to an operation changes nothing.
_ATTRIBUTE_NAMES = """
    activations alpha approximation_mode auto_pad axis batch_dims begin_mask causal clip destination_type
    detect_negative detect_positive dilations direction ellipsis_mask end_mask eps eps_mode epsilon equation
    exclude-pad exclusive hidden_size keep_dims kernel levels linear_before_reset max min mode new_axis_mask
    normalize_variance num_groups num_splits output_padding pad_mode pads_begin pads_end reduction reverse
    rounding_type shrink_axis_mask sort special_zero strides transpose_a transpose_b use_init_val variable_id
"""
_ATTRIBUTES = frozenset(_ATTRIBUTE_NAMES.split())


def fingerprint(model: Any) -> str:
    digests: dict[int, bytes] = {}
    for operation in model.get_ordered_ops():
        kind = operation.get_type_name()
        digest = sha256(kind.encode())
        for port in operation.input_values():
            digest.update(digests[port.get_node().get_instance_id()] + b"%d" % port.get_index())
        if kind == "Constant":
            digest.update(f"{operation.get_element_type().get_type_name()}{list(operation.shape)}".encode())
            digest.update(np.ascontiguousarray(operation.data).reshape(-1).view(np.uint8).data)
        elif kind == "Parameter":
            digest.update(b"%d" % model.get_parameter_index(operation))
        else:
            attributes = operation.get_attributes()
            digest.update(repr([(key, attributes[key]) for key in sorted(_ATTRIBUTES & attributes.keys())]).encode())
        digests[operation.get_instance_id()] = digest.digest()
    ends = [digests[operation.get_instance_id()] for operation in (*model.get_results(), *model.get_sinks())]
    return sha256(b"".join(sorted(ends))).hexdigest()
