"""Says in words what a model was compiled to."""

from collections import Counter
from collections.abc import Mapping

from ovkv.graph import ops
from ovkv.graph.ir import Graph, Node
from ovkv.kernels.general.scan import Scan
from ovkv.plan.plan import Plan
from ovkv.state.encoding import PageFormat, precision_name


def primitive_name(node: Node, plan: Plan) -> str:
    match op := node.op:
        case ops.Linear():
            parts = {
                "norm": op.norm is not None,
                f"matmul({len(op.weights)} x {plan.weight_kind(node)})": True,
                "bias": op.bias is not None,
                str(op.activation): op.activation is not None,
                "gate": op.gated,
                "residual": len(node.inputs) > 1,
            }
            return " + ".join(name for name, present in parts.items() if present)
        case ops.Experts():
            count, kind = len(op.weights[0]), plan.weight_kind(node)
            experts = f"{node.shape[1]} of {len(op.weights)} experts({count} x {kind})"
            return experts + " + bias" * (op.bias is not None) + f" + {op.activation} + gate" * op.gated
        case ops.Append():
            return "RoPE + " * (op.key_layout.partners is not None) + "append"
        case ops.PagedAttention(visibility=seen):
            mask = seen.kind + f", window {seen.window}" * bool(seen.window) + ", ALiBi" * bool(seen.alibi)
            mask += ", sink logits" * bool(op.sink_logits) + ", soft cap" * bool(op.soft_cap)
            return "RoPE + " * (op.layout.partners is not None) + f"paged attention({mask})"
        case ops.DenseAttention():
            return f"attention({'causal' if op.reach is not None else 'bias' if len(node.inputs) > 3 else 'all'})"
        case ops.CrossAttention():
            return f"attention({'bias' if len(node.inputs) > 1 else 'all'}) in slots"
        case ops.Halve():
            return "round to f16"
        case ops.Loop():
            return f"loop of {op.turns} turns" + ", in one launch" * isinstance(plan.primitives[node], Scan)
        case ops.Recurrent():
            return str(op.cell)
        case ops.Folding():
            return f"{op.type_name}({op.fold})"
    return str(op)


def explain(graph: Graph, plan: Plan, formats: Mapping[str, PageFormat]) -> str:
    primitives = Counter(
        " + ".join(primitive_name(part, plan) for part in group.functions or [node])
        for node, group in plan.all_groups.items()
    )
    variables = Counter(
        f"paged {variable.role}, {formats[variable.name].precision}"
        if variable.read is None
        else f"{variable.kind} {variable.name!r}, {precision_name(variable.read.dtype)}"
        for variable in graph.variables
    )
    lines = [f"Primitives ({primitives.total()}):", *(f"{count:6}  {name}" for name, count in primitives.items())]
    lines += [f"Variables ({variables.total()}):", *(f"{count:6}  {name}" for name, count in variables.items())]
    sharing = "yes" if plan.packable else "yes, as a batch of steps of one length"
    lines.append(f"Packable: {sharing}" if plan.shares_passes else f"Packable: no, {plan.obstacle}")
    cuts = plan.cuts
    extent = f"up to {cuts.independent_tokens} tokens; then" if cuts.independent_tokens else "no,"
    verdict = f"{extent} {cuts.reason}" if cuts.reason else "yes"
    lines.append(f"Cut-independent: {verdict}" + ", unless a sequence has padding" * cuts.unpadded_only)
    return "\n".join(lines)
