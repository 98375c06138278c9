"""`ovkv inspect`"""

import os
from pathlib import Path
from typing import Annotated

import typer
from rich.console import Console
from rich.text import Text

from ovkv.cli import options
from ovkv.cli.progress import working
from ovkv.cli.terminal import add_row, new_console, new_table, print_json, print_note
from ovkv.errors import InputError
from ovkv.files import write_file
from ovkv.generation.language_model import LanguageModel
from ovkv.inspection.html import render_html
from ovkv.inspection.observe import is_snapshot, observe_prompts, observe_snapshot
from ovkv.inspection.summary import VARIABLE_COLUMNS, Report, VariableSummary
from ovkv.models.names import is_gguf_file
from ovkv.text.display import one_line

# Every request is read after every step, so the work grows with the square of their number.
MAX_PROMPTS = 16
MAX_NEW_TOKENS = 256
# On a narrower terminal, what all variables have in common is said once, above the table.
_FULL_TABLE_WIDTH = 100


def inspect(
    target: Annotated[str, typer.Argument(metavar="MODEL|FILE", help="A model to run prompts on, or a saved state.")],
    prompts: Annotated[
        list[str] | None, typer.Option("--prompt", "-p", metavar="TEXT", help="A prompt; may be repeated.")
    ] = None,
    system: options.System = None,
    max_new_tokens: Annotated[
        int, typer.Option("--max-new-tokens", min=1, max=MAX_NEW_TOKENS, metavar="N", help="Steps for each request.")
    ] = 3,
    share_prefix: Annotated[
        bool, typer.Option("--share-prefix", help="Put the requests in one cache scope, so that they share pages.")
    ] = False,
    as_json: options.Json = False,
    html: Annotated[Path | None, typer.Option("--html", metavar="FILE", help="Write a page with heat maps.")] = None,
    device: options.Device = "AUTO",
    kv_precision: options.KvPrecision = None,
    config: options.Config = None,
) -> None:
    """Show each request's variables and which step changed them, or those in a saved state."""
    if html is not None:
        _check_html_path(html, target)
    if os.path.isfile(target) and Path(target).suffix != ".xml" and not is_gguf_file(target):
        if prompts or system or share_prefix or kv_precision or config:
            raise InputError(f"{target} is a file, so it is read as a saved state and takes only --json and --html")
        report = observe_snapshot(Path(target))
    elif not prompts:
        if os.path.exists(target):
            raise InputError("Give the model at least one prompt with -p")
        raise InputError(f"There is no file {target}; if it names a model, give at least one prompt with -p")
    elif len(prompts) > MAX_PROMPTS:
        raise InputError(f"There are {len(prompts)} prompts; the limit is {MAX_PROMPTS}")
    else:
        model = LanguageModel(target, device, options.parse_config(kv_precision, config))
        with working("Running the prompts"):
            report = observe_prompts(target, model, prompts, system, max_new_tokens, share_prefix)

    if html is not None:
        _write_html(html, report)
        print_note(f"Wrote {html}")
    if as_json:
        print_json(report.to_json())
    elif html is None:
        _print_tables(report)


def _check_html_path(path: Path, target: str) -> None:
    if not path.parent.is_dir():
        raise InputError(f"Cannot write {path}: there is no folder {path.parent}")
    if path.exists() and os.path.exists(target) and path.samefile(target):
        raise InputError(f"--html would overwrite {target}")
    if path.suffix == ".safetensors" or is_snapshot(path):
        raise InputError(f"--html names the page to write, and would overwrite a saved state: {path}")


def _write_html(path: Path, report: Report) -> None:
    try:
        write_file(path, render_html(report).encode(errors="backslashreplace"), private=True)  # It shows the prompts.
    except OSError as error:
        raise InputError(f"Cannot write {path}: {error.strerror}") from error


def _print_tables(report: Report) -> None:
    console = new_console()
    if report.steps:
        console.print(Text(report.verdict(), "bold"), end="\n\n")
    for state in report.states:
        console.print(Text(state.name, "bold"))
        for name, fact in state.facts.items():
            console.print(Text.assemble((f"{one_line(name)}: ", "dim"), one_line(fact, 300)))
        _print_variables(console, state.variables)
    if report.steps:
        console.print(Text("Variables that each step changed", "bold"))
        table = new_table(*report.step_columns())
        for cells in report.step_cells():
            add_row(table, *cells)
        console.print(table)


def _print_variables(console: Console, variables: list[VariableSummary]) -> None:
    rows = [dict(zip(VARIABLE_COLUMNS, variable.cells(), strict=True)) for variable in variables]
    common = {}
    if console.width < _FULL_TABLE_WIDTH:
        common = {name: rows[0][name] for name in ("Shape", "Type", "Bytes") if len({row[name] for row in rows}) == 1}
    if common:
        facts = ", ".join(f"{name.lower()} {cell}" for name, cell in common.items())
        console.print(Text.assemble(("Each variable: ", "dim"), facts))
    columns = [name for name in VARIABLE_COLUMNS if name not in common]
    table = new_table(*columns)
    for row in rows:
        add_row(table, *(row[name] for name in columns))
    console.print("", table, "")
