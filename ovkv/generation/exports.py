"""Finds the parts of an export by what they take and give, and makes its language model take token ids."""

from contextlib import suppress
from pathlib import Path

import numpy as np
import openvino as ov
import openvino.opset13 as ops

from ovkv.api.step_inputs import DERIVED_INPUTS
from ovkv.errors import InputError, UnsupportedModelError
from ovkv.graph.ir import IMAGE_ROWS, IMAGE_ROWS_MASK, INPUT_IDS, INPUTS_EMBEDS, POSITION_IDS, TOKEN_TYPE_IDS
from ovkv.models.files import IR_FILE, models_in, read_json
from ovkv.models.loading import LoadedModel, ModelSource, model_source, read_model
from ovkv.runtime.facts import FileIdentity

_IDS = ov.PartialShape([-1, -1])
_PIXELS, _PATCH_MASK, _PATCH_POSITIONS = "pixel_values", "patch_attention_mask", "patch_position_ids"


def language_model_source(path: Path, image_width: int | None = None) -> ModelSource:
    """`path` is the model's file or its folder. With `image_width` it also takes images' rows, if they can serve it."""
    file = _stateful_file(path) if path.is_dir() else path
    read, files = model_source(file)
    if files:  # _for_text_alone reads the others
        parts = [
            part for other in models_in(file.parent) if other != file for part in (other, other.with_suffix(".bin"))
        ]
        others = [other for other in (*parts, file.parent / "config.json") if other.exists()]
        files = FileIdentity.of([*files.paths, *others], f"{files.reader}, for text and rows of {image_width}")
    return ModelSource(lambda: _language_model(read().model, file, image_width), files)


def _language_model(model: ov.Model, file: Path, image_width: int | None) -> LoadedModel:
    if not model.get_variables():  # Fed a token a step, it would see no other, and answer nonsense.
        raise _keeps_no_state(file)
    positions = _input(model, POSITION_IDS)
    marks_images = _input(model, TOKEN_TYPE_IDS) is not None or (
        positions is not None and len(positions.partial_shape) != 2
    )
    if _input(model, INPUTS_EMBEDS) is not None:
        model = _for_text_alone(model, file)
    names = [port.any_name for port in model.inputs if not port.names & {INPUT_IDS, *DERIVED_INPUTS}]
    if names:
        raise UnsupportedModelError(
            f"The model {file} needs inputs that a text does not give: {', '.join(names)}. Feed them from Python, to "
            f"ovkv.compile_model({str(file)!r}); `ovkv inspect` shows a state that save_state() wrote"
        )
    if image_width is None or marks_images or (extended := _with_image_rows(model, image_width)) is None:
        return LoadedModel(model)
    return LoadedModel(extended, model)


def read_tower(folder: Path, tile_size: tuple[int, int], settings: object) -> ov.Model:
    """[1, 3, height, width] → [1, tokens, width of a row], for a tile with no padding."""
    files = [file for file in models_in(folder) if f'"{_PIXELS}"'.encode() in file.read_bytes()]
    if len(files) != 1:
        raise UnsupportedModelError(f"{folder} holds {len(files)} models that take {_PIXELS}, not one")
    tower, (width, height) = read_model(files[0]), tile_size
    settings = settings if isinstance(settings, dict) else {}
    if type(patch := settings.get("patch_size")) is int and patch > 0 and settings.get("image_size") == width == height:
        edge = width // patch
        whole = {_PATCH_MASK: np.ones((1, edge, edge), bool), _PATCH_POSITIONS: np.arange(edge * edge)[None]}
        for name, values in whole.items():
            if (parameter := _input(tower, name)) is not None:
                _redirect(parameter.output(0), ops.constant(values, parameter.element_type).output(0))
                tower.remove_parameter(parameter)
    with suppress(RuntimeError):
        if len(tower.inputs) == len(tower.outputs) == 1:
            tower.reshape([1, 3, height, width])
            if (shape := tower.output().partial_shape).is_static and len(shape) == 3 and shape[0] == 1:
                return tower
    raise UnsupportedModelError(
        f"{files[0].name} does not turn a tile of {width} by {height} pixels, the processor's size, into rows"
    )


