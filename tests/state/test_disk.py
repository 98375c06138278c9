"""STATE_DIR: prefixes and idle requests go to disk, and come back with the same bits or not at all."""

import gc
import io
import os
import random
import shutil
import signal
import stat
import subprocess
import sys
import threading
import weakref
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

import ovkv
from tests.families.exports import VOCABULARY, exported
from tests.support import disk, feeds
from tests.support.compiling import compile_private, compile_shared
from tests.support.feeds import request_after, step
from tests.support.passes import PATIENCE_S, in_threads
from tests.support.states import assert_all_free, assert_same_bits, digests, poison_free_pages, unchanged

CONVERSATIONS = int(os.environ.get("OVKV_DISK_CONVERSATIONS", "60"))
KILLS = int(os.environ.get("OVKV_DISK_KILLS", "2"))
HYBRID = exported("4/lfm2")
BOTH = pytest.mark.parametrize("model", ["llama-int8", HYBRID], ids=["plain", "hybrid"])


def tokens(count, seed=0):
    return feeds.tokens(count, seed) % VOCABULARY


@pytest.fixture
def folder(tmp_path):
    return tmp_path / "state"


def cached_tokens(compiled, ids, scope="a", reference=None):
    """Of a prompt, whose logits must be those that the reference gives without a cache."""
    before = compiled.memory_stats().prefix_hit_tokens
    with compiled.create_infer_request(logits="last", cache_scope=scope) as request:
        logits = step(request, ids)
    with (reference or compiled).create_infer_request(logits="last") as request:
        assert_same_bits(logits, step(request, ids))
    disk.flush(compiled)
    return compiled.memory_stats().prefix_hit_tokens - before


def folder_bytes(folder):
    return b"".join(path.read_bytes() for path in folder.rglob("*") if path.is_file())


@BOTH
def test_prefixes_outlive_eviction_and_the_model_but_stay_in_their_scope(model, folder):
    compiled = compile_private(model, STATE_DIR=folder, KV_CACHE_TOKENS=112)
    assert [cached_tokens(compiled, tokens(100, seed)) for seed in (0, 1, 2, 0, 1)] == [0, 0, 0, 96, 96]
    assert compiled.memory_stats().disk_bytes >= 18 * compiled._engine.pool.page_bytes
    again = compile_private(model, STATE_DIR=folder, PREFIX_CACHE_BYTES=0)
    assert [cached_tokens(again, tokens(110, 2), scope) for scope in ("b", "a", "a")] == [0, 96, 96]


def test_another_model_or_config_finds_nothing(folder):
    variants = [("llama-int8", "u8"), ("llama-int8", "u4"), ("llama-int4", "u8"), ("llama-int8", "u8")]
    assert [cached_tokens(compile_private(*each, STATE_DIR=folder), tokens(40)) for each in variants] == [0, 0, 0, 32]


def test_a_hybrids_reply_is_found_by_the_next_turn_after_a_restart(folder):
    compiled = compile_private(HYBRID, STATE_DIR=folder)
    with request_after(compiled, tokens(20), logits="last", cache_scope="a") as request:
        feeds.step_in_chunks(request, tokens(70)[20:], 1)
    disk.flush(compiled)
    assert cached_tokens(compile_private(HYBRID, STATE_DIR=folder), tokens(90)) == 64


@pytest.mark.parametrize(
    ("model", "budget"),
    [("llama-int8", {"KV_CACHE_TOKENS": 20 * 48}), (HYBRID, {"KV_CACHE_BYTES": 20 * 8100})],
    ids=["plain", "hybrid"],
)
def test_many_conversations_in_a_pool_for_twenty_have_the_bits_of_one_with_room(model, budget, folder):
    tight, roomy = compile_private(model, STATE_DIR=folder, **budget), compile_shared(model)
    pairs = [(tight.create_infer_request(), roomy.create_infer_request()) for _ in range(CONVERSATIONS)]
    for count in 33, 1, 14:
        order = random.Random(count).sample(range(CONVERSATIONS), CONVERSATIONS)

        def converse(thread, count=count, order=order):
            for number in order[thread::4]:
                assert_same_bits(*(step(request, tokens(count, number)) for request in pairs[number]))

        in_threads(converse, range(4))
        assert tight.memory_stats().swapped_requests >= CONVERSATIONS - 24
    for ours, theirs in pairs:
        assert digests(ours) == digests(theirs)
        ours.close()
        theirs.close()
    assert_all_free(tight)
    disk.flush(tight)
    assert (tight.memory_stats().swapped_requests, tight.memory_stats().disk_bytes) == (0, 0)


