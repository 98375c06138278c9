"""The `ovkv` command."""

import io
import os
import sys

from ovkv.errors import Error

# As with diff(1), status 1 is kept for "they differ".
EXIT_ERROR = 2


def disable_telemetry() -> None:
    # Importing openvino reports usage to Intel through this optional module, which ovkv has no use for.
    sys.modules.setdefault("openvino.tools.ovc", None)  # type: ignore[arg-type]
    os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")


def main() -> None:
    disable_telemetry()
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # A model may say what the locale cannot spell.

    from ovkv.cli.app import app
    from ovkv.cli.terminal import print_error

    try:
        app(prog_name="ovkv")
    except (Error, OSError) as error:
        print_error(error)
        sys.exit(EXIT_ERROR)
