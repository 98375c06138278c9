"""`ovkv check` passes what is right, and catches faults planted in the runtime."""

import json
from dataclasses import replace

import numpy as np
import openvino as ov
import pytest
import typer

from ovkv.api.infer_request import InferRequest
from ovkv.check import accuracy
from ovkv.check.accuracy import Case, check_exact
from ovkv.check.difference import Difference
from ovkv.check.inputs import InputGenerator, Step
from ovkv.check.running import run_alone, run_reference
from ovkv.cli.check import check
from ovkv.errors import InputError
from ovkv.graph.lowering import LOWERINGS
from ovkv.graph.ops import Activation
from ovkv.kernels.families import KernelFamily
from ovkv.runtime.executor import Executor
from ovkv.runtime.request_state import RequestState
from tests.families.exports import exported
from tests.support import graphs
from tests.support.compiling import compile_exact
from tests.support.feeds import full_feed
from tests.support.folders import run_ovkv
from tests.support.graphs import ops
from tests.support.models import model_xml

LLAMA = model_xml("llama-int8")
NEEDING_CUTS = {"other steps", "earlier fork", "prefix cache"}


def saved(model, folder):
    ov.save_model(model, folder / "model.xml", compress_to_fp16=False)
    return folder / "model.xml"


@pytest.fixture
def checked(capsys):
    """Each check's entry by name. It runs in this process, where faults can be planted."""

    def run(file, **options):
        try:
            check(str(file), as_json=True, **options)
            status = 0
        except typer.Exit as stop:
            status = stop.exit_code
        report = json.loads(capsys.readouterr().out)
        entries = {entry["check"]: entry for entry in report["models"][0]["checks"]}
        assert status == (not report["passed"]) == bool(with_outcome(entries, "failed"))
        return entries

    return run


@pytest.fixture
def tanh_for_sin(monkeypatch):
    monkeypatch.setitem(LOWERINGS, "Sin", lambda build, op, x: LOWERINGS["Tanh"](build, replace(op, kind="Tanh"), x))


def with_outcome(entries, outcome):
    return {name for name, entry in entries.items() if entry["outcome"] == outcome}


def layers_with_a_branch():
    """Twenty steps, with a Sin as the fourteenth and a sound branch beside them."""
    x = node = graphs.parameter("x", [-1, -1, 4])
    for index in range(20):
        node = ops.sin(node) if index == 13 else ops.tanh(node) if index % 2 else ops.add(node, x)
        node.set_friendly_name(f"step {index}\x1b[2J")
    return ov.Model([graphs.result("y", ops.add(node, ops.erf(x)))], [x])


def test_a_decoder_passes_every_check():
    printed = run_ovkv("check", LLAMA.parent).stdout
    assert "driver:" in printed and "padded batch" in printed
    assert printed.count("\npassed ") == 14
    assert printed.endswith("No check failed.\n")


@pytest.mark.parametrize(
    ("model", "skipped"),
    [
        (exported("5/whisper", "decoder"), {"prefix cache"}),
        (exported("5/t5", "encoder"), {"fork", "shared passes", "trim", "save and load", *NEEDING_CUTS}),
        (graphs.recurrent_cell, {"shared passes", "trim", *NEEDING_CUTS}),
        (graphs.bare_concat, {"shared passes", "trim", *NEEDING_CUTS}),
        (exported("4/mamba"), NEEDING_CUTS),
        (exported("4/zamba2"), NEEDING_CUTS),
        (exported("5/lfm2_moe"), set()),
        (exported("4/qwen2_vl"), {"prefix cache"}),
    ],
    ids=["cross-attention", "stateless", "recurrent", "growing", "mamba", "zamba2", "hybrid", "multimodal"],
)
def test_other_models_get_the_checks_that_apply(checked, tmp_path, model, skipped):
    entries = checked(saved(model(), tmp_path))
    assert not with_outcome(entries, "failed")
    assert {name.split(", ")[1] for name in with_outcome(entries, "skipped")} == skipped


