import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pyopencl as cl
import pytest

from ovkv.device import toolchain
from ovkv.device.cache import DiskCache
from ovkv.device.device import Device
from ovkv.device.discovery import POCL_PLATFORM, list_devices, select_device
from ovkv.device.system.file_pages import FilePages
from ovkv.device.trial import TrialFailed, passes_trial
from ovkv.errors import DeviceError
from ovkv.kernels import vector_unit
from ovkv.kernels.families import choose_family

SOURCE = "kernel void fill(global int *y) { y[get_global_id(0)] = VALUE; }"

FILL_SCRIPT = f"""
import numpy as np, pyopencl as cl
from ovkv.device.device import Device
from ovkv.device.discovery import select_device

device = Device(select_device("CPU"))
kernel, y = device.kernel({SOURCE.replace("VALUE", "7")!r}, "fill"), device.allocate(4 << 17)
for size, group in [(1, 1), (64, 8), (1 << 17, 64)]:
    kernel(device.queue, (size,), (group,), y)
values = np.empty(1 << 17, np.int32)
cl.enqueue_copy(device.queue, values, y)
print(*np.unique(values), device.programs.compilations)
"""


def run_fill_script(before="", after="", **variables):
    ours = ("POCL_", "PYOPENCL_", "XDG_CACHE")
    inherited = {name: value for name, value in os.environ.items() if not name.startswith(ours)}
    return subprocess.run(
        [sys.executable, "-c", before + FILL_SCRIPT + after],
        cwd=Path(__file__).parents[2],
        env={**inherited, **{name: str(value) for name, value in variables.items()}},
        capture_output=True,
        text=True,
    )


def fill(device, value):
    y, result = device.allocate(4), np.empty(1, np.int32)
    device.kernel(SOURCE.replace("VALUE", str(value)), "fill")(device.queue, (1,), (1,), y)
    cl.enqueue_copy(device.queue, result, y)
    return result[0]


@pytest.fixture
def info():
    return select_device("AUTO")


@pytest.fixture
def pocl():
    found = [device for device in list_devices() if device.name == "CPU" and device.platform == POCL_PLATFORM]
    return found[0] if found else pytest.skip("PoCL is not installed")


@pytest.mark.parametrize(
    ("programs", "advice"),
    [
        (["apt-get", "sudo"], "`sudo apt-get install pocl-opencl-icd`"),
        (["dnf"], "`dnf install pocl`"),
        (["pacman"], "`pacman -S pocl`"),
        ([], "your system's package manager"),
    ],
)
def test_with_no_driver_the_advice_suits_the_system(monkeypatch, tmp_path, programs, advice):
    def get_platforms():
        raise cl.LogicError("PLATFORM_NOT_FOUND_KHR")

    list_devices()
    for name in programs:
        (tmp_path / name).touch(0o755)
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setattr(cl, "get_platforms", get_platforms)
    assert list_devices() == []
    with pytest.raises(DeviceError, match=advice) as caught:
        select_device("AUTO")
    assert ("apt" in str(caught.value)) == ("apt-get" in programs)


@pytest.mark.parametrize(("missing", "words"), [("ld", "the linker"), ("libc", "development files")])
def test_pocl_without_its_tools(monkeypatch, pocl, missing, words):
    def fail(*job):
        raise TrialFailed

    tools = {"zypper"} if missing == "ld" else {"zypper", "ld"}
    monkeypatch.setattr(toolchain.shutil, "which", lambda name: name in tools)
    monkeypatch.setattr(toolchain, "_has_libc_development_files", lambda: missing != "libc")
    Device(pocl)  # it can link all the same, as a PoCL with its own tools can
    monkeypatch.setattr(toolchain, "passes_trial", fail)
    with pytest.raises(DeviceError, match=f"{words}.*`zypper install binutils glibc-devel`"):
        Device(pocl)


def trial_of(body):
    return f'#line 1 "trial.cl"\nkernel void trial(global int *passed) {{ {body} }}'


@pytest.mark.parametrize(("body", "passes"), [("*passed = 1;", True), ("*passed = 0;", False), ("unknown();", False)])
def test_a_trial_answers(pocl, body, passes):
    assert passes_trial(pocl.handle, trial_of(body)) == passes


def test_a_trial_that_crashes_gives_no_answer(pocl):
    with pytest.raises(TrialFailed, match="status -"):
        passes_trial(pocl.handle, trial_of("__builtin_trap();"))


