"""SmolVLM-256M's time to the first token about an image, beside OpenVINO CPU on the same IR and tiles."""

from functools import partial

import numpy as np
import openvino as ov
from common import chosen_cases, full_feed, interleaved, print_table, seconds
from PIL import Image

import ovkv
from ovkv.generation.exports import language_model_source
from ovkv.models.files import TOWER_FILE
from ovkv.text.image_processor import read_image_processor

SIZES = {"wide": (1280, 320), "photo": (1280, 960)}

if __name__ == "__main__":
    cases = chosen_cases(__doc__, list(SIZES))
    llm = ovkv.LLM("HuggingFaceTB/SmolVLM-256M-Instruct")
    processor, core = read_image_processor(llm.folder), ov.Core()
    tower = core.compile_model(llm.folder / TOWER_FILE, "CPU")
    language = core.compile_model(language_model_source(llm.folder, llm._model.vision.width).read().model, "CPU")

    def measure(case: str) -> list[str]:
        image = Image.effect_mandelbrot(SIZES[case], (-2, -1, 1, 1), 100).convert("RGB")
        messages = [{"role": "user", "content": [{"type": "image", "image": image}, {"type": "text", "text": "What?"}]}]
        prompt = llm._model.read_prompt(messages)

        def on_openvino() -> None:
            tiles = np.array([processor.values(tile) for tile in processor.tiles(image)])
            prompt.images[0].rows = np.concatenate(tower(tiles)[0])
            inputs = prompt.step_inputs(0, prompt.token_ids)
            language.create_infer_request().infer(inputs | full_feed(inputs["input_ids"], 0))

        ours = partial(llm.generate, messages, max_new_tokens=1)
        work = {"ovkv": ours, "OpenVINO": on_openvino, "again": partial(ours, cache_scope="benchmark")}
        times = interleaved({name: partial(seconds, each) for name, each in work.items()}, rounds=2)
        counts = [str(prompt.images[0].tiles), str(len(prompt.token_ids))]
        return ["{} by {}".format(*image.size), *counts, *(f"{times[name]:.2f} s" for name in work)]

    print_table(["Image", "Tiles", "Tokens", "ovkv", "OpenVINO CPU", "ovkv, again in a scope"], map(measure, cases))