def test_a_wrong_operation_is_traced_to_its_node(tmp_path, tanh_for_sin, capsys):
    with pytest.raises(typer.Exit):
        check(str(saved(layers_with_a_branch(), tmp_path)))
    printed = capsys.readouterr().out
    assert "FAILED   accuracy, one request" in printed
    assert r"first node that departs: step 13\x1b[2J (Sin)" in printed


def test_a_wrong_fused_kernel_is_traced_to_its_layer(checked, monkeypatch):
    def relu_for_silu(*args, activation, **kwargs):
        return linear(*args, activation=activation and Activation.RELU, **kwargs)

    linear = KernelFamily.linear
    monkeypatch.setattr(KernelFamily, "linear", relu_for_silu)
    entries = checked(LLAMA)
    assert with_outcome(entries, "failed") == {name for name in entries if name.startswith("accuracy")}
    assert "layers.0.mlp" in entries["accuracy, one request"]["first_departure"]["node"]


def test_only_experts_may_be_as_far_off_as_openvinos_defaults_are(monkeypatch):
    def outcome(family, ours, theirs):
        compiled, conversation = compile_exact(exported(family)), [Step(full_feed([1, 2, 3]), None)]
        ((logits,),) = run_alone(compiled, conversation)
        expected = logits / np.float32(1 + ours)
        monkeypatch.setattr(accuracy, "run_reference", lambda *_, exact: [[expected * np.float32(1 + theirs)]])
        case = Case(conversation, [[expected]])
        return accuracy.check_configured(exported(family)(), compiled, {"": case}).outcome

    outcomes = [outcome("5/mixtral", 0.3, 0.2), outcome("5/mixtral", 0.3, 0.1), outcome("5/llama", 0.3, 0.3)]
    assert outcomes == ["passed", "failed", "failed"]


def test_wrong_quantized_state_fails_only_as_configured(checked, tmp_path):
    entries = checked(saved(graphs.llama_with_large_key_bias(), tmp_path), config=["KV_CACHE_PRECISION=u8"])
    assert with_outcome(entries, "failed") == {"accuracy, as configured"}
    assert "OpenVINO's defaults give" in entries["accuracy, as configured"]["detail"]


def test_state_that_requests_share_is_caught(checked, tmp_path, monkeypatch):
    def share_with_open_requests(state, *arguments):
        initialize(state, *arguments)
        state.unpaged = next((other.unpaged for other in states if other.paged.close.alive), state.unpaged)
        state.kinds[1:] = state.unpaged
        states.append(state)

    initialize, states = RequestState.__init__, []
    monkeypatch.setattr(RequestState, "__init__", share_with_open_requests)
    entries = checked(saved(graphs.recurrent_cell(), tmp_path))
    assert entries["accuracy, one request"]["outcome"] == "passed"
    assert "variable 'hidden' was changed" in entries["isolation, taking turns"]["detail"]


def test_a_last_bit_that_depends_on_the_step_is_caught(checked, monkeypatch):
    def round_single_tokens_up(executor, chunks):
        run(executor, chunks)
        for step, _ in chunks:
            if step.tokens == 1:
                step.outputs[0][...] = np.nextafter(step.outputs[0], np.inf)

    run = Executor.run
    monkeypatch.setattr(Executor, "run", round_single_tokens_up)
    assert with_outcome(checked(LLAMA), "failed") == {"invariance, other steps"}


def test_a_last_bit_that_depends_on_a_neighbour_is_caught(checked, monkeypatch):
    def round_up_in_company(executor, chunks):
        run(executor, chunks)
        for step, _ in chunks[1:]:
            step.outputs[0][...] = np.nextafter(step.outputs[0], np.inf)

    run = Executor.run
    monkeypatch.setattr(Executor, "run", round_up_in_company)
    assert with_outcome(checked(LLAMA), "failed") - {"invariance, threads"} == {"invariance, shared passes"}


@pytest.mark.parametrize(
    ("member", "name"), [("reset_state", "reset"), ("trim", "trim"), ("load_state", "save and load")]
)
def test_a_state_operation_that_does_nothing_is_caught(checked, monkeypatch, member, name):
    monkeypatch.setattr(InferRequest, member, lambda *_: None)
    assert with_outcome(checked(LLAMA), "failed") == {f"invariance, {name}"}


