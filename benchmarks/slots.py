"""Hybrids and encoder-decoders: 16 requests at once against one at a time, and one alone beside OpenVINO CPU."""

import os
import subprocess
import sys
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

import numpy as np
from common import MODELS, Timer, chosen_cases, exporter, full_feed, interleaved, print_table, seconds
from families import input_names, prompt, workload
from random_hybrids import SHAPES

REQUESTS, STEPS = 16, 16
ROUNDS, HYBRID_ROUNDS = 15, 5
CONTEXT, PROMPT_TOKENS = 8, 128
CASES = ["whisper-tiny", "whisper-tiny-int8", "flan-t5-small-int8", *SHAPES]


def random_hybrid(name: str) -> Path:
    folder, environment = MODELS / name, dict(os.environ)
    if not (folder / "openvino_model.xml").exists():
        python = exporter().with_name("python")
        if name.startswith("lfm2"):  # optimum-intel exports it under an older transformers only
            environment["PYTHONPATH"] = older = str(MODELS / "transformers-4")
            packages = ["--no-deps", "transformers==4.57.6", "huggingface_hub<1", "tokenizers==0.22.*"]
            subprocess.run(
                [python, "-m", "pip", "install", "--target", older, *packages], check=True, stdout=sys.stderr
            )
        command = [python, Path(__file__).with_name("random_hybrids.py"), name, folder]
        subprocess.run(command, check=True, stdout=sys.stderr, env=environment)
    return folder / "openvino_model.xml"


class Speaker:
    """Greedy decoding with the inputs that optimum-intel gives."""

    def __init__(self, compiled: Any, context: dict[str, np.ndarray], first_ids: np.ndarray) -> None:
        self._request, self._names, self._context = compiled.create_infer_request(), input_names(compiled), context
        self.start(first_ids)

    def start(self, ids: np.ndarray) -> None:
        self._request.reset_state()
        self._ids, self._past = ids, 0
        self.decode(1)

    def decode(self, steps: int = STEPS) -> None:
        for _ in range(steps):
            self._take(self._request.infer(self._feed(), share_inputs=True))

    def begin_step(self) -> None:
        self._request.start_async(self._feed(), share_inputs=True)

    def end_step(self) -> None:
        self._request.wait()
        self._take(self._request.results)

    def _feed(self) -> dict[str, np.ndarray]:
        feed = full_feed(self._ids, self._past) | self._context
        return {name: feed[name] for name in self._names & feed.keys()}

    def _take(self, results: Any) -> None:
        self._past += self._ids.shape[1]
        self._ids = results["logits"][:, -1:].argmax(-1)


def in_threads(speakers: list[Speaker]) -> Timer:
    def work() -> None:
        with ThreadPoolExecutor(len(speakers)) as pool:
            list(pool.map(Speaker.decode, speakers))

    return lambda: len(speakers) * STEPS / seconds(work)


def in_one_thread(speakers: list[Speaker]) -> Timer:
    """Each request's next step starts as soon as its last is read."""

    def work() -> None:
        for index in range(STEPS + 1):
            for speaker in speakers:
                if index:
                    speaker.end_step()
                if index < STEPS:
                    speaker.begin_step()

    return lambda: len(speakers) * STEPS / seconds(work)


def in_turn(speakers: list[Speaker]) -> Timer:
    """One request after another, as many as a round can afford."""
    return lambda: len(speakers) * STEPS / seconds(lambda: [speaker.decode() for speaker in speakers])


def reading(speaker: Speaker) -> Timer:
    return lambda: PROMPT_TOKENS / seconds(lambda: speaker.start(prompt(PROMPT_TOKENS)))


def rows(cases: list[str]) -> Iterator[list[str]]:
    import openvino

    import ovkv

    for case in cases:
        file, first_ids, context = (random_hybrid(case), prompt(CONTEXT), {}) if case in SHAPES else workload(case)
        ours, theirs = ovkv.compile_model(file), openvino.compile_model(file, "CPU")
        timers = {
            name: timer([Speaker(ours, context, first_ids + index) for index in range(REQUESTS)])
            for name, timer in [("threads", in_threads), ("async", in_one_thread)]
        }
        for name, compiled in [("alone", ours), ("OpenVINO", theirs)]:
            timers[name] = in_turn([Speaker(compiled, context, first_ids) for _ in range(2)])
        if case in SHAPES:
            timers |= {x: reading(Speaker(each, {}, first_ids)) for x, each in [("ours", ours), ("theirs", theirs)]}
        rates = interleaved(timers, HYBRID_ROUNDS if case in SHAPES else ROUNDS)
        alone, reference = rates["alone"], rates["OpenVINO"]
        prompts = f"{rates['ours']:.0f} against {rates['theirs']:.0f}" if case in SHAPES else ""
        shared = [f"{rates[way]:.0f} ({rates[way] / alone:.1f})" for way in ("threads", "async")]
        yield [case, f"{alone:.0f}", *shared, f"{reference:.0f} ({alone / reference:.2f})", prompts]


if __name__ == "__main__":
    shared = [f"{REQUESTS} threads (gain)", f"{REQUESTS} by start_async (gain)"]
    header = ["Model", "One at a time", *shared, "OpenVINO, one (ratio)", "A prompt, against OpenVINO"]
    print_table(header, rows(chosen_cases(__doc__, CASES)))
