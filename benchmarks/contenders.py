"""The same work on ovkv, on OpenVINO CPU and on GenAI. Each function sets up, and returns a timer of tokens/s."""

from collections.abc import Mapping
from concurrent.futures import ThreadPoolExecutor
from functools import lru_cache
from itertools import count
from typing import Any

import numpy as np
from common import Timer, full_feed, model_folder, seconds, text_tokens

# Each is OpenVINO's fastest on some processor.
OPENVINO_CONFIGS: dict[str, Mapping[str, str]] = {
    "OpenVINO, default": {},
    "OpenVINO, f32 activations": {"INFERENCE_PRECISION_HINT": "f32", "DYNAMIC_QUANTIZATION_GROUP_SIZE": "0"},
    "OpenVINO, f32 with quantized activations": {"INFERENCE_PRECISION_HINT": "f32"},
    "OpenVINO, f16 cache": {"KV_CACHE_PRECISION": "f16"},
}


@lru_cache(maxsize=1)
def default_ovkv(model: str) -> Any:
    return compile_ovkv(model)


def compile_ovkv(model: str, config: Mapping[str, object] | None = None) -> Any:
    import ovkv

    return ovkv.compile_model(model_folder(model), "AUTO", config)


def compile_openvino(model: str, config: Mapping[str, str]) -> Any:
    import openvino

    return openvino.compile_model(model_folder(model) / "openvino_model.xml", "CPU", dict(config))


class Conversation:
    """Greedy decoding through the infer request API, the same calls for both runtimes."""

    def __init__(self, request: Any, prompt: np.ndarray | None = None) -> None:
        self.request, self.length, self.next_ids = request, 0, np.ones((1, 1), np.int64)
        if prompt is not None:
            self.step(prompt)

    def step(self, ids: np.ndarray) -> None:
        logits = self.request.infer(full_feed(ids, self.length))["logits"]
        self.length += ids.shape[1]
        self.next_ids = logits[:, -1:].argmax(-1)

    def decode(self, steps: int) -> None:
        for _ in range(steps):
            self.step(self.next_ids)


@lru_cache(maxsize=1)
def _callers(count: int) -> ThreadPoolExecutor:
    """They outlast a turn, as the peers' threads do."""
    return ThreadPoolExecutor(count)


def decode_in_threads(conversations: list[Conversation], steps: int) -> float:
    if len(conversations) == 1:
        return steps / seconds(lambda: conversations[0].decode(steps))
    pool = _callers(len(conversations))
    return steps * len(conversations) / seconds(lambda: list(pool.map(lambda one: one.decode(steps), conversations)))


def decoding(compiled: Any, context: int, steps: int, threads: int = 1) -> Timer:
    prompts = text_tokens(context * threads).reshape(threads, 1, context)
    conversations = [Conversation(compiled.create_infer_request(), prompt) for prompt in prompts]
    return lambda: decode_in_threads(conversations, steps)


def prefilling(request: Any, tokens: int) -> Timer:
    feed = full_feed(text_tokens(tokens), 0)

    def measure() -> float:
        request.reset_state()
        return tokens / seconds(lambda: request.infer(feed))

    return measure


class GenAi:
    """Continuous batching, driven step by step so that prefill and decoding are timed apart."""

    def __init__(self, model: str, cache_gib: int = 1, step_tokens: int = 4096) -> None:
        import openvino_genai

        scheduler = openvino_genai.SchedulerConfig()
        scheduler.cache_size, scheduler.max_num_batched_tokens, scheduler.enable_prefix_caching = (
            cache_gib,
            step_tokens,
            False,
        )
        self._pipeline = openvino_genai.ContinuousBatchingPipeline(model_folder(model), scheduler, "CPU")
        self._generation = openvino_genai.GenerationConfig
        self._ids = count()
        self._handles: list[Any] = []

    def __del__(self) -> None:
        for handle in self._handles:  # or GenAI reports their blocks as leaked
            handle.cancel()
        self._pipeline.step()

    def add(self, prompt: np.ndarray, new_tokens: int) -> None:
        import openvino

        config = self._generation(max_new_tokens=new_tokens, ignore_eos=True)
        self._handles.append(self._pipeline.add_request(next(self._ids), openvino.Tensor(prompt), config))

    def step(self) -> None:
        self._pipeline.step()

    def generate(self, prompts: np.ndarray, new_tokens: int) -> None:
        import openvino

        configs = [self._generation(max_new_tokens=new_tokens, ignore_eos=True) for _ in prompts]
        self._pipeline.generate([openvino.Tensor(prompt[None]) for prompt in prompts], configs)

    @property
    def is_decoding(self) -> bool:
        return all(handle.can_read() for handle in self._handles)

    def start(self, context: int, sequences: int = 1) -> None:
        for prompt in text_tokens(context * sequences).reshape(sequences, 1, context):
            self.add(prompt, 4000)
        while not self.is_decoding:
            self._pipeline.step()

    def going_on(self, steps: int) -> Timer:
        return lambda: steps * len(self._handles) / seconds(lambda: [self._pipeline.step() for _ in range(steps)])

    def decoding(self, context: int, steps: int, sequences: int = 1) -> Timer:
        self.start(context, sequences)
        return self.going_on(steps)

    def prefilling(self, tokens: int) -> Timer:
        prompt = text_tokens(tokens)

        def run() -> None:
            self.add(prompt, 1)
            while self._pipeline.has_non_finished_requests():
                self._pipeline.step()

        return lambda: tokens / seconds(run)
