"""What `generate` and `chat` read, their flags, and the signs of progress. LLM is the reference."""

import json
from dataclasses import asdict

import pytest
from prompt_toolkit.history import FileHistory

import ovkv
from ovkv.cli.progress import reading_status
from ovkv.cli.talk.chat import ChatSession
from ovkv.text.display import printable
from tests.support.folders import run_command, run_ovkv
from tests.support.passes import PassGate
from tests.support.terminal import PROMPT, Terminal
from tests.support.vision import noise_image, parts, question, write_vision_export

SHORT = ["--max-new-tokens", 6]
SCHEMA = {"enum": ["é", "b"]}


@pytest.fixture(scope="module")
def llm(tmp_path_factory):
    return ovkv.LLM(write_vision_export(tmp_path_factory.mktemp("model")))


def generated(llm, *flags):
    return json.loads(run_command("generate", llm.folder, *SHORT, "--json", *flags))


def test_prompts_from_files_with_an_image_and_every_flag(llm, tmp_path):
    (tmp_path / "prompt").write_bytes("\ufeff  é\r\n\r\ntwo\r\n".encode())
    noise_image(0).save(tmp_path / "a b.png")
    options = {"min_p": 0.1, "seed": 3, "repetition_penalty": 1.5, "presence_penalty": -2, "frequency_penalty": -1}
    flags = [f"--{name.replace('_', '-')}={value}" for name, value in (options | {"logprobs": 2}).items()]
    flags += ["--logit-bias", "257=3", "--logit-bias", "5=-inf", "--ignore-eos", "--no-speculate", "--stop", "zz"]
    options |= {"temperature": 1, "logit_bias": {257: 3, 5: -float("inf")}, "ignore_eos": True, "stop": "zz"}
    results = generated(llm, "-f", tmp_path / "prompt", "-p", "one", "-i", tmp_path / "a b.png", *flags)
    for result, text in zip(results, ["one", "  é\n\ntwo"], strict=True):
        reply = llm.generate(question(noise_image(0), text), max_new_tokens=6, logprobs=2, **options)
        logprobs = json.loads(json.dumps(list(map(asdict, reply.logprobs))))
        assert result == {"prompt": text, "text": reply.text, "token_ids": reply.token_ids, "logprobs": logprobs}