def test_threads_that_outgrow_the_pool_together_wait_for_each_other(folder):
    tight = compile_private(STATE_DIR=folder, KV_CACHE_TOKENS=64)

    def converse(seed, compiled=tight):
        return feeds.generate(compiled.create_infer_request(), tokens(45, seed), 25)

    assert in_threads(converse, range(6)) == [converse(seed, compile_shared()) for seed in range(6)]


@pytest.mark.parametrize("ending", ["cancel", "close"])
def test_a_step_that_waits_for_room_can_be_ended(ending, folder, monkeypatch):
    compiled, is_waiting = compile_private(STATE_DIR=folder, KV_CACHE_TOKENS=16), threading.Event()
    idle, needy = request_after(compiled, tokens(20)), compiled.create_infer_request()
    monkeypatch.setattr(compiled._residents, "takes_part", lambda state: is_waiting.set() or True)
    with ThreadPoolExecutor(1) as pool, compiled._residents.turn:
        stepping = pool.submit(step, needy, [1])
        assert is_waiting.wait(PATIENCE_S)
        getattr(needy, ending)()
        assert "canceled" in str(stepping.exception(PATIENCE_S))
    assert idle.state_length == 20 and not compiled.memory_stats().swapped_requests


def test_a_replys_pages_are_added_to_its_prompts_and_make_up_for_lost_ones(folder, monkeypatch):
    compiled, touched = compile_private(STATE_DIR=folder, PREFIX_CACHE_BYTES=0), []
    store = compiled._engine.disk.store
    monkeypatch.setattr(store, "touch", lambda times, touch=store.touch: touched.append(len(times)) or touch(times))
    with request_after(compiled, tokens(30), logits="last", cache_scope="a") as request:
        feeds.step_in_chunks(request, tokens(48)[30:], 1)
        disk.remove_the_folder(compiled, 0)
        feeds.step_in_chunks(request, tokens(80)[48:], 1)
    disk.flush(compiled)
    assert touched == [1, 4]
    assert cached_tokens(compiled, tokens(81)) == 80


def test_cross_attention_state_comes_back(folder):
    model, encoded = exported("5/t5", "decoder"), np.random.default_rng(0).normal(size=(3, 1, 9, 48)).astype("f")
    tight, roomy = compile_private(model, STATE_DIR=folder, KV_CACHE_TOKENS=16), compile_shared(model)
    pairs = [(tight.create_infer_request(), roomy.create_infer_request()) for _ in encoded]
    for turn in range(3):
        for states, pair in zip(encoded, pairs, strict=True):
            inputs = {"encoder_hidden_states": states * (not turn), "encoder_attention_mask": np.ones((1, 9), np.int64)}
            assert_same_bits(*(step(request, [turn + 1], **inputs) for request in pair))
    assert tight.memory_stats().swapped_requests == 1


def swap_out_all(compiled):
    request_after(compiled, tokens(16 * compiled.memory_stats().pages_total, seed=99)).close()


def test_forks_share_their_pages_on_disk_and_when_they_return(folder):
    compiled = compile_private(STATE_DIR=folder, KV_CACHE_TOKENS=160)
    parent = request_after(compiled, tokens(96))
    forks = [parent.fork() for _ in range(3)]
    for number, fork in enumerate(forks):
        step(fork, [number])
    swap_out_all(compiled)
    forks.append(forks[0].fork(90))
    forks[1].trim(1)
    stats = compiled.memory_stats()
    assert (stats.swapped_requests, stats.bytes_used) == (5, 0)
    assert stats.disk_bytes <= (6 + 3) * compiled._engine.pool.page_bytes
    for fork, ids in zip(forks, ([*tokens(96), 0], tokens(96), [*tokens(96), 2], tokens(90)), strict=True):
        assert_same_bits(step(fork, [5]), step(request_after(compile_shared(), ids), [5]))
    assert (compiled.memory_stats().swapped_requests, compiled.memory_stats().pages_shared) == (1, 6)