def test_the_probe_passes_where_the_processor_has_avx2(tmp_path, pocl):
    unit = vector_unit.vector_unit(Device(pocl, tmp_path))
    assert (unit != vector_unit.PORTABLE) == ("avx2" in vector_unit.processor_flags())


def test_programs_are_built_once_and_kept_on_disk(tmp_path, info, capfd):
    first = Device(info, tmp_path)
    assert [fill(first, value) for value in (1, 2, 1)] == [1, 2, 1]
    assert first.programs.compilations == 2
    second = Device(info, tmp_path)
    assert (fill(second, 2), second.programs.compilations) == (2, 0)

    for path in (tmp_path / "programs").iterdir():
        path.write_bytes(path.read_bytes()[:200])
    third = Device(info, tmp_path)
    assert (fill(third, 2), third.programs.compilations) == (2, 1)
    assert capfd.readouterr().err == ""


def test_a_warm_start_and_new_sizes_generate_no_code(tmp_path, pocl):
    count = f"import pathlib; print(len(list(pathlib.Path({str(tmp_path)!r}).rglob('fill.so'))))"
    assert run_fill_script(after=count, XDG_CACHE_HOME=tmp_path).stdout == "7 1\n1\n"
    assert run_fill_script(after=count, XDG_CACHE_HOME=tmp_path).stdout == "7 0\n1\n"
    assert {path.name for path in tmp_path.glob("*/*")} == {"programs"}


def test_a_home_that_cannot_be_written(tmp_path, pocl):
    (tmp_path / "file").touch()  # nothing can be made under a file, even by root
    result = run_fill_script(HOME=tmp_path / "file" / "home", TMPDIR=tmp_path)
    assert (result.stdout, result.stderr) == ("7 1\n", "")
    assert [path.name for path in tmp_path.iterdir()] == ["file"]


def test_a_cache_folder_that_cannot_be_written(tmp_path, info):
    (tmp_path / "file").touch()
    assert fill(Device(info, tmp_path / "file" / "cache"), 1) == 1


def test_devices_do_not_share_cache_entries(tmp_path):
    assert DiskCache(tmp_path, "one").write("section", "key", b"content")
    assert DiskCache(tmp_path, "one").read("section", "key") == b"content"
    assert DiskCache(tmp_path, "other").read("section", "key") is None


def resident_kilobytes(path):
    after_name = Path("/proc/self/smaps").read_text().partition(str(path))[2]
    return int(after_name.partition("Rss:")[2].split()[0])


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux drops pages")
def test_only_pages_that_a_file_can_give_back_are_dropped(tmp_path):
    path = tmp_path / "weights"
    path.write_bytes(b"\1" * (1 << 20))
    mapped = np.memmap(path, mode="r")
    assert mapped.all() and resident_kilobytes(path) == 1024
    FilePages([mapped[:10]]).drop()
    assert resident_kilobytes(path) == 0 and mapped.all()

    changed = np.memmap(path, mode="c")
    changed[:] = 2
    for array in (changed, np.full(1 << 20, 2, np.uint8)):
        FilePages([mapped, array]).drop()
        assert (array == 2).all()


def test_a_build_error_carries_the_log(info):
    with pytest.raises(DeviceError, match="no_such_name"):
        Device(info).kernel("kernel void k(global int *y) { *y = no_such_name; }", "k")


def test_allocation_limits(info):
    device = Device(info)
    assert device.upload(np.empty(0)).size > 0
    with pytest.raises(DeviceError, match="limit"):
        device.allocate(device.max_allocation_bytes + 1)


def test_a_buffer_on_the_host_grows_in_place_within_its_room(pocl):
    device, values = Device(pocl), np.arange(1000, dtype=np.int32)
    cl.enqueue_copy(device.queue, buffer := device.allocate_growing(4000, 9000), values)
    assert device.extended(buffer, 9001) is None
    assert device.extended(buffer, 2000) is None
    buffer = device.extended(buffer, 9000)
    cl.enqueue_copy(device.queue, read := np.empty(2250, np.int32), buffer)
    np.testing.assert_array_equal(read[:1000], values)


def test_the_kernel_family_can_be_chosen(monkeypatch, info):
    for family in ("cpu", "gpu"):
        monkeypatch.setenv("OVKV_KERNELS", family)
        assert choose_family(Device(info)).name == family
    monkeypatch.setenv("OVKV_KERNELS", "fast")
    with pytest.raises(DeviceError, match="OVKV_KERNELS"):
        choose_family(Device(info))
