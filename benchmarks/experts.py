"""Mixtures of experts: random weights against a dense model of as many active ones, and Granite beside OpenVINO."""

from collections.abc import Iterator
from functools import partial
from itertools import count

import numpy as np
from accuracy import log_probabilities
from common import EXACT, ROOT, Timer, chosen_cases, full_feed, interleaved, model_folder, print_table, seconds
from contenders import OPENVINO_CONFIGS, GenAi, compile_openvino, compile_ovkv, decoding, default_ovkv, prefilling

from ovkv.bench.random_graph import RandomLlama, decompressed
from ovkv.bench.random_weights import Matrix, RandomWeights
from ovkv.bench.shapes import Shape
from ovkv.bench.subject import Subject
from ovkv.config import resolve
from ovkv.device.device import Device
from ovkv.device.discovery import select_device
from ovkv.graph import ops
from ovkv.graph.builder import Builder
from ovkv.graph.dims import BATCH, TOKENS
from ovkv.graph.functions import Fn, Fold
from ovkv.graph.ir import F32, I32, Node
from ovkv.graph.rewrites import optimize
from ovkv.models.names import WeightFormat
from ovkv.runtime.engine import Engine
from ovkv.runtime.facts import Facts
from ovkv.runtime.scheduler import Scheduler
from ovkv.text.tokenizer import Tokenizer

EXPERTS, SLOTS, INNER = 64, 4, 1024
DENSE = Shape(16, 2048, 16, 4, 128, SLOTS * INNER, 32_000, tied=True)
GRANITE = "granite-experts-int8"
CONTEXT, PROMPT, COMPARED = 32, 512, 128


