"""What the benchmarks share: the models, the text, interleaved timing and tables."""

import argparse
import os
import statistics
import subprocess
import sys
from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path
from time import perf_counter, sleep
from typing import Any

os.environ["CI"] = "true"  # or importing openvino sends usage telemetry

import numpy as np
import psutil

Timer = Callable[[], float]  # takes a turn, and gives tokens a second

ROOT = Path(__file__).resolve().parent.parent
MODELS = Path(os.environ.get("OVKV_BENCHMARK_MODELS", ROOT / "build" / "models"))
MAX_STOLEN_PERCENT = 5
EXACT = {"INFERENCE_PRECISION_HINT": "f32", "DYNAMIC_QUANTIZATION_GROUP_SIZE": "0", "KV_CACHE_PRECISION": "f32"}
EXPORTS = {
    "135m-int8": ("HuggingFaceTB/SmolLM2-135M-Instruct", "--weight-format", "int8"),
    "135m-int4": ("HuggingFaceTB/SmolLM2-135M-Instruct", "--weight-format", "int4", "--group-size", "64"),
    "135m-f16": ("HuggingFaceTB/SmolLM2-135M-Instruct", "--weight-format", "fp16"),
    "360m-int8": ("HuggingFaceTB/SmolLM2-360M-Instruct", "--weight-format", "int8"),
    "1.7b-f16": ("HuggingFaceTB/SmolLM2-1.7B-Instruct", "--weight-format", "fp16"),
    "1.7b-int8": ("HuggingFaceTB/SmolLM2-1.7B-Instruct", "--weight-format", "int8"),
    "1.7b-int4": ("HuggingFaceTB/SmolLM2-1.7B-Instruct", "--weight-format", "int4", "--group-size", "128"),
    "granite-experts-int8": ("ibm-granite/granite-3.1-1b-a400m-instruct", "--weight-format", "int8"),
    "gpt2": ("openai-community/gpt2", "--weight-format", "fp32"),
    "gpt2-int8": ("openai-community/gpt2", "--weight-format", "int8"),
    "flan-t5-small": ("google/flan-t5-small", "--weight-format", "fp32"),
    "flan-t5-small-int8": ("google/flan-t5-small", "--weight-format", "int8"),
    "whisper-tiny": ("openai/whisper-tiny", "--weight-format", "fp32"),
    "whisper-tiny-int8": ("openai/whisper-tiny", "--weight-format", "int8"),
}


def exporter() -> Path:
    program = Path(os.environ.get("OVKV_BENCHMARK_EXPORTER", Path(sys.executable).with_name("optimum-cli")))
    if not program.exists():
        sys.exit(f'A model is missing in {MODELS}. To export it: pip install ".[export]"')
    return program


def model_folder(name: str) -> Path:
    """optimum-intel's export, made on first use."""
    folder = MODELS / name
    if not any(folder.glob("openvino_*model.xml")):
        command = [exporter(), "export", "openvino", "--model", *EXPORTS[name], folder]
        subprocess.run(command, check=True, stdout=sys.stderr)  # stdout holds the table
    return folder


def converted_folder(name: str) -> Path:
    """`ovkv convert`'s version of that export, made on first use."""
    folder = MODELS / f"{name}-ours"
    if not folder.exists():
        command = [sys.executable, "-m", "ovkv", "convert", EXPORTS[name][0], folder, "--weights", name.split("-")[1]]
        subprocess.run(command, check=True, stdout=sys.stderr)
    return folder


def text_tokens(count: int | None = None, start: int = 0) -> np.ndarray:
    """[1, count] tokens of text.txt, which repeats as needed."""
    from ovkv.text.tokenizer import Tokenizer

    ids = Tokenizer(model_folder("135m-int8")).encode(Path(__file__).with_name("text.txt").read_text(encoding="utf-8"))
    return np.resize(np.roll(ids, -start), (1, count or len(ids)))


def full_feed(ids: np.ndarray, past: int) -> dict[str, np.ndarray]:
    length = past + ids.shape[1]
    return {
        "input_ids": ids,
        "attention_mask": np.ones((1, length), np.int64),
        "position_ids": np.arange(past, length)[None],
        "beam_idx": np.zeros(1, np.int32),
    }


def seconds(work: Callable[[], Any]) -> float:
    started = perf_counter()
    work()
    return perf_counter() - started


def interleaved(contenders: Mapping[str, Callable[[], float]], rounds: int) -> dict[str, float]:
    """Each contender's median. They take turns, after one turn to warm up, so that drift hits all alike."""

    def after_a_pause(measure: Timer) -> float:
        sleep(0.05)  # the last contender's idle threads spin for a while
        return measure()

    results = [{name: after_a_pause(measure) for name, measure in contenders.items()} for _ in range(rounds + 1)][1:]
    return {name: statistics.median(result[name] for result in results) for name in contenders}


def print_table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    for row in (header, ["---"] * len(header)):
        print("| " + " | ".join(row) + " |")
    for cells in rows:
        print("| " + " | ".join(map(str, cells)) + " |", flush=True)
        stolen = psutil.cpu_times_percent().steal  # since the last row
        if stolen > MAX_STOLEN_PERCENT:
            print(f"The hypervisor took {stolen:.0f}% of the processor during that row.", file=sys.stderr)
    print()


def chosen_cases(description: str | None, cases: Sequence[str]) -> list[str]:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("cases", nargs="*", help=f"some of {', '.join(cases)}; all by default")
    chosen = parser.parse_args().cases or list(cases)
    if set(chosen) - set(cases):
        parser.error(f"the cases are {', '.join(cases)}")
    return chosen