def test_tolerance_is_the_callers(checked, tmp_path, tanh_for_sin):
    assert checked(saved(layers_with_a_branch(), tmp_path), tolerance=5)["accuracy, one request"]["outcome"] == "passed"


def test_generated_tokens_cover_the_vocabulary_and_no_more():
    inputs = InputGenerator(exported("5/gpt2")(), {}, seed=0)
    ids = np.concatenate([inputs.conversation(number)[0].feed[0] for number in range(30)])
    assert (ids.min(), ids.max()) == (0, 98)


@pytest.mark.parametrize(
    ("ours", "reference", "largest"),
    [([np.nan], [1], np.inf), ([np.nan], [np.nan], 0), ([-np.inf], [-3e38], 0), ([1], [1, 1], np.inf), ([1], [3], 2)],
)
def test_difference(ours, reference, largest):
    assert Difference.between(np.float32(ours), np.float32(reference), Step({}, None)).largest == largest


def test_a_convolution_settles_its_channels(checked, tmp_path):
    x = graphs.parameter("x", [-1, -1, 9])
    model = ov.Model([ops.convolution(x, graphs.random_array((2, 5, 3)), [1], [0], [0], [1])], [x])
    assert not with_outcome(checked(saved(model, tmp_path)), "failed")


def test_shape_settles_what_cannot_be_guessed(checked, tmp_path):
    x = graphs.parameter("x", [1, -1])
    file = saved(ov.Model([ops.relu(ops.reshape(x, np.int64([-1, 7]), False))], [x]), tmp_path)
    assert "--shape" in run_ovkv("check", file, status=2).stderr
    assert not with_outcome(checked(file, shapes=["x=1,14"]), "failed")


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"shapes": ["x"]}, "positive sizes"),
        ({"shapes": ["x=1,0,4"]}, "positive sizes"),
        ({"shapes": ["x=99999,99999,4"]}, "elements"),
        ({"shapes": ["z=1,2,4"]}, "no input 'z'"),
        ({"shapes": ["x=1,2,5"]}, "takes shape"),
        ({"tolerance": float("nan")}, "--tolerance"),
    ],
)
def test_bad_options(checked, tmp_path, options, message):
    with pytest.raises(InputError, match=message):
        checked(saved(layers_with_a_branch(), tmp_path), **options)


def test_a_list_of_devices_is_taken(checked, tmp_path):
    assert not with_outcome(checked(saved(graphs.recurrent_cell(), tmp_path), device="AUTO:GPU,CPU"), "failed")


def test_the_references_spread_excuses_only_the_rows_that_have_it(checked, tmp_path, monkeypatch):
    def off_in_row(row):
        def run_and_shift(executor, chunks):
            run(executor, chunks)
            chunks[0].step.outputs[0][row] += 0.02

        monkeypatch.setattr(Executor, "run", run_and_shift)
        return checked(file)["accuracy, one request"]["outcome"]

    x, run = graphs.parameter("x", [2, 8]), Executor.run
    product = ops.matmul(x, graphs.random_array((8, 8)), False, False)
    file = saved(ov.Model([ops.sin(ops.multiply(product, np.float32([[1], [3e4]])))], [x]), tmp_path)
    assert [off_in_row(row) for row in (0, 1)] == ["failed", "passed"]


def test_the_spread_is_not_the_distance_between_a_batch_and_its_rows_alone():
    x = graphs.parameter("x", [2, 8])
    model = ov.Model([ops.matmul(x, graphs.random_array((8, 8)), False, False)], [x])
    steps = InputGenerator(model, {}, 0).conversation(0)
    rows_alone = [[output + 0.02] for (output,) in run_reference(model, steps)]  # as OpenVINO's differ for Zamba2
    (finding,) = check_exact(model, lambda each: compile_exact(lambda: each), {"": Case(steps, rows_alone)}, 1e-3)
    assert finding.outcome == "failed"
