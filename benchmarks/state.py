"""What the state operations cost at 2,000 tokens, beside OpenVINO's only way: copying through the host."""

import io
from collections.abc import Iterator

from common import interleaved, print_table, seconds, text_tokens
from contenders import Conversation, compile_openvino, compile_ovkv

MODEL = "135m-int8"
TOKENS = 2000


def copy_states(source: Conversation, target: Conversation) -> None:
    for old, new in zip(source.request.query_state(), target.request.query_state(), strict=True):
        new.state = old.state


def rows() -> Iterator[list[str]]:
    prompt = text_tokens(TOKENS)
    compiled, peer = compile_ovkv(MODEL), compile_openvino(MODEL, {})
    request = Conversation(compiled.create_infer_request(logits="last"), prompt).request
    source, target = Conversation(peer.create_infer_request(), prompt), Conversation(peer.create_infer_request())

    def trim() -> float:
        with request.fork() as fork:
            return seconds(lambda: fork.trim(TOKENS // 2 + 1))

    timers = {
        "copy": lambda: seconds(lambda: copy_states(source, target)),
        "fork": lambda: seconds(request.fork),
        "trim": trim,
    }
    times = interleaved(timers, 9)
    for name in ("fork", "trim"):
        yield [
            name,
            f"{times[name] * 1e3:.2f} ms",
            f"{times[name] / times['copy']:.2%} of OpenVINO's copy, {times['copy'] * 1e3:.0f} ms",
        ]

    alone = compiled.memory_stats().bytes_used
    forks = [request.fork() for _ in range(16)]
    for index, fork in enumerate(forks):
        for token in range(20):
            fork.infer({"input_ids": [[100 + index + token]]})
    together = compiled.memory_stats().bytes_used
    yield ["16 forks, 20 more tokens each", f"{together / 2**20:.1f} MiB", f"{together / alone:.2f} of one request"]

    file, stored = io.BytesIO(), sum(state.nbytes for state in request.query_state())
    saving = seconds(lambda: request.save_state(file))
    yield ["save_state", f"{saving * 1e3:.0f} ms", f"the file is {file.tell() / stored:.4f} of the stored bytes"]
    file.seek(0)
    yield ["load_state", f"{seconds(lambda: forks[0].load_state(file)) * 1e3:.0f} ms", ""]

    def first_token(scope: str) -> float:
        with compiled.create_infer_request(logits="last", cache_scope=scope) as scoped:
            return seconds(lambda: scoped.infer({"input_ids": prompt}))

    scopes = iter(range(100))
    times = interleaved({"cold": lambda: first_token(str(next(scopes))), "warm": lambda: first_token("0")}, 3)
    yield [
        "First token, warm prefix",
        f"{times['warm'] * 1e3:.0f} ms",
        f"{times['cold'] / times['warm']:.0f} times sooner than cold",
    ]


if __name__ == "__main__":
    print_table(["Operation", "ovkv", "Compared"], rows())
