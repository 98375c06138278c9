import openvino
import pytest

import ovkv
from tests.support.compiling import compile_private, compile_shared
from tests.support.feeds import request_after, step, tokens


@pytest.mark.parametrize("name", ["Tensor", "Type", "Model", "Shape", "PartialShape", "Dimension"])
def test_data_types_are_openvinos_own(name):
    assert getattr(ovkv, name) is getattr(openvino, name)


@pytest.mark.parametrize("name", ["InputError", "StateError", "CacheFullError", "UnsupportedModelError", "DeviceError"])
def test_errors_share_a_base(name):
    assert issubclass(getattr(ovkv, name), ovkv.Error)
    assert issubclass(ovkv.Error, RuntimeError)


@pytest.mark.parametrize("class_name", ["Core", "CompiledModel", "InferRequest", "VariableState", "AsyncInferQueue"])
def test_every_member_of_openvinos_class_exists_or_is_refused_by_name(class_name):
    compiled = compile_shared()
    request = request_after(compiled, tokens(3))
    ours = {
        "Core": ovkv.Core(),
        "CompiledModel": compiled,
        "InferRequest": request,
        "VariableState": request.query_state()[0],
        "AsyncInferQueue": ovkv.AsyncInferQueue(compiled, 1),
    }[class_name]
    assert isinstance(ours, getattr(ovkv, class_name))
    theirs = getattr(openvino, class_name, None) or getattr(openvino._pyopenvino, class_name)
    missing = []
    for member in (name for name in dir(theirs) if not name.startswith("_")):
        try:
            getattr(ours, member)
        except ovkv.Error as error:
            assert member in str(error)
        except AttributeError:
            missing.append(member)
    assert not missing


def test_exporting_a_compiled_model_is_refused_by_name():
    with pytest.raises(ovkv.Error, match="export_model"):
        compile_shared().export_model()


def test_explain_counts_what_the_request_has():
    compiled = compile_shared()
    request = request_after(compiled, tokens(3))
    counts = [int(line.split()[0]) for line in compiled.explain().splitlines() if line.startswith(" ")]
    assert counts[-2:] == [len(request.query_state()) // 2] * 2  # keys and values
    assert sum(counts[:-2]) == len(request.get_profiling_info())


def test_profiling_gives_times_by_primitive():
    request = request_after(compile_private(PERF_COUNT="YES"), tokens(20))
    step(request, [1])
    entries = request.get_profiling_info()
    assert any("attention" in f"{entry.node_name} {entry.node_type}".lower() for entry in entries)
    assert sum(entry.real_time.total_seconds() for entry in entries) > 0


def test_attach_refuses_what_is_not_optimum_intels():
    with pytest.raises(ovkv.InputError, match="OVModelForCausalLM"):
        ovkv.attach(compile_shared())


def test_openvinos_submodules_can_be_imported():
    import ovkv.opset13 as ops
    import ovkv.properties.hint as hints
    from ovkv.op.util import Variable
    from ovkv.preprocess import PrePostProcessor

    from ovkv import properties

    assert (ops, properties, hints) == (openvino.opset13, openvino.properties, openvino.properties.hint)
    assert hints.__name__ == hints.__spec__.name == "openvino.properties.hint"
    assert (Variable, PrePostProcessor) == (openvino.op.util.Variable, openvino.preprocess.PrePostProcessor)
    with pytest.raises(ModuleNotFoundError, match="nonesuch"):
        import ovkv.properties.nonesuch  # noqa: F401
