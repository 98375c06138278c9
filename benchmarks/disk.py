"""STATE_DIR at 2,000 tokens: the first token after a restart, what writing costs, and a request's way out and back."""

import multiprocessing
import os
import statistics
import tempfile
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from typing import Any

from common import MODELS, chosen_cases, model_folder, print_table, seconds, text_tokens

TOKENS = 2000
ROUNDS = 3


def in_a_new_process(work: Callable[..., Any], *arguments: Any) -> Any:
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as process:
        return process.submit(work, *arguments).result()


def first_token(model: str, config: dict[str, Any]) -> tuple[float, int, bytes]:
    """The seconds from the compiled model on, the tokens that were cached, and the logits."""
    import ovkv

    compiled, prompt = ovkv.compile_model(model_folder(model), "AUTO", config), text_tokens(TOKENS)
    request = compiled.create_infer_request(logits="last", cache_scope="user")
    taken = seconds(lambda: request.infer({"input_ids": prompt}))
    return taken, compiled.memory_stats().prefix_hit_tokens, request.results["logits"].tobytes()


def swap(model: str, folder: Path) -> float:
    """The seconds of a step that sends one request to disk and brings another back."""
    import ovkv

    compiled = ovkv.compile_model(model_folder(model), "AUTO", {"STATE_DIR": folder, "KV_CACHE_TOKENS": TOKENS + 64})
    with compiled.create_infer_request(logits="last", cache_scope="user") as scoped, tempfile.TemporaryFile() as file:
        scoped.infer({"input_ids": text_tokens(TOKENS)})
        scoped.save_state(file)
        requests = [compiled.create_infer_request() for _ in range(2)]
        for request in requests:
            file.seek(0)
            request.load_state(file)
    steps = [lambda request=request: request.infer({"input_ids": [[100]]}) for request in requests * ROUNDS]
    return statistics.median(map(seconds, steps))


def forget_in_the_systems_cache(folder: Path) -> None:
    for path in folder.glob("*.sqlite"):
        with path.open("rb") as file:
            os.fsync(file)
            os.posix_fadvise(file.fileno(), 0, 0, os.POSIX_FADV_DONTNEED)


def rows(models: list[str]) -> Iterator[list[str]]:
    for model in models:
        with tempfile.TemporaryDirectory(dir=MODELS) as name:  # /tmp may be in memory
            config = {"STATE_DIR": (folder := Path(name))}
            writing, _, expected = in_a_new_process(first_token, model, config)
            cold = min(writing, in_a_new_process(first_token, model, {})[0])
            times: dict[bool, list[float]] = {True: [], False: []}
            for is_forgotten in [False, True] * ROUNDS:
                if is_forgotten:
                    forget_in_the_systems_cache(folder)
                taken, cached, logits = in_a_new_process(first_token, model, config)
                assert (cached, logits) == (TOKENS - 16, expected)
                times[is_forgotten].append(taken)
            size = sum(path.stat().st_size for path in folder.glob("*.sqlite"))
            from_disk = [statistics.median(times[is_forgotten]) for is_forgotten in (False, True)]
            ratios = [f"{taken:.2f} ({cold / taken:.0f})" for taken in from_disk]
            yield [model, f"{size / 2**20:.0f}", f"{cold:.2f}", *ratios, f"{in_a_new_process(swap, model, folder):.2f}"]


if __name__ == "__main__":
    header = ["Model", "MiB on disk", "Cold", "From the system's cache (ratio)", "From the disk (ratio)", "A swap"]
    print_table(header, rows(chosen_cases(__doc__, ["135m-int8", "1.7b-int4"])))
