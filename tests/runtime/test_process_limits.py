"""Real limits and real forks, each in a process of its own."""

import os
import subprocess
import sys

from tests.support.folders import REPOSITORY
from tests.support.passes import PATIENCE_S

PRELUDE = """
import io, os, re, resource, sys, threading
import numpy as np
import pytest
import ovkv
from tests.support.compiling import compile_private
from tests.support.feeds import request_after, step, tokens
from tests.support.states import assert_same_bits

def limit_memory(mebibytes):
    used = 1024 * int(re.search(r"VmSize:\\s+(\\d+)", open("/proc/self/status").read())[1])
    resource.setrlimit(resource.RLIMIT_AS, (used + (mebibytes << 20), resource.RLIM_INFINITY))
"""


def run_program(body, *launcher):
    environment = {name: value for name, value in os.environ.items() if not name.startswith("POCL_")}
    command = [*launcher, sys.executable, "-W", "ignore::DeprecationWarning", "-c", PRELUDE + body]
    result = subprocess.run(
        command, cwd=REPOSITORY, env=environment, capture_output=True, text=True, timeout=PATIENCE_S
    )
    assert result.returncode == 0 and not result.stderr, result.stderr


def test_when_memory_runs_out_calls_fail_and_the_first_request_goes_on():
    run_program("""
import openvino as ov
import openvino.opset13 as ops
from tests.support.graphs import variable

def large_dense_state():
    x, total = ops.parameter([1], np.float32), variable("total", [1, 1 << 20])
    updated = ops.add(ops.read_value(ops.broadcast(np.float32(0), [1, 1 << 20]), total), x)
    return ov.Model([ops.result(ops.reduce_max(updated, [1]))], [ops.assign(updated, total)], [x])

def exhaust(first, advance):
    twin = first.fork()
    expected = [advance(twin) for _ in range(3)]
    twin.close()
    limit_memory(70)
    forks = []
    with pytest.raises(ovkv.DeviceError, match="Out of memory"):
        while True:
            forks.append(first.fork())
            advance(forks[-1])
    assert len(forks) > 5
    for fork in forks:
        fork.close()
    for each in expected:
        assert_same_bits(advance(first), each)
    first.get_compiled_model().release_memory()
    first.get_compiled_model().audit()

paged, dense = compile_private("llama-head100", "f32"), compile_private(large_dense_state)
first = request_after(paged, tokens(20), logits="last")

def step_in_beams(request):
    return step(request, np.ones((64, 1), int), beam_idx=np.zeros(64, np.int32))

exhaust(first, step_in_beams)
limit_memory(1000)
exhaust(dense.create_infer_request(), lambda request: request.infer([np.ones(1, np.float32)])[0])

limit_memory(20)
with pytest.raises(ovkv.Error, match="memory"):
    compile_private()
limit_memory(60)
with pytest.raises(ovkv.Error, match="memory"):
    step(paged.create_infer_request(logits="last"), tokens(100_000))
step_in_beams(first)

limit_memory(1000)
idle = compile_private()
assert idle.memory_stats().pages_total * idle._engine.pool.page_bytes < 750 << 20
threading.stack_size(2000 << 20)
request = idle.create_infer_request()
with pytest.raises(ovkv.DeviceError, match="thread"):
    step(request, [1])
threading.stack_size(0)
step(request, [1])
assert request.state_length == 1
""")


def test_pages_that_grew_to_the_limit_go_back_to_the_system():
    run_program("""
import mmap

limit_memory(1 << 20)  # From the start, or the pool would hold addresses to grow in, which come on top of the 100.
compiled, snapshot = compile_private("llama-head100", "f32"), io.BytesIO()
first = request_after(compiled, tokens(200), logits="last")
first.save_state(snapshot)
expected, loaded = step(first.fork(), [1]), []
np.empty(30 << 20, np.uint8)  # Once it has freed so much at once, as for a real model, malloc keeps large blocks too.
limit_memory(100)
with pytest.raises(ovkv.DeviceError, match="Out of memory"):
    while True:
        loaded.append(compiled.create_infer_request())
        loaded[-1].load_state(io.BytesIO(snapshot.getvalue()))
for request in loaded:
    request.close()
assert_same_bits(step(first, [1]), expected)
compiled.release_memory()
mmap.mmap(-1, 50 << 20)  # malloc may keep a quarter, for what loading needed
""")


def test_the_drivers_threads_follow_taskset_and_its_settings_do_not_reach_children():
    core = max(os.sched_getaffinity(0))
    body = f"""
before = set(os.listdir("/proc/self/task"))
device = compile_private()._engine.device
assert device.info.handle.max_compute_units == device.info.compute_units == 1
assert [os.sched_getaffinity(int(task)) for task in set(os.listdir("/proc/self/task")) - before] == [{{{core}}}]
assert [name for name in os.environ if name.startswith("POCL_")] == ["POCL_WORK_GROUP_SPECIALIZATION"]
"""
    run_program(body, "taskset", "-c", str(core))


def test_a_forked_child_is_refused_at_once_unless_opencl_had_not_started():
    run_program("""
import signal

def in_child(work):
    if not (child := os.fork()):
        signal.alarm(60)
        work()
        sys.exit()  # through every exit hook and destructor
    assert os.waitpid(child, 0)[1] == 0

in_child(lambda: step(compile_private().create_infer_request(), [1]))

def refused(*calls):
    for call in calls:
        with pytest.raises(ovkv.Error, match="spawn"):
            call()

compiled = compile_private()
queue, busy = ovkv.AsyncInferQueue(compiled, 2), compiled.create_infer_request()
with request_after(compiled, [1, 2]) as request:
    expected, state, bound_infer = step(request.fork(), [3]), request.query_state()[0], request.infer
    inputs = {"input_ids": [[3]]}
    busy.start_async({"input_ids": np.ones((1, 2000), int)})
    for _ in range(3):
        in_child(lambda: refused(
            lambda: bound_infer(inputs), lambda: request.fork(), lambda: request.save_state(io.BytesIO()),
            lambda: busy.wait(), lambda: busy.close(), lambda: state.state, lambda: compiled(inputs),
            lambda: compiled.create_infer_request(), lambda: compiled.release_memory(), lambda: queue.wait_all(),
            lambda: queue.start_async(inputs), lambda: ovkv.Core().available_devices, compile_private,
        ))
    busy.wait()
    assert_same_bits(step(request, [3]), expected)
    step(compile_private("llama-head100", "f32").create_infer_request(), [1])
""")


def test_a_fork_after_the_programs_own_use_of_opencl_is_refused():
    run_program("""
import pyopencl
pyopencl.create_some_context(False)
if not os.fork():
    with pytest.raises(ovkv.Error, match="spawn"):
        ovkv.Core().available_devices
    os._exit(0)
assert os.wait()[1] == 0
""")
