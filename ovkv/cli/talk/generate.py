"""`ovkv generate`"""

import sys
import time
from collections.abc import Sequence
from contextlib import ExitStack, suppress
from dataclasses import asdict
from typing import Annotated, Any

import typer
from rich.console import Group
from rich.live import Live
from rich.panel import Panel
from rich.text import Text

from ovkv.cli import options
from ovkv.cli.progress import reading_status, show_reading, working
from ovkv.cli.talk.input import STDIN, read_images, read_text, with_images
from ovkv.cli.talk.reply_options import takes_reply_options
from ovkv.cli.terminal import EXIT_ERROR, new_console, print_error, print_json, print_note, write
from ovkv.errors import Error, InputError
from ovkv.generation.language_model import LanguageModel
from ovkv.generation.options import check_options
from ovkv.generation.reply import Reply
from ovkv.generation.stream import Stream
from ovkv.text.display import one_line, printable

MAX_PROMPTS = 256
_FRAME_SECONDS = 0.1


@takes_reply_options
def generate(
    reply_options: dict[str, Any],
    model: options.Model,
    texts: Annotated[
        list[str] | None, typer.Option("--prompt", "-p", metavar="TEXT", help="A prompt; may be repeated.")
    ] = None,
    files: Annotated[
        list[str] | None,
        typer.Option("--file", "-f", metavar="FILE", help="A file with a prompt, or - for a pipe; may be repeated."),
    ] = None,
    images: options.Images = None,
    system: options.System = None,
    max_new_tokens: options.MaxNewTokens = options.DEFAULT_MAX_NEW_TOKENS,
    as_json: options.Json = False,
    logprobs: Annotated[
        int | None, typer.Option("--logprobs", metavar="N", help="With --json: each token's, and the N likeliest.")
    ] = None,
    device: options.Device = "AUTO",
    kv_precision: options.KvPrecision = None,
    config: options.Config = None,
    draft: options.Draft = None,
    state_dir: options.StateDir = None,
    state_dir_bytes: options.StateDirBytes = None,
) -> None:
    """Answer prompts, all at once, each in a conversation of its own. With no -p or -f, read one from a pipe."""
    if logprobs is not None and not as_json:
        raise InputError("--logprobs needs --json")
    reply_options |= check_options({"max_new_tokens": max_new_tokens, "logprobs": logprobs})
    prompts, pictures = _read_prompts(texts or [], files or []), read_images(images)
    settings = options.parse_config(kv_precision, config, state_dir, state_dir_bytes)
    language_model, reply_options["cache_scope"] = LanguageModel(model, device, settings), options.kept_scope(settings)
    with working("Loading the model"):
        encoded = [language_model.opening_prompt(with_images(pictures, prompt), system) for prompt in prompts]
    llm = options.start_llm(language_model, draft, device, settings)
    with ExitStack() as running:
        streams = [running.enter_context(llm.stream(prompt, **reply_options)) for prompt in encoded]
        for stream in streams:
            running.callback(stream.cancel)  # All before any is awaited, or Ctrl-C would take a pass for each.
        if as_json:
            show_reading(streams)
        elif len(streams) > 1 and sys.stdout.isatty():
            _stream_side_by_side(prompts, streams)
        else:
            _stream_in_order(prompts, streams)
        outcomes = list(map(_outcome, streams))

    if as_json:
        print_json(list(map(_to_json, prompts, streams, outcomes)))
    for number, outcome in enumerate(outcomes, 1):
        if isinstance(outcome, Error):
            print_error(f"prompt {number}: {outcome}")
        elif outcome.finish_reason == "length" and sys.stderr.isatty():
            limit = "--max-new-tokens" if len(outcome.token_ids) == max_new_tokens else "the model's context"
            print_note(f"Reply {number} was cut off by {limit}.")
    if any(isinstance(outcome, Error) for outcome in outcomes):
        raise typer.Exit(EXIT_ERROR)


def _read_prompts(texts: list[str], files: list[str]) -> list[str]:
    if not texts and not files:
        if sys.stdin is None or sys.stdin.isatty():
            raise InputError("Give a prompt with -p or -f, or pipe one in")
        files = [STDIN]
    if len(texts) + len(files) > MAX_PROMPTS:
        raise InputError(f"There are {len(texts) + len(files)} prompts; the limit is {MAX_PROMPTS}")
    return [*texts, *map(read_text, files)]


def _outcome(stream: Stream) -> Reply | Error:
    try:
        return stream.result()
    except Error as error:
        return error


def _to_json(prompt: str, stream: Stream, outcome: Reply | Error) -> dict[str, object]:
    entry: dict[str, object] = {"prompt": prompt, "text": stream.text, "token_ids": stream.token_ids}
    if isinstance(outcome, Error):
        entry["error"] = str(outcome)
    elif outcome.logprobs is not None:
        entry["logprobs"] = list(map(asdict, outcome.logprobs))
    return entry


def _stream_in_order(prompts: Sequence[str], streams: Sequence[Stream]) -> None:
    for index, (prompt, stream) in enumerate(zip(prompts, streams, strict=True)):
        if len(streams) > 1:
            write(("\n" if index else "") + f"> {one_line(prompt)}\n")
        show_reading([stream])
        with suppress(Error):  # It is reported after all replies.
            for piece in stream:
                write(piece)
        write("\n")


def _stream_side_by_side(prompts: Sequence[str], streams: Sequence[Stream]) -> None:
    console = new_console()

    def panel(prompt: str, stream: Stream, last_lines: int | None = None) -> Panel:
        body = Text(printable(stream.text))
        if last_lines is not None and (status := reading_status([stream])) is not None:
            body = Text(status[0], "dim")
        elif last_lines is not None:
            body = Text("\n").join(body.wrap(console, console.width - 4)[-last_lines:])
        return Panel(body, title=Text(one_line(prompt, console.width - 8), "bold"), title_align="left")

    try:
        with Live(console=console, auto_refresh=False, transient=True) as live:
            while not all(stream.done for stream in streams):
                time.sleep(_FRAME_SECONDS)
                # Only the end of each reply while they grow, so that all stay on the screen.
                last_lines = max(1, (console.height - 1) // len(streams) - 2)
                live.update(Group(*map(panel, prompts, streams, [last_lines] * len(streams))), refresh=True)
    finally:
        console.print(Group(*map(panel, prompts, streams)))
