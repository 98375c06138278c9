"""The chat route's tools, formats, sampling fields and images. The openai package's own types check the shapes."""

import gc
import json
from typing import Literal

import pytest
from openai.types.chat import ChatCompletion, ChatCompletionChunk
from pydantic import BaseModel

import ovkv
from ovkv.generation.language_model import LanguageModel
from tests.server.model import NAME
from tests.server.server import ask, wait_until
from tests.support.tools import TOOLS, hermes
from tests.support.vision import data_url, noise_image, question, write_vision_export


def test_stream_adds_up_to_the_whole_reply(start, say):
    say(f"<think>\nHm\n</think>\n\nLet me see.\n{hermes('weather', {'city': 'Zürich'})}\n{hermes('clock', {})}")
    server, call = start(), {"messages": ask("?"), "tools": TOOLS, "seed": 1, "n": 2}
    whole = ChatCompletion.model_validate_json(server.fetch("/v1/chat/completions", call)[1], strict=True)
    message = whole.choices[1].message
    assert (message.reasoning_content, message.content) == ("Hm", "Let me see.")
    assert (whole.choices[1].finish_reason, whole.usage.completion_tokens_details.reasoning_tokens) == (
        "tool_calls",
        12,
    )
    calls = [(each.id, each.function.name, json.loads(each.function.arguments)) for each in message.tool_calls]
    assert [each[1:] for each in calls] == [("weather", {"city": "Zürich"}), ("clock", {})]

    with server.client().chat.completions.stream(model=NAME, **call) as stream:
        chunks = [ChatCompletionChunk.model_validate(x.chunk.to_dict()) for x in stream if x.type == "chunk"]
        joined = stream.get_final_completion().choices[1].message
    assert (joined.reasoning_content, joined.content) == ("Hm", "Let me see.")
    assert [(x.id, x.function.name, json.loads(x.function.arguments)) for x in joined.tool_calls] == calls
    assert sum(bool(chunk.choices[0].delta.tool_calls) for chunk in chunks) > 20

    results = [{"role": "tool", "tool_call_id": each[0], "content": "fine"} for each in calls]
    later = server.chat([*ask("?"), joined, *results], tools=TOOLS, max_tokens=1)
    assert later.usage.prompt_tokens_details.cached_tokens > whole.usage.prompt_tokens + 100


def test_call_that_is_cut_short_is_left_out(start):
    (choice,) = start().chat("?", tools=TOOLS[:1], tool_choice="required", max_tokens=40).choices
    assert (choice.message.tool_calls, choice.message.content, choice.finish_reason) == (None, "", "length")


def test_response_format(start, say):
    class Size(BaseModel):
        size: Literal["small", "large"]

    server = start()
    say("{")
    reply = server.client().chat.completions.parse(model=NAME, messages=ask("?"), response_format=Size)
    assert isinstance(reply.choices[0].message.parsed, Size)
    server.chat([*ask("?"), reply.choices[0].message.to_dict(warnings=False), *ask("?")], max_tokens=1)
    say('{"a": 1} Done.')
    assert server.chat("?", response_format={"type": "json_object"}).choices[0].message.content == '{"a": 1}'


def test_sampling_fields_mean_what_the_librarys_options_do(start, gated_model):
    server, llm, replies = start(), ovkv.LLM(gated_model), []
    penalties = [{"presence_penalty": 2}, {"frequency_penalty": -2}, {"repetition_penalty": 5}]
    others = [{"top_k": 2}, {"min_p": 0.9}, {"logit_bias": {"70": 4}}]
    for fields in {}, *penalties, *others:
        text = server.chat("?", seed=1, max_tokens=16, extra_body=fields).choices[0].message.content
        assert text == llm.generate(ask("?"), temperature=1, seed=1, max_new_tokens=16, **fields).text
        replies.append(text)
    assert replies[0] not in replies[1:]
    opened = (
        server.chat("?", seed=1, max_tokens=4, extra_body={"chat_template_kwargs": {"opening": "open"}})
        .choices[0]
        .message
    )
    assert (opened.content, bool(opened.reasoning_content)) == ("", True)


class TestImages:
    @pytest.fixture
    def gated_model(self, tmp_path):
        return LanguageModel(write_vision_export(tmp_path), config={"EXECUTION_MODE_HINT": "ACCURACY"})

    def test_both_routes_see_what_the_library_sees(self, start, gated_model):
        server, llm = start(), ovkv.LLM(gated_model)
        for image in noise_image(1), noise_image(2):
            (expected,) = llm.generate(question(image, "?"), max_new_tokens=1, logprobs=True).logprobs
            content = [{"type": "image_url", "image_url": {"url": data_url(image)}}, {"type": "text", "text": "?"}]
            reply = server.chat(ask(content), temperature=0, max_tokens=1, logprobs=True)
            assert reply.choices[0].logprobs.content[0].logprob == expected.logprob
        content = [{"type": "input_image", "image_url": data_url(image)}, {"type": "input_text", "text": "?"}]
        create = server.client().responses.create
        first = create(model=NAME, input=ask(content), max_output_tokens=20, temperature=0)
        assert first.output_text == llm.generate(question(image, "?"), max_new_tokens=20).text
        fields = {"max_output_tokens": 1, "temperature": 0, "include": ["message.output_text.logprobs"]}
        later = create(model=NAME, input="And?", previous_response_id=first.id, **fields)
        whole = [*ask(content), {"role": "assistant", "content": first.output_text}, *ask("And?")]
        afresh = create(model=NAME, input=whole, extra_body={"cache_salt": "other"}, **fields)
        assert later.output[0].content == afresh.output[0].content
        assert later.usage.input_tokens_details.cached_tokens >= first.usage.input_tokens

    def test_stored_response_keeps_no_rows_of_its_images(self, start, gated_model):
        """The store counts an image's file, which can be far smaller."""
        server, image = start(), {"type": "input_image", "image_url": data_url(noise_image(1))}
        create = server.client().responses.create
        first = create(model=NAME, input=ask([image]), max_output_tokens=1)
        create(model=NAME, input="And?", previous_response_id=first.id, max_output_tokens=1)
        vision = gated_model.vision
        wait_until(lambda: gc.collect() is not None and not vision._by_picture)
        assert vision._by_content
        server.erase(all=True)
        assert not vision._by_content