class RandomMixture(RandomLlama):
    """As optimum-intel writes it: every expert takes every token, and all but a few count 0 times."""

    def __init__(self, weights: RandomWeights, build: Builder, kind: WeightFormat) -> None:
        def matrix(outputs: int, inputs: int, name: str) -> Matrix:
            return RandomWeights(Shape(1, inputs, 1, 1, 2, outputs, 1, tied=True), kind).matrices[f"0.{name}"]

        super().__init__(weights, build)
        self.build, self.router = build, matrix(EXPERTS, DENSE.hidden, "gate")
        # The layers have the same values, each in memory of its own.
        self.gate, self.up = (matrix(EXPERTS * INNER, DENSE.hidden, name) for name in ("gate", "up"))
        self.down = matrix(EXPERTS * DENSE.hidden, INNER, "up")

    def product(self, x: Node, matrix: Matrix) -> Node:
        stack = self.build.reshape(
            decompressed(self.build, matrix), (EXPERTS, len(matrix.codes) // EXPERTS, x.shape[2])
        )
        return self.build.matmul(x, self.build.swap_last_axes(stack))

    def feed_forward(self, x: Node, layer: int) -> Node:
        build, rows = self.build, self.build.reshape(x, (BATCH * TOKENS, DENSE.hidden))
        chances = build.softmax(build.matmul(rows, build.swap_last_axes(decompressed(build, self.router))), 1)
        choices = build.node(ops.TopIndices(Fold.MAX, 1), [chances], I32, (BATCH * TOKENS, SLOTS))
        chosen, zeros = build.gather(chances, choices, 1, 1), build.broadcast(build.constant(0, F32), chances.shape)
        table = build.scatter(Fold.REPLACE, zeros, choices, chosen / build.reduce(Fold.SUM, chosen, [1]), 1)
        repeated = build.broadcast(rows, (EXPERTS, 1, 1))
        results = self.product(
            self.product(repeated, self.gate).map(Fn.SILU) * self.product(repeated, self.up), self.down
        )
        weighted = results * build.with_trailing_axes(build.swap_last_axes(table), 1)
        return build.reshape(build.reduce(Fold.SUM, weighted, [0]), x.shape)


def random_model(kind: WeightFormat, has_experts: bool) -> Subject:
    weights, build, device = RandomWeights(DENSE, kind), Builder(), Device(select_device("AUTO"))
    model = RandomMixture(weights, build, kind) if has_experts else RandomLlama(weights, build)
    engine = Engine(optimize(model.graph(), build), "random", device, resolve({}, {}), Facts(device.cache, None))
    return Subject(engine, Scheduler(engine), "", lambda arrays: np.empty(0))


def stepping(model: Subject, conversations: int, tokens: int, steps: int) -> Timer:
    """Fresh conversations of random tokens, so that the choices keep changing."""
    seeds = count()

    def measure() -> float:
        with model.requests(conversations) as requests:
            first, *others = model.tokens((steps + 1) * conversations * tokens, next(seeds)).reshape(
                steps + 1, -1, tokens
            )
            model.step(requests, first[:, :1])
            return steps * conversations * tokens / seconds(lambda: [model.step(requests, ids) for ids in others])

    return measure


def against_dense(kind: WeightFormat) -> Iterator[list[str]]:
    models = {name: random_model(kind, name == "experts") for name in ("experts", "dense")}
    work = {"Decode": (1, 1, 8, 31), f"Prefill of {PROMPT}": (1, PROMPT, 1, 3), "16 conversations": (16, 1, 3, 9)}
    for name, (*load, rounds) in work.items():
        ours, dense = interleaved({key: stepping(model, *load) for key, model in models.items()}, rounds).values()
        yield [f"4 of 64, {kind}", name, f"{ours:.1f}", f"{dense:.1f}, the dense model", f"{ours / dense:.2f}"]


def against_openvino() -> Iterator[list[str]]:
    def row(work: str, timers: dict[str, Timer], rounds: int) -> list[str]:
        rates = interleaved(timers, rounds)
        ours, peer = rates.pop("ovkv"), max(rates, key=rates.__getitem__)
        return ["Granite", work, f"{ours:.1f}", f"{rates[peer]:.1f}, {peer}", f"{ours / rates[peer]:.2f}"]

    ours, name = default_ovkv(GRANITE), "OpenVINO, default"
    plugin = compile_openvino(GRANITE, OPENVINO_CONFIGS[name])
    timers = {"ovkv": decoding(ours, CONTEXT, 12), name: decoding(plugin, CONTEXT, 12)}
    yield row("Decode", timers | {"GenAI": GenAi(GRANITE).decoding(CONTEXT, 12)}, 7)
    timers = {"ovkv": prefilling(ours.create_infer_request(logits="last"), PROMPT)}
    yield row(f"Prefill of {PROMPT}", timers | {"GenAI": GenAi(GRANITE).prefilling(PROMPT)}, 3)
    timers = {"ovkv": decoding(ours, CONTEXT, 6, threads=16)}
    yield row("16 conversations", timers | {"GenAI": GenAi(GRANITE).decoding(CONTEXT, 6, sequences=16)}, 5)


def accuracy() -> Iterator[list[str]]:
    """From OpenVINO's exact f32 logits. Its default config is fed token by token, as in accuracy.py."""
    text = (ROOT / "benchmarks" / "text.txt").read_text(encoding="utf-8")
    ids = np.array([Tokenizer(model_folder(GRANITE)).encode(text)[:COMPARED]])

    def logits(compiled: object, chunk: int) -> np.ndarray:
        request = compiled.create_infer_request()
        return np.concatenate(
            [request.infer(full_feed(ids[:, at : at + chunk], at))[0][0] for at in range(0, COMPARED, chunk)]
        )

    exact = logits(compile_openvino(GRANITE, EXACT), COMPARED)
    contenders = {
        "ovkv, ACCURACY": (partial(compile_ovkv, config={"EXECUTION_MODE_HINT": "ACCURACY"}), COMPARED),
        "ovkv, default": (compile_ovkv, COMPARED),
        "OpenVINO, default": (partial(compile_openvino, config={}), 1),
    }
    for name, (compile_model, chunk) in contenders.items():
        found, wanted = logits(compile_model(GRANITE), chunk), log_probabilities(exact)
        divergence = (np.exp(wanted) * (wanted - log_probabilities(found))).sum(-1).mean()
        yield [name, f"{np.abs(found - exact).max():.1e}", f"{divergence:.1e}"]


SPEEDS = {"int8": partial(against_dense, "int8"), "int4": partial(against_dense, "int4"), "granite": against_openvino}

if __name__ == "__main__":
    cases = chosen_cases(__doc__, [*SPEEDS, "accuracy"])
    if speeds := [SPEEDS[case] for case in cases if case in SPEEDS]:
        print_table(["Model", "Work", "ovkv", "Fastest peer", "Ratio"], (row for rows in speeds for row in rows()))
    if "accuracy" in cases:
        print_table(["Granite on", "Largest error", "Mean KL"], accuracy())