def test_a_step_that_could_never_fit_sends_nobody_to_disk(folder):
    compiled = compile_private(STATE_DIR=folder, KV_CACHE_TOKENS=64)
    with request_after(compiled, tokens(30)), pytest.raises(ovkv.CacheFullError):
        request_after(compiled, tokens(81))
    assert compiled.memory_stats().disk_bytes == 0


@BOTH
@pytest.mark.parametrize("fault", disk.FAULTS)
def test_damage_costs_only_time(model, fault, folder):
    compiled = compile_private(model, STATE_DIR=folder, KV_CACHE_TOKENS=64)
    expected = digests(request := request_after(compiled, tokens(50)))
    cached_tokens(compiled, tokens(70, seed=1))
    compiled.release_memory()
    for number in range(0, 90, 7):
        fault(compiled, number)
    assert digests(request) == expected
    assert cached_tokens(compiled, tokens(70, seed=1)) < 64
    for _ in range(2):  # The first write may be the one that finds the file damaged.
        compiled.release_memory()
        found = cached_tokens(compiled, tokens(70, seed=1))
    assert found == 64


def test_a_loaded_state_that_is_damaged_gives_an_error_and_can_be_loaded_again(folder):
    compiled, file = compile_private(STATE_DIR=folder, KV_CACHE_TOKENS=64), io.BytesIO()
    request = request_after(compiled, tokens(40))
    request.save_state(file)
    request.load_state(io.BytesIO(file.getvalue()))
    swap_out_all(compiled)
    disk.flip_a_bit(compiled, 1)
    with pytest.raises(ovkv.StateError, match=r"STATE_DIR.*damaged.*load_state"):
        step(request, [1])
    request.load_state(io.BytesIO(file.getvalue()))
    assert digests(request) == digests(request_after(compile_shared(), tokens(40)))


def test_a_request_does_not_leave_on_the_strength_of_a_forks_lost_entries(folder):
    compiled, file = compile_private(STATE_DIR=folder, KV_CACHE_TOKENS=64), io.BytesIO()
    request = request_after(compiled, tokens(40))
    request.save_state(file)
    request.load_state(io.BytesIO(file.getvalue()))
    fork = request.fork()
    swap_out_all(compiled)
    with unchanged(request):
        disk.remove_the_folder(compiled, 0)
        swap_out_all(compiled)
    fork.close()


def test_on_a_full_disk_the_step_that_needs_the_room_is_refused(folder):
    compiled = compile_private(STATE_DIR=folder, KV_CACHE_TOKENS=160)
    idle = request_after(compiled, tokens(160))
    with disk.full_disk(compiled), unchanged(idle), pytest.raises(ovkv.CacheFullError, match=r"STATE_DIR.*full"):
        swap_out_all(compiled)
    with unchanged(idle):
        swap_out_all(compiled)


def test_a_cap_with_no_room_for_a_prefix_gives_one_warning(folder, caplog):
    compiled = compile_private(STATE_DIR=folder, STATE_DIR_BYTES=1)
    assert [cached_tokens(compiled, tokens(20, seed)) for seed in (0, 1)] == [0, 0]
    assert caplog.text.count("leaves no room") == 1


def test_the_cap_holds_and_old_prefixes_go_before_any_request(folder):
    count, reference = 7, compile_shared("llama-int8", "f32")
    cap = 30 * reference._engine.pool.page_bytes
    compiled = compile_private("llama-int8", "f32", STATE_DIR=folder, STATE_DIR_BYTES=cap, KV_CACHE_TOKENS=112)
    expected = digests(idle := request_after(compiled, tokens(20, seed=99)))
    for seed in range(count):
        cached_tokens(compiled, tokens(100, seed), reference=reference)
        assert len(folder_bytes(folder)) <= cap
    assert len(folder_bytes(folder)) > cap * 0.8 and compiled.memory_stats().swapped_requests == 1
    assert [cached_tokens(compiled, tokens(100, seed), reference=reference) for seed in (count - 2, 0)] == [96, 0]
    assert digests(idle) == expected and compiled.memory_stats().swapped_requests == 0
    with pytest.raises(ovkv.CacheFullError, match="STATE_DIR_BYTES"):
        [request_after(compiled, tokens(100)) for _ in range(count)]
    assert len(folder_bytes(folder)) <= cap


