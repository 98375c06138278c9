"""The store of responses and its file, without a server."""

import shutil
from asyncio import run
from pathlib import Path
from random import Random

import numpy as np
import pytest
from PIL import Image

from ovkv.runtime.storage.store import Entry, Store
from ovkv.server.errors import ApiError
from ovkv.server.responses.records import StoredResponse, messages_in, with_turn
from ovkv.server.responses.store import ResponseStore
from ovkv.text.messages import pictures_in

FILE = "responses.v1.sqlite"
ROOMY = 10**8


def opened(folder, max_bytes=ROOMY, folder_bytes=ROOMY):
    store = ResponseStore(max_bytes, folder, folder_bytes)
    store._database._settings += "; PRAGMA synchronous = OFF"  # Only a power cut would tell.
    return store


def put(store, name, text, previous=None):
    turns = run(store.get("tenant", previous, "field")).turns if previous else []
    turns = with_turn(turns, name, [{"role": "user", "content": text}])
    return run(store.put("tenant", StoredResponse(name, turns, "scope", "route", text.encode())))


def texts(store, name):
    return [each["content"] for each in messages_in(run(store.get("tenant", name, "field")).turns)]


def test_file_of_the_first_format_opens(tmp_path):
    shutil.copy(Path(__file__).with_name("format1") / FILE, tmp_path)
    store = opened(tmp_path)
    stored = run(store.get("tenant", "resp_2", "field"))
    assert (stored.cache_scope, stored.routing_key, stored.body) == ("scope", "route", '{"text":"é\\n"}'.encode())
    messages = messages_in(stored.turns)
    (picture,) = pictures_in(messages)
    assert (picture.size, np.array(picture.pixels()).tolist()) == (
        (3, 2),
        np.array(Image.new("RGB", (3, 2), "red")).tolist(),
    )
    call = {"id": "c", "type": "function", "function": {"name": "weather", "arguments": {"city": "Zürich", "at": 1.5}}}
    assert messages == [
        {"role": "user", "content": [{"type": "image", "image": picture}, {"type": "text", "text": "Where?\n"}]},
        {"role": "assistant", "content": "", "reasoning_content": "Hm", "tool_calls": [call]},
        {"role": "tool", "content": "rain", "tool_call_id": "c"},
        {"role": "assistant", "content": "é\n"},
    ]
    assert put(store, "resp_3", "more", "resp_1")


def test_conversation_takes_room_by_its_length(tmp_path):
    store, turns = opened(tmp_path), [f"{number:03}" * 1000 for number in range(40)]
    for number, text in enumerate(turns):
        put(store, f"r{number}", text, number and f"r{number - 1}")
    assert texts(store, "r39") == turns
    assert (tmp_path / FILE).stat().st_size < 40 * 12_000  # Whole histories would take 60,000 a turn.


def test_turn_whose_history_was_deleted_during_its_call_keeps_it():
    store = ResponseStore(ROOMY)
    put(store, "first", "a")
    turns = with_turn(run(store.get("tenant", "first", "field")).turns, "second", [{"role": "user", "content": "b"}])
    run(store.delete("tenant", "first"))
    run(store.put("tenant", StoredResponse("second", turns, "scope", "route", b"")))
    assert texts(store, "second") == ["a", "b"]


def test_deleted_text_leaves_the_file_with_the_last_response_that_goes_on_from_it(tmp_path):
    store, random, histories, made = opened(tmp_path), Random(0), {}, set()
    for number in range(300):
        if len(histories) > 30 and random.random() < 0.6:
            run(store.delete("tenant", name := random.choice(list(histories))))
            del histories[name]
        else:
            previous, mark = random.choice([None, random.choice([None, *histories])]), f"<{number}>"
            put(store, name := f"{random.random()}", mark * random.choice([2, 20, 300]), previous)
            histories[name] = {mark, *histories.get(previous, ())}
            made.add(mark)
        if number % 10 == 0:
            content = (tmp_path / FILE).read_bytes()
            assert {mark for mark in made if mark.encode() in content} == set().union(*histories.values())
    assert run(store.erase("tenant", "scope")) == len(histories)
    assert not any(mark.encode() in (tmp_path / FILE).read_bytes() for mark in made)


def test_prefixes_make_way_for_responses_up_to_a_quarter_of_the_cap(tmp_path):
    cap = 400_000
    prefixes, store = Store(tmp_path, cap), opened(tmp_path, folder_bytes=cap)
    prefixes.put("scope", [Entry(bytes([number]), bytes(10_000), number) for number in range(60)])
    for number in range(30):
        assert put(store, f"r{number}", "a" * 3000)
        assert sum(each.stat().st_size for each in tmp_path.glob("*.sqlite")) <= cap
    assert cap // 5 < (tmp_path / FILE).stat().st_size <= cap // 4
    assert prefixes.known([bytes([0]), bytes([59])]) == [False, True]
    for length in 47_000, 60_000:  # The first is too large only with the file's own tables.
        assert not put(store, "large", "a" * length)
    assert texts(store, "r28") == ["a" * 3000]


def test_damage_is_an_error_and_never_another_history(tmp_path):
    store, random, outcomes = opened(tmp_path), Random(0), set()
    put(store, "first", "a" * 900)
    put(store, "second", "b" * 900, "first")
    whole = (tmp_path / FILE).read_bytes()
    for place in random.sample([place for place, byte in enumerate(whole) if byte], 150):
        damaged = bytearray(whole)
        damaged[place] ^= 1 << random.randrange(8)
        (tmp_path / FILE).write_bytes(damaged)
        try:
            assert texts(store, "second") == ["a" * 900, "b" * 900]
        except ApiError as error:
            outcomes.add(error.code)
        assert (tmp_path / FILE).stat().st_size >= len(whole)
    assert "store_damaged" in outcomes
    (tmp_path / FILE).write_bytes(damaged := b"x" * 100 + whole[100:])
    for attempt in lambda: put(store, "third", "c"), lambda: run(store.erase("tenant", "scope")):
        with pytest.raises(ApiError) as raised:
            attempt()
        assert (raised.value.code, (tmp_path / FILE).read_bytes()) == ("store_damaged", damaged)
