"""Says in words what a model was compiled to."""

from collections import Counter

from ovkv.graph.ir import Node
from ovkv.runtime.engine import Engine


def primitive_name(node: Node) -> str:
    if node.op == "linear":
        spec = node["spec"]
        parts = {
            "norm": spec.norm is not None,
            f"matmul({len(spec.weights)} x {spec.weights[0].kind})": True,
            "bias": spec.bias is not None,
            str(spec.activation): spec.activation is not None,
            "gate": spec.gated,
            "residual": len(node.inputs) > 1,
        }
        return " + ".join(name for name, present in parts.items() if present)
    if node.op == "append":
        return "RoPE + " * (node["key_layout"].partners is not None) + "append"
    if node.op == "paged_attention":
        seen = node["visibility"]
        mask = seen.kind + f", window {seen.window}" * bool(seen.window) + ", ALiBi" * bool(seen.alibi)
        mask += ", sink logits" * bool(node["sink_logits"])
        return "RoPE + " * (node["layout"].partners is not None) + f"paged attention({mask})"
    if node.op == "dense_attention":
        return f"attention({'causal' if node['reach'] is not None else 'bias' if len(node.inputs) > 3 else 'all'})"
    if node.op == "loop":
        return f"loop of {node['spec'].turns} turns"
    if node.op == "recurrent":
        return node["spec"].cell
    if node.op == "map":
        return node["function"]
    return node.op + (f"({node['function']})" if "function" in node.attributes else "")


def explain(engine: Engine) -> str:
    primitives = Counter(
        " + ".join(map(primitive_name, group.functions or [node])) for node, group in engine.plan.groups.items()
    )
    variables = Counter(
        f"paged {variable.role}, {engine.formats[variable.name].precision}"
        if variable.paged
        else f"{'write-once' if variable.assigned is variable.read else 'dense'} {variable.name!r}"
        for variable in engine.graph.variables
    )
    lines = [f"Primitives ({primitives.total()}):", *(f"{count:6}  {name}" for name, count in primitives.items())]
    lines += [f"Variables ({variables.total()}):", *(f"{count:6}  {name}" for name, count in variables.items())]
    lines.append("Packable: yes" if engine.plan.packable else f"Packable: no, {engine.plan.obstacle}")
    return "\n".join(lines)