def _with_image_rows(original: ov.Model, width: int) -> ov.Model | None:
    """A copy that shares the weights, and in which given rows replace the embeddings of marked tokens."""
    model = original.clone()
    ports = (port for node in model.get_ordered_ops() for port in node.outputs())
    embedded = next((port for port in ports if INPUTS_EMBEDS in port.names), None)
    if embedded is None or not embedded.partial_shape.compatible(ov.PartialShape([-1, -1, width])):
        return None
    rows = ops.parameter([-1, -1, width], embedded.element_type, name=IMAGE_ROWS)
    mask = ops.parameter(_IDS, ov.Type.boolean, name=IMAGE_ROWS_MASK)
    rows.output(0).set_names({IMAGE_ROWS})
    mask.output(0).set_names({IMAGE_ROWS_MASK})
    consumers = embedded.get_target_inputs()
    mixed = ops.select(ops.unsqueeze(mask, np.int64(2)), rows, embedded)
    for consumer in consumers:
        consumer.replace_source_output(mixed.output(0))
    model.add_parameters([rows, mask])
    return model


def _redirect(old: ov.Output, new: ov.Output) -> None:
    for consumer in old.get_target_inputs():
        consumer.replace_source_output(new)


def _stateful_file(folder: Path) -> Path:
    if (folder / IR_FILE).exists():
        return folder / IR_FILE
    files = [file for file in models_in(folder) if b'type="ReadValue"' in file.read_bytes()]
    if not files:
        raise _keeps_no_state(folder)
    if len(files) > 1:
        raise InputError(f"{folder} holds several models with state; give one of {', '.join(map(str, files))}")
    return files[0]


def _keeps_no_state(path: Path) -> UnsupportedModelError:
    return UnsupportedModelError(
        f"{path} keeps no state between steps, so it cannot generate text. Export a language model with "
        "--task text-generation-with-past, and without --disable-stateful"
    )


def _input(model: ov.Model, name: str) -> ov.Node | None:
    return next((port.get_node() for port in model.inputs if name in port.names), None)


def _for_text_alone(model: ov.Model, file: Path) -> ov.Model:
    """Joins the text embeddings to it, and gives its other inputs the values that they have when there is no image."""
    embeds = _input(model, INPUTS_EMBEDS)
    if _input(model, INPUT_IDS) is not None or (table := _text_embeddings(file, embeds)) is None:
        return model
    (ids,) = table.get_parameters()
    ids.output(0).set_names({INPUT_IDS})
    looked_up = table.get_results()[0].input_value(0)
    if scale := read_json(file.parent / "config.json", optional=True).get("scale_emb"):  # MiniCPM leaves it to callers.
        looked_up = ops.multiply(looked_up, ops.constant(scale, looked_up.element_type)).output(0)
    inputs = [ids, *model.get_parameters()]

    def give(old: ov.Node, value: ov.Output) -> None:
        inputs.remove(old)
        _redirect(old.output(0), value)

    give(embeds, looked_up)
    looked_up.add_names({INPUTS_EMBEDS})
    if (kinds := _input(model, TOKEN_TYPE_IDS)) is not None:
        give(kinds, ops.broadcast(ops.constant(0, kinds.element_type), ops.shape_of(ids)).output(0))
    positions = _input(model, POSITION_IDS)
    if positions is not None and len(positions.partial_shape) == 3 and positions.partial_shape[0].is_static:
        # Time, row and column are all the same for text.
        inputs.append(plain := ops.parameter([-1, -1], positions.element_type, name=POSITION_IDS))
        axes = [ops.unsqueeze(plain, np.int64(0))] * positions.partial_shape[0].get_length()
        give(positions, ops.concat(axes, 0).output(0))
        plain.output(0).set_names({POSITION_IDS})
    return ov.Model(model.get_results(), model.get_sinks(), inputs, model.get_friendly_name())


def _text_embeddings(file: Path, embeds: ov.Node) -> ov.Model | None:
    """The one model beside `file` that turns a matrix of integers into what `embeds` takes."""
    found = []
    for other in models_in(file.parent):
        with suppress(InputError):  # A part that is not needed may be one that cannot be read.
            model = read_model(other) if other != file else None
            if model is not None and len(model.inputs) == len(model.outputs) == 1:
                takes_ids = model.input().element_type.is_integral() and model.input().partial_shape.compatible(_IDS)
                if takes_ids and model.output().partial_shape.compatible(embeds.partial_shape):
                    found.append(model)
    return found[0] if len(found) == 1 else None