def test_prefixes_never_fill_the_disk_or_keep_a_request_off_it(folder, monkeypatch):
    size = 400_000
    monkeypatch.setattr(shutil, "disk_usage", lambda _: (size, None, size - len(folder_bytes(folder))))
    compiled = compile_private(STATE_DIR=folder, KV_CACHE_TOKENS=160)
    for seed in range(size // (9 * compiled._engine.pool.page_bytes) + 1):
        cached_tokens(compiled, tokens(150, seed), reference=compile_shared())
    with unchanged(request_after(compiled, tokens(160))):
        swap_out_all(compiled)
        assert compiled.memory_stats().swapped_requests == 1 and 0.8 < len(folder_bytes(folder)) / size <= 0.95


@BOTH
def test_an_erased_scope_leaves_no_byte_and_the_others_stay(model, folder):
    compiled = compile_private(model, STATE_DIR=folder)
    cached_tokens(compiled, tokens(49, seed=1), "b")
    others = folder_bytes(folder)
    with request_after(compiled, tokens(48), logits="last", cache_scope="a") as request:
        traces = [state.raw().codes.tobytes()[:12] for state in request.query_state()]
    traces = [trace for trace in traces if trace not in others]  # A first layer's values depend on the token alone.
    disk.flush(compiled)
    assert any(trace in folder_bytes(folder) for trace in traces)
    compiled.erase_scope("a")
    assert not any(trace in folder_bytes(folder) for trace in traces)
    assert [cached_tokens(compiled, tokens(49)), cached_tokens(compiled, tokens(49, seed=1), "b")] == [0, 48]


def test_erasing_empties_a_file_that_is_too_damaged_to_shrink(folder):
    compiled = compile_private(STATE_DIR=folder)
    for scope in "ab":
        cached_tokens(compiled, tokens(200), scope)
    data = bytearray((path := disk.database(compiled).path).read_bytes())
    data[8192 : 2 * 8192] = bytes(8192)  # SQLite's map of which page points to which
    path.write_bytes(data)
    compiled.erase_scope("a")
    assert compiled.memory_stats().disk_bytes == 0 and path.stat().st_size < len(data) / 2


def test_a_damaged_file_that_sqlite_calls_full_is_started_again(folder):
    compiled = compile_private(STATE_DIR=folder)
    cached_tokens(compiled, tokens(40))
    data = bytearray((path := disk.database(compiled).path).read_bytes()) + bytes(8192)
    data[28:32] = (len(data) // 8192).to_bytes(4, "big")  # a page that belongs to nothing, which no write notices
    path.write_bytes(data)
    with disk.full_disk(compiled):
        cached_tokens(compiled, tokens(99, seed=1))
    with disk.database(compiled).transaction() as connection:
        assert connection.execute("PRAGMA quick_check").fetchall() == [("ok",)]


def test_cached_pages_that_lead_to_no_checkpoint_give_way_to_a_replay(folder):
    compiled = compile_private(HYBRID, STATE_DIR=folder, KV_CACHE_TOKENS=112, PREFIX_CACHE_BYTES=10**6)
    request = request_after(compiled, tokens(120), logits="last", cache_scope="a")
    disk.remove_the_folder(compiled, 0)
    with compiled._engine.pool.locked():
        while compiled._engine.pool.checkpoints.drop_oldest():
            pass
    request.trim(10)
    assert digests(request) == digests(request_after(compile_shared(HYBRID), tokens(110)))


def test_a_partly_filled_page_takes_nothing_of_its_last_holder_to_disk(folder):
    compiled = compile_private(STATE_DIR=folder, KV_CACHE_TOKENS=16)
    poison_free_pages(compiled)
    with request_after(compiled, [1, 2, 3]):
        swap_out_all(compiled)
        assert compiled.memory_stats().disk_bytes and b"\xff" * 12 not in folder_bytes(folder)


def test_the_folder_is_private_and_has_a_version(folder):
    folder.mkdir(0o755)
    compiled = compile_private(STATE_DIR=folder, KV_CACHE_TOKENS=16)
    with request_after(compiled, [1]):
        swap_out_all(compiled)
        assert not any(path.stat().st_mode & (stat.S_IRWXG | stat.S_IRWXO) for path in (folder, *folder.rglob("*")))
    (folder / "state.v2.sqlite").touch()
    with pytest.raises(ovkv.InputError, match="format version 2"):
        compile_private(STATE_DIR=folder)
    with pytest.raises(ovkv.InputError, match="cannot be used as a folder"):
        compile_private(STATE_DIR=folder / "state.v2.sqlite")
    folder.parent.chmod(0o755)
    with pytest.raises(ovkv.InputError, match="open to other users"):
        compile_private(STATE_DIR=folder.parent)


def test_a_model_with_checkpoints_on_disk_is_collected(folder):
    compiled = ovkv.compile_model(HYBRID(), "AUTO", {"STATE_DIR": folder, "KV_CACHE_TOKENS": 48})
    request = request_after(compiled, tokens(40), logits="last", cache_scope="a")
    swap_out_all(compiled)
    disk.flush(compiled)
    plan = weakref.ref(compiled._engine.plan)
    compiled._scheduler.close()
    del compiled, request
    gc.collect()
    assert plan() is None
    assert cached_tokens(compile_private(HYBRID, STATE_DIR=folder), tokens(40)) == 32


WRITER = """
import itertools, os, signal, sys, threading, time
import ovkv
from tests.support.feeds import request_after, tokens
from tests.support.models import model_xml

folder, first, delay = sys.argv[1], int(sys.argv[2]), float(sys.argv[3])
compiled = ovkv.compile_model(model_xml("llama-int8"), "AUTO", {"STATE_DIR": folder, "KV_CACHE_TOKENS": 256})

in_transaction = compiled._engine.disk.store._database._lock.locked

def kill_in_a_write():
    time.sleep(delay)
    while not os.path.exists(folder + "/state.v1.sqlite-journal") or not in_transaction():
        time.sleep(0)
    os.kill(os.getpid(), signal.SIGKILL)

held = []
for seed in itertools.count(first):
    held.append(request_after(compiled, tokens(200, seed) % 99, logits="last", cache_scope="a"))
    print(seed, flush=True)
    if delay < 0:
        break
    if len(held) == 3:
        threading.Thread(target=kill_in_a_write, daemon=True).start()
"""


def start_writer(folder, first, delay):
    return subprocess.Popen([sys.executable, "-c", WRITER, folder, str(first), str(delay)], stdout=subprocess.PIPE)


def test_processes_that_share_the_folder_and_are_killed_in_a_write_harm_nobody(folder):
    assert start_writer(folder, 0, -1).communicate()[0] == b"0\n"  # It ends as soon as its step has.
    compiled, hits = compile_private(STATE_DIR=folder, KV_CACHE_TOKENS=256, STATE_DIR_BYTES=64 << 20), 0
    assert cached_tokens(compiled, tokens(200)) == 192
    file = io.BytesIO()
    request_after(compiled, tokens(100, seed=1)).save_state(file)
    loaded = compiled.create_infer_request()
    loaded.load_state(io.BytesIO(file.getvalue()))  # so only the disk can give it back
    expected = digests(loaded)
    for kill in range(0, KILLS, 2):
        writers = [start_writer(folder, 10_000 * n, random.Random(n).uniform(0, 0.1)) for n in (kill + 1, kill + 2)]
        swap_out_all(compiled)
        for writer in writers:
            seeds = list(map(int, writer.communicate()[0].split()))
            assert writer.returncode == -signal.SIGKILL
            hits += sum(cached_tokens(compiled, tokens(200, seed)) for seed in (seeds[0], *seeds[-3:]))
        assert digests(loaded) == expected
    assert hits >= 192 * KILLS
    loaded.close()
    disk.flush(compiled)
    with disk.database(compile_private(STATE_DIR=folder)).transaction() as connection:
        assert connection.execute("PRAGMA integrity_check").fetchall() == [("ok",)]
        assert connection.execute("SELECT count(owner) FROM entries").fetchall() == [(0,)]
