"""`ovkv chat`"""

import os
import re
import sys
from pathlib import Path
from typing import Annotated, Any

import typer

from ovkv.cli import options
from ovkv.cli.progress import show_reading, working
from ovkv.cli.talk.input import line_editor, piped_lines, read_images, with_images
from ovkv.cli.talk.reply_options import takes_reply_options
from ovkv.cli.terminal import EXIT_ERROR, print_error, print_note, write
from ovkv.errors import Error, InputError
from ovkv.generation.chat import Chat, Overflow
from ovkv.generation.language_model import LanguageModel
from ovkv.generation.llm import LLM
from ovkv.inspection.observe import is_snapshot
from ovkv.text.display import counted, one_line
from ovkv.text.messages import Part, text_of

HELP = """\
/image FILE  show the model an image with the next message
/fork        go on in a copy of this conversation
/switch [N]  go to conversation N, or list them
/undo        forget the images that wait, or else the last question and its answer
/save FILE   write this conversation and its state to a file
/load FILE   go on with a saved conversation
/quit        leave, as does Ctrl-D; Ctrl-C stops an answer
What you paste is one message, and Alt-Enter adds a line.
Start a message with // to send one that begins with a slash."""

# Byte-order marks, on any line if files were joined, and what is copied from a web page. They would hide a command.
_UNSEEN_START = re.compile(r"^[\s\ufeff\u200b-\u200f\u2060]+")


class ChatSession:
    """The open conversations, and what a line of input does to them."""

    def __init__(
        self,
        model: LanguageModel,
        llm: LLM,
        system: str | None,
        overflow: Overflow,
        reply_options: dict[str, Any],
        cache_scope: str | None = None,
    ) -> None:
        self._current = llm.chat(system, overflow=overflow, cache_scope=cache_scope)
        self._conversations = [self._current]
        self._model, self._llm, self._overflow, self._reply_options = model, llm, overflow, reply_options
        self._images: list[Part] = []  # for the next message
        self._refused_files: set[Path] = set()
        self._own_files: set[Path] = set()  # loaded or saved
        self.script_failed = False

    @property
    def prompt(self) -> str:
        return "> " if len(self._conversations) == 1 else f"{self._number(self._current)}> "

    def handle(self, line: str) -> None:
        if "\0" in line:
            raise InputError("The line holds NUL characters, as text in UTF-16 does; save it as UTF-8")
        if "\n" in line:  # Pasted, and so no command.
            self._answer(line)
            return
        if not line.startswith("/") or line.startswith("//"):
            self._answer(line.removeprefix("/"))
            return
        match line.split(maxsplit=1):
            case ["/help"]:
                print_note(HELP)
            case ["/fork"]:
                self._fork()
            case ["/switch", *number]:
                self._switch(*number)
            case ["/undo"] if self._images:
                print_note(f"Forgot {counted(len(self._images), 'image')}.")
                self._images = []
            case ["/undo"]:
                print_note(f"Forgot: {one_line(self._current.undo(), 70)}")
            case ["/save", file]:
                self._save(_path(file))
            case ["/load", file]:
                self._load(_path(file))
            case ["/image", file]:
                self.attach(read_images([_path(file)]))
                print_note(f"{counted(len(self._images), 'image')} will go with the next message.")
            case ["/save" | "/load" | "/image" as name]:
                raise InputError(f"{name} needs a file name")
            case ["/help" | "/fork" | "/undo" as name, _]:
                raise InputError(f"{name} takes nothing after it")
            case [name, *_]:
                raise InputError(f"There is no command {name}; /help lists them")

    def attach(self, images: list[Part]) -> None:
        if images:
            with working("Loading the vision tower"):
                self._model.vision.compile()
            self._images += images

    def _answer(self, text: str) -> None:
        started, turns = False, len(_questions(self._current))
        try:
            with self._current.stream(with_images(self._images, text), **self._reply_options) as pieces:
                show_reading([pieces])
                for piece in pieces:
                    started = True
                    write(piece)
            started = True
        finally:
            if started:
                self._images = []
                write("\n")
            elif self._images:
                print_note(f"{counted(len(self._images), 'image')} will go with the next message, unless you /undo.")
        if forgotten := turns + 1 - len(_questions(self._current)):
            print_note(f"Forgot {counted(forgotten, 'old turn')}, to fit the model's context.")

    def _fork(self) -> None:
        parent = self._number(self._current)
        self._open(self._current.fork())
        print_note(f"Now in conversation {self._number(self._current)}. /switch {parent} goes back.")

    def _switch(self, number: str | None = None) -> None:
        if number is None:
            for conversation in self._conversations:
                print_note(("* " if conversation is self._current else "  ") + self._describe(conversation))
            return
        by_number = {str(self._number(conversation)): conversation for conversation in self._conversations}
        if number not in by_number:
            raise InputError(f"There is no conversation {number}; /switch lists them")
        self._current = by_number[number]
        print_note(f"Now in conversation {self._describe(self._current)}")

    def _save(self, path: Path) -> None:
        if path.exists() and not is_snapshot(path):
            raise InputError(f"{path} exists and is not a saved state; choose another name")
        if path.resolve() in self._refused_files:
            raise InputError(f"{path} holds a conversation that could not be loaded; choose another name")
        if self.script_failed and path.exists() and path.resolve() not in self._own_files:
            # That line may have been a mistyped /load, and nobody is there to see it.
            raise InputError(f"{path} is kept, because it was not loaded and an earlier line failed")
        self._current.save(path)
        self._own_files.add(path.resolve())
        print_note(f"Saved {counted(len(_questions(self._current)), 'turn')} to {path}")

    def _load(self, path: Path) -> None:
        try:
            loaded = self._llm.load_chat(path, overflow=self._overflow)
        except BaseException:
            if path.exists():  # Or a script of /load, a question and /save would overwrite it with one turn.
                self._refused_files.add(path.resolve())
            raise
        self._refused_files.discard(path.resolve())
        self._own_files.add(path.resolve())
        if len(self._conversations) == 1 and not _questions(self._current):
            self._conversations.pop().close()
        self._open(loaded)
        print_note(f"Now in conversation {self._describe(loaded)}")

    def _open(self, conversation: Chat) -> None:
        self._conversations.append(conversation)
        self._current = conversation

    def _number(self, conversation: Chat) -> int:
        return self._conversations.index(conversation) + 1

    def _describe(self, conversation: Chat) -> str:
        questions = _questions(conversation)
        size = f"{counted(len(questions), 'turn')}, {counted(conversation.request.state_length, 'token')}"
        last = f", last: {one_line(questions[-1], 50)}" if questions else ""
        return f"{self._number(conversation)}: {size}{last}"


