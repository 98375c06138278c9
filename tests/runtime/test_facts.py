"""A second start remembers what the first found out from the model, and never when that could be wrong."""

import os
import shutil
import tempfile
import zipfile
from pathlib import Path

import numpy as np
import openvino as ov
import pytest

import ovkv
from ovkv.api import compiled_model, prepared
from ovkv.device.cache import DiskCache
from ovkv.generation.exports import language_model_source
from ovkv.graph.fingerprint import fingerprint
from ovkv.models import loading
from ovkv.runtime import engine, facts
from ovkv.runtime.facts import Facts, FileIdentity
from tests.families import checks
from tests.families.exports import FOLDER
from tests.support.compiling import compile_private, default_to_8_bits
from tests.support.feeds import solo_logits, tokens
from tests.support.models import MODELS_FOLDER, model_xml
from tests.support.outliers import with_outliers
from tests.support.states import assert_same_bits


@pytest.fixture(autouse=True)
def facts_of_small_files(monkeypatch, tmp_path):
    """Kept in the test's folder, while programs stay in the usual one."""
    (probe := tmp_path / "probe").touch()
    monkeypatch.setattr(facts, "_FEWEST_BYTES", 0)
    if not (identity := FileIdentity.of([probe], "")) or not identity.arm():
        pytest.skip("nothing is remembered of files in this file system")
    monkeypatch.setattr(compiled_model, "Facts", lambda disk, files: Facts(DiskCache(tmp_path, ""), files))


@pytest.fixture
def file(tmp_path):
    (path := tmp_path / "weights").write_bytes(b"a" * 100)
    return path


def recalled(file, work_out=None, cache=None, reader=""):
    known = Facts(DiskCache(cache or file.parent, ""), FileIdentity.of([file], reader))
    return known.recall("text", work_out or file.read_text)


def precisions(compiled):
    return [state.precision for state in compiled.create_infer_request().query_state()]


def test_a_second_start_reads_no_model_and_gives_the_same_bits(monkeypatch, tmp_path):
    default_to_8_bits(monkeypatch)
    xml = tmp_path / "model.xml"
    ov.save_model(with_outliers(model_xml("llama-int8"), "value", 200, layers=slice(1, 2)), xml, False)
    first = compile_private(xml)
    assert precisions(compile_private(xml, "u8")) == ["u8"] * 4
    assert [each == "u8" for each in precisions(first)] == [True, True, True, False]
    monkeypatch.setattr(engine, "Outliers", None)
    monkeypatch.setattr(prepared, "fingerprint", None)
    monkeypatch.setattr(loading, "_read_files", None)
    second = compile_private(xml)
    assert [each.get_property("LOADED_FROM_CACHE") for each in (first, second)] == [False, True]
    assert second._engine.fingerprint == fingerprint(ov.Core().read_model(xml))
    assert precisions(second) == precisions(first)
    assert_same_bits(solo_logits(second, tokens(20)), solo_logits(first, tokens(20)))


def described(compiled):
    ports = [*compiled.inputs, *compiled.outputs]
    return [(x.names, x.element_type, x.partial_shape, x.get_node().friendly_name) for x in ports], compiled.explain()


@pytest.mark.parametrize("name", ["5/gpt_oss", "4/mamba", "5/qwen3_5"])
def test_a_graph_from_the_cache_is_the_graph_that_was_made(name, tmp_path):
    with zipfile.ZipFile(FOLDER / f"transformers-{name}.zip") as archive:
        archive.extractall(tmp_path / "model")
    first, second = (compile_private(tmp_path / "model") for _ in range(2))
    assert second.get_property("LOADED_FROM_CACHE")
    assert described(second) == described(first)
    prompts = [checks.tokens(9)]
    assert_same_bits(checks.chat(name, second, prompts), checks.chat(name, first, prompts))


def test_a_graph_too_large_to_keep_is_made_again_but_not_its_fingerprint(monkeypatch):
    monkeypatch.setattr(facts, "_MOST_COPIED_BYTES", 0)
    monkeypatch.setattr(facts, "_MOST_COPIED_SHARE", 10**9)
    first = compile_private()
    monkeypatch.setattr(prepared, "fingerprint", None)
    second = compile_private()
    assert not second.get_property("LOADED_FROM_CACHE")
    assert second._engine.fingerprint == first._engine.fingerprint


def test_views_of_a_file_come_back_without_being_copied(tmp_path):
    values = np.arange(1 << 16, dtype=np.int32)
    values.tofile(path := tmp_path / "weights")

    def views(array):
        return [array[100:], array[::-3], array.reshape(256, 256).T[5:90], array[7:9], array[:9] + 1]

    recalled(path, lambda: views(np.memmap(path, np.int32, "r")), tmp_path)
    for ours, expected in zip(recalled(path, pytest.fail), views(values), strict=True):
        np.testing.assert_array_equal(ours, expected, strict=True)
    (entry,) = map(os.stat, (tmp_path / "facts").iterdir())
    assert entry.st_size < 1000 and entry.st_mode & 0o077 == 0


