"""Runs every export in tests/families on ovkv and on OpenVINO, and rewrites the table in docs/models.md.

Usage: python -m scripts.families_table
"""

import re
from collections import defaultdict
from pathlib import Path

from tests.families.checks import decoder_error, seq2seq_error
from tests.families.exports import EXPORTS, SEQ2SEQ, exported
from tests.support.compiling import compile_exact

PAGE = Path(__file__).parents[1] / "docs" / "models.md"
START, END = "<!-- families -->\n", "<!-- end of families -->\n"
COLUMNS = ["Family", "transformers", "Largest error", "State", "Mask", "Trim", "Batched", "Cut-independent"]


def yes(condition):
    return "yes" if condition else "no"


def parts(mask):
    """A window is causal too."""
    return mask.replace("causal, window", "window").split(", ")


def transformers_version(name):
    model = exported(name, "decoder" if name in SEQ2SEQ else None)()
    return model.get_rt_info(["optimum", "transformers_version"]).astype(str).rsplit(".", 1)[0]


def abilities(name):
    compiled = compile_exact(exported(name, "decoder" if name in SEQ2SEQ else None))
    explanation, length = compiled.explain(), compiled.get_property("CUT_INDEPENDENT_TOKENS")
    kinds = dict.fromkeys(re.findall(r"^ +\d+  (paged|write-once|dense) (?!attention)", explanation, re.MULTILINE))
    masks = dict.fromkeys(mask for each in re.findall(r"paged attention\((.*)\)", explanation) for mask in parts(each))
    flags = "dense" not in kinds, "Packable: yes" in explanation
    return (
        ", ".join(kinds),
        ", ".join(masks) or "none",
        *map(yes, flags),
        {0: "no", 2**30: "yes"}.get(length, f"to {length} tokens"),
    )


def table():
    """Versions that behave alike share a row."""
    rows = defaultdict(dict)
    for name in EXPORTS:
        error = (seq2seq_error if name in SEQ2SEQ else decoder_error)(name)
        rows[name.split("/")[1], abilities(name)][transformers_version(name)] = error
    lines = [COLUMNS, ["---"] * len(COLUMNS)]
    for (family, cells), errors in sorted(rows.items()):
        lines.append([family, ", ".join(errors), f"{max(errors.values()):.0e}", *cells])
    return "".join(f"| {' | '.join(line)} |\n" for line in lines)


if __name__ == "__main__":
    text = PAGE.read_text()
    PAGE.write_text(text[: text.index(START)] + START + table() + text[text.index(END) :])
