"""From the start of a process to its first token, and its peak resident size, beside OpenVINO CPU.

Each run is a new process with a warm program cache: a 32-token prompt, then 32 tokens for each request.
"""

import json
import statistics
import subprocess
import sys
from time import time

from common import model_folder, print_table

ROUNDS = 3
PROGRAM = """
import json, sys, time
import numpy as np
runtime = __import__(sys.argv[1])
compiled = runtime.compile_model(sys.argv[2], "CPU")
requests, first_token = [compiled.create_infer_request() for _ in range(int(sys.argv[3]))], None
for request in requests:
    ids, past = np.arange(100, 132)[None], 0
    for _ in range(32):
        length = past + ids.shape[1]
        ids, past = request.infer({
            "input_ids": ids, "attention_mask": np.ones((1, length), np.int64),
            "position_ids": np.arange(past, length)[None], "beam_idx": np.zeros(1, np.int32),
        })["logits"][:, -1:].argmax(-1), length
        first_token = first_token or time.time()
peak_kib = next(int(line.split()[1]) for line in open("/proc/self/status") if line.startswith("VmHWM"))
print(json.dumps([first_token, peak_kib / 1024]))
"""


def run(runtime: str, requests: int) -> tuple[float, float]:
    command = [
        sys.executable,
        "-c",
        PROGRAM,
        runtime,
        str(model_folder("135m-int8") / "openvino_model.xml"),
        str(requests),
    ]
    started = time()
    first_token, peak_mib = json.loads(subprocess.run(command, check=True, capture_output=True).stdout)
    return first_token - started, peak_mib


def rows(requests: int, rounds: int) -> list[list[str]]:
    turns = [(run("ovkv", requests), run("openvino", requests)) for _ in range(rounds)]
    result = []
    for index, (name, digits) in enumerate([("Seconds to the first token", 2), ("Peak resident MiB", 0)]):
        ours, theirs = (statistics.median(turn[runtime][index] for turn in turns) for runtime in (0, 1))
        result.append([name, str(requests), f"{ours:.{digits}f}", f"{theirs:.{digits}f}", f"{ours / theirs:.2f}"])
    return result


if __name__ == "__main__":
    run("ovkv", 1)
    print_table(["", "Requests", "ovkv", "OpenVINO", "Ratio"], [*rows(1, ROUNDS), rows(8, 1)[1]])
