"""Time a step and state memory, from 1 to 160 conversations and to 8,000 tokens of context. Draws docs/scaling.png."""

import statistics
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import matplotlib.pyplot as plt
from common import print_table, text_tokens
from contenders import Conversation, compile_ovkv, decode_in_threads

CONVERSATIONS = (1, 2, 4, 8, 16, 40, 80, 160)
CONTEXTS = (32, 1000, 2000, 4000, 8000)
MODELS = ("135m-int8", "360m-int8")
Point = tuple[int, float, float]


def measure(compiled: Any, conversations: list[Conversation], steps: int) -> tuple[float, float]:
    """Milliseconds until every conversation has its next token, and MiB of state."""
    rate = statistics.median(decode_in_threads(conversations, steps) for _ in range(5))
    return 1e3 * len(conversations) / rate, compiled.memory_stats().bytes_used / 2**20


def by_conversations(compiled: Any) -> Iterator[Point]:
    prompts = text_tokens(4 * max(CONVERSATIONS)).reshape(-1, 1, 4)
    for count in CONVERSATIONS:
        conversations = [
            Conversation(compiled.create_infer_request(logits="last"), prompt) for prompt in prompts[:count]
        ]
        yield count, *measure(compiled, conversations, 12)
        for conversation in conversations:
            conversation.request.close()


def by_context(compiled: Any) -> Iterator[Point]:
    conversation = Conversation(compiled.create_infer_request(logits="last"))
    for context in CONTEXTS:
        conversation.step(text_tokens(context - conversation.length))
        yield context, *measure(compiled, [conversation], 8)


def main() -> None:
    figure, axes = plt.subplots(2, 2, figsize=(9, 6), sharex="col", layout="constrained")
    for model in MODELS:
        compiled = compile_ovkv(model)
        for column, (label, sweep) in enumerate(
            [("Conversations", by_conversations), ("Tokens of context", by_context)]
        ):
            points = list(sweep(compiled))
            print_table(
                [f"{label}, {model}", "ms a step", "MiB of state"],
                [[n, f"{ms:.1f}", f"{mib:.1f}"] for n, ms, mib in points],
            )
            sizes, *series = zip(*points, strict=True)
            for axis, values, unit in zip(axes[:, column], series, ("ms a decoding step", "MiB of state"), strict=True):
                axis.plot(sizes, values, marker="o", label=f"SmolLM2-{model.split('-')[0].upper()}")
                axis.set_ylabel(unit)
            axes[1, column].set_xlabel(label)
    for axis in axes.flat:
        axis.set_ylim(bottom=0)
        axis.grid(alpha=0.3)
    axes[0, 0].legend()
    figure.savefig(Path(__file__).parent.parent / "docs" / "scaling.png", dpi=90)


if __name__ == "__main__":
    main()