def test_later_runs_find_their_prompt_in_the_state_folder(llm, tmp_path, monkeypatch):
    def result(stream, result=ovkv.Stream.result):
        reply = result(stream)
        cached.append(reply.usage.cached_tokens)
        stream._loop.model.compiled.release_memory()  # It waits for the disk, as the end of a process does.
        return reply

    cached, flags = [], ["-p", "a" * 50, "--state-dir", tmp_path / "state", "--state-dir-bytes", 10**7]
    expected = llm.generate([{"role": "user", "content": "a" * 50}], max_new_tokens=6, temperature=0)
    monkeypatch.setattr(ovkv.Stream, "result", result)
    assert [generated(llm, *flags)[0]["token_ids"] for _ in range(2)] == [expected.token_ids] * 2
    assert (cached[0], cached[-1]) == (0, (expected.usage.prompt_tokens - 1) // 16 * 16)
    with pytest.raises(ovkv.InputError, match="needs --state-dir"):
        generated(llm, "-p", "a", "--state-dir-bytes", 1)


def test_leaving_early_cancels_all_replies_before_it_waits_for_one(llm, monkeypatch):
    def fail(streams):
        running.extend(streams)
        raise ValueError("left early")

    def close(stream, close=ovkv.Stream.close):
        cancelled.append(all(each.done or each._sequence.cancelled for each in running))
        close(stream)

    running, cancelled = [], []
    monkeypatch.setattr("ovkv.cli.talk.generate.show_reading", fail)
    monkeypatch.setattr(ovkv.Stream, "close", close)
    with pytest.raises(ValueError, match="left early"):
        run_command("generate", llm.folder, "--json", "--ignore-eos", "-p", "a", "-p", "b")
    assert cancelled == [True, True]


def test_constraints_and_a_draft(llm, tmp_path):
    (tmp_path / "schema").write_text(json.dumps(SCHEMA, ensure_ascii=False), "utf-8-sig")
    (from_file,) = generated(llm, "-p", "x", "--json-schema", tmp_path / "schema", "--draft", llm.folder)
    assert json.loads(from_file["text"]) in SCHEMA["enum"]
    assert generated(llm, "-p", "x", "--json-schema", json.dumps(SCHEMA)) == [from_file]
    assert generated(llm, "-p", "x", "--regex", "abcd", "--stop", "c")[0]["text"] == "ab"


def test_a_prompt_from_a_pipe_is_utf8_in_any_locale(llm):
    no_utf8 = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    piped = run_ovkv("generate", llm.folder, *SHORT, "--json", stdin="é\n\ntwo\n", env=no_utf8)
    assert (json.loads(piped.stdout), piped.stderr) == (generated(llm, "-p", "é\n\ntwo"), "")


@pytest.mark.parametrize(
    ("flag", "content", "cause"),
    [
        ("-f", b" \r\n", "file is empty"),
        ("-f", "é".encode("cp1252"), "file is not UTF-8"),
        ("-f", "text".encode("utf-16-le"), "UTF-16"),
        ("-f", b"x" * 4_000_001, "limit of 4,000,000"),
        ("-i", b"text", "file is damaged"),
        ("--logit-bias", b"", "as in 42=-1.5"),
    ],
    ids=lambda value: str(value)[:16],
)
def test_bad_input_is_refused_before_the_model_is_looked_for(tmp_path, flag, content, cause):
    (tmp_path / "file").write_bytes(content)
    with pytest.raises(ovkv.InputError, match=cause):
        run_command("generate", "./no model", "-p", "x", flag, tmp_path / "file")


def test_a_piped_chat_takes_images_and_says_what_it_forgets(llm, tmp_path):
    for seed in 0, 1:
        noise_image(seed).save(tmp_path / f"{seed}.png")
    script = f"one\n/image {tmp_path}/missing.png\n/image '{tmp_path}/1.png'\ntwo\n{'x' * 150}\n"
    result = run_ovkv("chat", llm.folder, *SHORT, "--image", tmp_path / "0.png", stdin=script, status=2)
    with llm.chat() as chat:
        turns = parts(noise_image(0), "one"), parts(noise_image(1), "two"), "x" * 150
        assert result.stdout == printable("".join(f"{chat.send(turn, max_new_tokens=6)}\n" for turn in turns))
    assert "missing.png: No such file" in result.stderr
    assert "Forgot 2 old turns" in result.stderr


def test_images_outlast_a_refused_message_until_undo(llm, tmp_path, capsys):
    session = ChatSession(llm._model, llm, None, "error", {"max_new_tokens": 6})
    for seed in 0, 1:
        noise_image(seed).save(tmp_path / f"{seed}.png")
    for line in f"/image {tmp_path}/0.png", "/undo", f"/image {tmp_path}/1.png":
        session.handle(line)
    with pytest.raises(ovkv.InputError, match="context"):
        session.handle("x" * 5000)
    session.handle("one")
    session.handle("two")
    with llm.chat() as chat:
        replies = [chat.send(turn, max_new_tokens=6) for turn in (parts(noise_image(1), "one"), "two")]
    assert capsys.readouterr().out == printable("".join(f"{reply}\n" for reply in replies))


def test_a_paste_is_one_turn_and_comes_back_from_the_history(llm, tmp_path):
    def converse(*keys):
        terminal = Terminal("chat", llm.folder, *SHORT, XDG_STATE_HOME=str(tmp_path))
        for typed in (*keys, f"/save {tmp_path}/chat"):
            terminal.read_until(PROMPT)
            terminal.type(typed + "\r")
        terminal.read_until(PROMPT)
        terminal.type("\x04")
        assert terminal.finish() == 0
        return [message["content"] for message in llm.load_chat(tmp_path / "chat").messages[::2]]

    pasted = "/* one */\n\n  two"
    assert converse(f"\x1b[200~{pasted}\r\x1b[201~", "a\x1b\rb") == [pasted, "a\nb"]
    history = tmp_path / "ovkv/history"
    assert list(FileHistory(history).load_history_strings())[1:] == ["a\nb", pasted + "\n"]
    assert history.stat().st_mode & 0o777 == 0o600


def test_progress_counts_tiles_and_then_tokens(llm, monkeypatch):
    tower, passes = PassGate(llm._model.vision.compile(), monkeypatch), PassGate(llm.compiled, monkeypatch)
    with passes:
        with tower:
            streams = [llm.stream(question(noise_image(0), "x" * 150), max_new_tokens=1) for _ in range(2)]
            tower.let_one_through()
            tower.wait_for_pass()
            assert [reading_status([stream])[1] for stream in streams].count(1) == 1
        passes.wait_for_pass()
        assert any("Reading the prompt: 0 of 2" in reading_status([stream])[0] for stream in streams)
    assert all(stream.result() for stream in streams) and reading_status(streams) is None


def test_check_says_what_it_is_doing_on_a_terminal(llm):
    terminal = Terminal("check", llm.folder / "openvino_text_embeddings_model.xml")
    assert terminal.finish() == 0
    assert b"Running it on OpenVINO" in terminal.output and b"Checking pages" in terminal.output


def test_inspect_leads_with_its_verdict(llm):
    verdict = "No step changed another request's state."
    assert run_command("inspect", llm.folder, "-p", "a", "-p", "b").startswith(verdict + "\n\nRequest 1")