def _questions(conversation: Chat) -> list[str]:
    return [text_of(message) for message in conversation.messages if message["role"] == "user"]


def _path(text: str) -> Path:
    """The rest of the line, spaces included; a file manager puts quotes around what is dropped on a terminal."""
    if len(text) > 2 and text[0] == text[-1] and text[0] in "'\"":
        text = text[1:-1]
    name = os.fsdecode(text.encode(sys.stdin.encoding, "surrogateescape"))  # the bytes as given, in any locale
    return Path(os.path.expanduser(name))


def _trimmed(text: str) -> str:
    """The first of several lines keeps its indent."""
    line = _UNSEEN_START.sub("", text).rstrip()
    return text.lstrip("\n").rstrip() if "\n" in line else line


@takes_reply_options
def chat(
    reply_options: dict[str, Any],
    model: options.Model,
    images: options.Images = None,
    system: options.System = None,
    max_new_tokens: options.MaxNewTokens = 2 * options.DEFAULT_MAX_NEW_TOKENS,
    overflow: Annotated[
        Overflow, typer.Option("--overflow", help="Past the model's context, forget old turns or refuse.")
    ] = "drop_oldest",
    history: Annotated[
        bool, typer.Option("--history/--no-history", help="Keep what you type in a file, for the up arrow.")
    ] = True,
    device: options.Device = "AUTO",
    kv_precision: options.KvPrecision = None,
    config: options.Config = None,
    draft: options.Draft = None,
    state_dir: options.StateDir = None,
    state_dir_bytes: options.StateDirBytes = None,
) -> None:
    """Talk with a model; fork, undo, save and load the conversation."""
    settings = options.parse_config(kv_precision, config, state_dir, state_dir_bytes)
    pictures, language_model = read_images(images), LanguageModel(model, device, settings)
    if language_model.tokenizer.template is None:
        raise InputError(f"{model} has no chat template; `ovkv generate` can continue plain text with it")
    llm = options.start_llm(language_model, draft, device, settings)
    reply_options["max_new_tokens"] = max_new_tokens
    language_model.new_rules(language_model.read_options(reply_options))  # refused now, not at each message
    session = ChatSession(language_model, llm, system, overflow, reply_options, options.kept_scope(settings))
    session.attach(pictures)

    interactive = sys.stdin.isatty()
    read = line_editor(history) if interactive else piped_lines()
    if interactive:
        print_note("Type a message, or /help.")
    while True:
        try:
            line = _trimmed(read(session.prompt))
            if line in ("/quit", "/exit"):
                break
            if line:
                session.handle(line)
        except EOFError:
            break
        except KeyboardInterrupt:
            if not interactive:
                raise
        except BrokenPipeError:
            raise
        except (Error, OSError) as error:
            print_error(error)
            session.script_failed = not interactive
    if session.script_failed:
        raise typer.Exit(EXIT_ERROR)
