"""A model's vision tower: gives an image its tokens in a prompt, and computes their rows."""

import threading
from collections import OrderedDict
from collections.abc import Callable, Hashable, Mapping, Sequence
from concurrent.futures import Future
from pathlib import Path
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np

from ovkv.api.compiled_model import CompiledModel
from ovkv.api.core import compile_model
from ovkv.errors import Cancelled, Error, InputError, UnsupportedModelError
from ovkv.generation.background import in_background
from ovkv.generation.exports import read_tower
from ovkv.generation.prompt import PlacedImage, Prompt
from ovkv.graph.fingerprint import fingerprint
from ovkv.models.files import read_json
from ovkv.state.prefix_cache import is_within
from ovkv.text.display import counted
from ovkv.text.image_processor import read_image_processor
from ovkv.text.picture import Picture
from ovkv.text.tokenizer import Tokenizer

CACHED_BYTES = 128 << 20


class Vision:
    """Safe from any thread. Each tile is a pass of its own, so its rows depend on nothing else.

    Rows are kept for as long as their Picture lives, as in a chat. By content they are found only within a cache scope.
    """

    def __init__(self, folder: Path, tokenizer: Tokenizer, device: str, config: Mapping[Any, Any] | None) -> None:
        """An UnsupportedModelError holds a clause on why the model reads no images."""
        self._tokenizer, self._device, self._config = tokenizer, device, config
        self._processor = read_image_processor(folder)
        settings = read_json(folder / "config.json", optional=True)
        self._tower = read_tower(folder, self._processor.tile_size, settings.get("vision_config"))
        _, self._tile_tokens, self.width = self._tower.output().shape
        token_id = settings.get("image_token_id", settings.get("image_token_index"))
        if type(token_id) is not int or not 0 <= token_id < 2**31 or not tokenizer.is_special(token_id):
            raise UnsupportedModelError("its config.json has no image_token_id that is a special token")
        self._token_id = token_id
        start = tokenizer.token_to_id(tokenizer.named_tokens.get("bos_token", ""))
        self._start = [start] if start is not None and tokenizer.encode("") == [start] else []
        self._compiled: CompiledModel | None = None
        self._by_picture: WeakKeyDictionary[Picture, np.ndarray] = WeakKeyDictionary()
        self._by_content: OrderedDict[tuple[Hashable, str], np.ndarray] = OrderedDict()  # oldest first
        self._lock = threading.Lock()
        self._turn = threading.Lock()  # One image at a time, which bounds the memory for pixels.

    def prompt(self, token_ids: list[int], pictures: Sequence[Picture]) -> Prompt:
        """From the template's tokens, which have one for each picture."""
        marks = [index for index, token_id in enumerate(token_ids) if token_id == self._token_id]
        if len(marks) != len(pictures):
            raise InputError(
                f"The messages have {counted(len(pictures), 'image')}, but the model's chat template shows {len(marks)}"
            )
        # A processor adds the start token that a template leaves out.
        expanded, images, end = [] if token_ids[:1] == self._start else list(self._start), [], 0
        tile_text = self._tokenizer.token_text(self._token_id) * self._tile_tokens
        for mark, picture in zip(marks, pictures, strict=True):
            expanded += token_ids[end:mark]
            own, end = self._tokenizer.encode_fragment(self._processor.text(picture.size, tile_text)), mark + 1
            places = len(expanded) + np.flatnonzero(np.equal(own, self._token_id))
            images.append(PlacedImage(picture, places, len(places) // self._tile_tokens))
            expanded += own
        return Prompt(expanded + token_ids[end:], images=tuple(images))

    def identity(self) -> str:
        """Changes with the tower, and with how a picture is prepared for it."""
        return repr((fingerprint(self._tower), type(self._processor).__name__, vars(self._processor), self._token_id))

    def compile(self) -> CompiledModel:
        """For the caller's thread: a background thread must not be inside the driver when the program ends."""
        with self._lock:
            self._compiled = self._compiled or compile_model(self._tower, self._device, self._config)
            return self._compiled

    def look(self, images: Sequence[PlacedImage], scope: Hashable, is_cancelled: Callable[[], bool]) -> Future[None]:
        """Gives the images their rows, in the background."""

        def work() -> None:
            for image in images:
                image.rows, image.tiles_done = self._rows(image, scope, is_cancelled), image.tiles

        return in_background(work, "ovkv-vision", daemon=True)

    def erase_scope(self, scope: Hashable) -> None:
        with self._lock:
            for key in [key for key in self._by_content if is_within(key[0], scope)]:
                del self._by_content[key]

    def _rows(self, image: PlacedImage, scope: Hashable, is_cancelled: Callable[[], bool]) -> np.ndarray:
        if (rows := self._known(image.picture, scope)) is None:
            with self._turn:
                if (rows := self._known(image.picture, scope)) is None:
                    rows = self._computed(image, is_cancelled)
                    self._keep(image.picture, scope, rows)
        return rows

    def _computed(self, image: PlacedImage, is_cancelled: Callable[[], bool]) -> np.ndarray:
        parts = []
        with self.compile().create_infer_request() as request:
            for tile in () if is_cancelled() else self._processor.tiles(image.picture.pixels()):
                if is_cancelled():
                    break
                parts.append(request.infer([self._processor.values(tile)[None]])[0][0])
                image.tiles_done = len(parts)
        if len(parts) < image.tiles:
            raise Cancelled()
        if not np.isfinite(rows := np.concatenate(parts)).all():
            raise Error("The vision tower gave values that are not finite")
        return rows

    def _known(self, picture: Picture, scope: Hashable) -> np.ndarray | None:
        with self._lock:
            rows = self._by_picture.get(picture, self._by_content.get((scope, picture.digest)))
        if rows is not None:
            self._keep(picture, scope, rows)
        return rows

    def _keep(self, picture: Picture, scope: Hashable, rows: np.ndarray) -> None:
        with self._lock:
            self._by_picture[picture] = rows
            if scope is not None:
                self._by_content[scope, picture.digest] = rows
                self._by_content.move_to_end((scope, picture.digest))
                while sum(each.nbytes for each in self._by_content.values()) > CACHED_BYTES:
                    self._by_content.popitem(last=False)