def test_an_answer_that_cannot_be_pickled_is_still_given(file):
    assert recalled(file, lambda: lambda: 7)() == 7
    assert recalled(file, lambda: np.dtype("f4")) is recalled(file, pytest.fail) is np.dtype("f4")


def test_a_file_that_is_cut_after_its_identity_was_taken_gives_no_old_answer(tmp_path):
    np.arange(1 << 16, dtype=np.int32).tofile(path := tmp_path / "weights")
    known = Facts(DiskCache(tmp_path, ""), FileIdentity.of([path], ""))
    known.recall("view", lambda: np.memmap(path, np.int32, "r")[100:])
    for size in (1000, 0):
        os.truncate(path, size)
        assert known.recall("view", lambda: "again") == "again"


def test_a_language_model_is_made_again_when_a_part_beside_it_changes(tmp_path):
    folder = shutil.copytree(MODELS_FOLDER / "llama-int8", tmp_path / "model")

    def is_cached():
        return ovkv.compile_model(language_model_source(folder)).get_property("LOADED_FROM_CACHE")

    assert [is_cached(), is_cached()] == [False, True]
    (folder / "config.json").write_text('{"scale_emb": 12}')
    assert [is_cached(), is_cached()] == [False, True]


def test_changed_weights_and_a_model_changed_in_memory_get_their_own_facts(tmp_path):
    folder = shutil.copytree(MODELS_FOLDER / "llama-int8", tmp_path / "model")
    before = compile_private(folder)._engine.fingerprint
    model = ovkv.Core().read_model(folder)
    constant = next(op for op in model.get_ordered_ops() if op.get_type_name() == "Constant" and op.data.size > 1000)
    for reader in constant.output(0).get_target_inputs():
        reader.replace_source_output(ov.op.Constant(constant.data[::-1].copy()).output(0))
    assert compile_private(lambda: model)._engine.fingerprint == fingerprint(model) != before

    weights = np.memmap(folder / "openvino_model.bin", mode="r+")
    weights[bytes(weights).index(constant.data.tobytes())] ^= 1
    changed = fingerprint(ov.Core().read_model(folder / "openvino_model.xml"))
    assert compile_private(folder)._engine.fingerprint == changed != before


def test_rewriting_at_once_with_the_same_size_and_time_shows(file):
    for letter in "bcd":
        file.write_text(letter * 100)
        os.utime(file, ns=(0, 0))
        assert recalled(file) == recalled(file, pytest.fail) == letter * 100
    assert len(list((file.parent / "facts").iterdir())) == 1


@pytest.mark.parametrize("place", [None, "/dev/shm"], ids=["disk", "tmpfs"])
def test_a_second_write_through_one_mapping_shows(tmp_path, place):
    with tempfile.NamedTemporaryFile(dir=place or tmp_path) as opened:
        mapped = np.memmap(opened.name, mode="w+", shape=1)
        for letter in "abc":
            mapped[0] = ord(letter)
            assert recalled(Path(opened.name), cache=tmp_path) == letter


def test_a_change_after_the_identity_was_taken_neither_recalls_nor_stores(file):
    known = Facts(DiskCache(file.parent, ""), FileIdentity.of([file], ""))
    assert known.recall("text", file.read_text) == "a" * 100
    stored = {path: path.read_bytes() for path in (file.parent / "facts").iterdir()}
    file.write_text("b" * 100)
    assert known.recall("text", file.read_text) == "b" * 100
    assert {path: path.read_bytes() for path in (file.parent / "facts").iterdir()} == stored


@pytest.mark.parametrize(("age_ms", "is_known"), [(-5000, False), (1000, False), (4000, True)])
def test_a_clock_that_counts_seconds_must_have_moved_on(monkeypatch, file, age_ms, is_known):
    monkeypatch.setattr(facts, "_stamps", lambda paths: [(1, 1, 100, 10**18, 10**18)])
    monkeypatch.setattr(facts.time, "time_ns", lambda: 10**18 + age_ms * 10**6)
    assert (FileIdentity.of([file], "") is not None) == is_known


def test_other_code_works_it_out_again(monkeypatch, file):
    assert recalled(file, lambda: 1) == 1
    assert recalled(file, lambda: 2, reader="a later parser") == 2
    monkeypatch.setattr(facts, "CODE", "a later ovkv")
    assert recalled(file, lambda: 3) == 3
