"""An image as the user gave it, and its pixels as a person would see them."""

import hashlib
import io
import os
from pathlib import Path

import numpy as np
from PIL import Image, ImageOps, UnidentifiedImageError

from ovkv.errors import InputError

MAX_PIXELS = 80_000_000
MAX_FILE_BYTES = 256 << 20
# Of Pillow's other formats some are rarely tested, and one runs a PostScript interpreter.
FORMATS = ("PNG", "JPEG", "WEBP", "GIF", "BMP", "TIFF", "AVIF", "PPM")


class Picture:
    """A checked copy, which later changes to the file or the PIL image do not reach. A file stays compressed."""

    def __init__(self, source: object, max_pixels: int = MAX_PIXELS) -> None:
        """`source` is a path, a file's bytes or a PIL image."""
        name = "The image"
        if isinstance(source, str | os.PathLike):
            name, source = f"The image {os.fspath(source)[:300]}", _read_file(source)
        if not isinstance(source, bytes | Image.Image):
            raise InputError(f"An image is a path, a file's bytes or a PIL image, not {type(source).__name__}")
        pixels = _decoded(source, name, max_pixels)
        self._kept = source if isinstance(source, bytes) else pixels
        self.size: tuple[int, int] = pixels.size  # width and height, upright
        digest = hashlib.sha256(repr(self.size).encode())
        digest.update(pixels.tobytes())
        self.digest = digest.hexdigest()

    @classmethod
    def restored(cls, file: bytes, size: tuple[int, int], digest: str) -> "Picture":
        """From what another Picture gave, without decoding it again."""
        picture = cls.__new__(cls)
        picture._kept, picture.size, picture.digest = file, size, digest
        return picture

    def __repr__(self) -> str:
        return f"<Picture {self.size[0]}x{self.size[1]} {self.digest[:8]}>"

    def pixels(self) -> Image.Image:
        """Upright, in 8-bit RGB."""
        return _decoded(self._kept, "The image")

    def to_bytes(self) -> bytes:
        """A file that gives the same pixels."""
        if isinstance(self._kept, bytes):
            return self._kept
        file = io.BytesIO()
        self._kept.save(file, "PNG")
        return file.getvalue()


def check_size(size: tuple[int, int], name: str, max_pixels: int = MAX_PIXELS) -> tuple[int, int]:
    if not 0 < size[0] * size[1] <= max_pixels:
        raise InputError(f"{name} has {size[0]:,} by {size[1]:,} pixels; it must have from 1 to {max_pixels:,} in all")
    return size


def _read_file(source: str | os.PathLike[str]) -> bytes:
    text = os.fspath(source)
    if text.startswith(("http://", "https://", "data:")):
        raise InputError(f"The image {text[:60]} is an address, and ovkv fetches none; give a file's path")
    try:
        with Path(text).open("rb") as file:
            return file.read(MAX_FILE_BYTES + 1)
    except (OSError, ValueError) as error:
        raise InputError(f"Cannot read the image {text[:300]}: {getattr(error, 'strerror', error)}") from error


def _decoded(source: bytes | Image.Image, name: str, max_pixels: int = MAX_PIXELS) -> Image.Image:
    """A new image, without metadata. Of an animation, it is the frame in view."""
    if isinstance(source, bytes) and len(source) > MAX_FILE_BYTES:
        raise InputError(f"{name} is larger than the limit of {MAX_FILE_BYTES:,} bytes")
    try:
        image = Image.open(io.BytesIO(source), formats=FORMATS) if isinstance(source, bytes) else source
        check_size(image.size, name, max_pixels)
        pixels = _on_white(_in_8_bits(ImageOps.exif_transpose(image)))
    except InputError:
        raise
    except UnidentifiedImageError as error:
        raise InputError(f"{name} is damaged, or in none of the formats {', '.join(FORMATS)}") from error
    except (Image.DecompressionBombError, Image.DecompressionBombWarning) as error:
        raise InputError(f"{name} has more than the limit of {MAX_PIXELS:,} pixels") from error
    except Exception as error:  # Each decoder has errors of its own.
        raise InputError(f"{name} cannot be decoded: {error or type(error).__name__}") from error
    pixels.info = {}
    return pixels


def _in_8_bits(image: Image.Image) -> Image.Image:
    """Pillow's own conversion clips at 255, which turns a 16-bit image white and one of fractions black."""
    if not image.mode.startswith(("I", "F")):
        return image
    values = np.nan_to_num(np.asarray(image))
    if image.mode.startswith("I;16") or values.max() > 255:
        levels = values // 256
    else:
        levels = values * 255 + 0.5 if image.mode == "F" and values.max() <= 1 else values
    if (clear := image.info.get("transparency")) is not None:
        levels = np.where(values == clear, 255, levels)
    return Image.fromarray(levels.clip(0, 255).astype(np.uint8))


def _on_white(image: Image.Image) -> Image.Image:
    """What is transparent is usually stored as black, and so would hide black text or lines."""
    if not image.has_transparency_data:
        return image.convert("RGB")
    colours = (image.convert("LA") if image.mode == "La" else image).convert("RGBA")
    return Image.alpha_composite(Image.new("RGBA", image.size, "white"), colours).convert("RGB")
