"""Runs every export in tests/families on ovkv and on OpenVINO, and rewrites the table in docs/models.md.

Usage: python -m scripts.families_table
"""

import re
from collections import defaultdict
from pathlib import Path

from tests.families.checks import decoder_error, is_invariant, seq2seq_error
from tests.families.exports import EXPORTS, SEQ2SEQ, exported
from tests.support.compiling import compile_exact

PAGE = Path(__file__).parents[1] / "docs" / "models.md"
START, END = "<!-- families -->\n", "<!-- end of families -->\n"
VERSIONS = {"4": "4.57", "5": "5.5"}
COLUMNS = ["Family", "transformers", "Largest error", "State", "Mask", "Trim", "Batched", "Same bits in pieces"]


def yes(condition):
    return "yes" if condition else "no"


def abilities(name):
    explanation = compile_exact(exported(name, "decoder" if name in SEQ2SEQ else None)).explain()
    kinds = dict.fromkeys(re.findall(r"^ +\d+  (paged|write-once|dense) (?!attention)", explanation, re.MULTILINE))
    masks = dict.fromkeys(mask.split(", ")[-1] for mask in re.findall(r"paged attention\((.*)\)", explanation))
    flags = "dense" not in kinds, "Packable: yes" in explanation, is_invariant(name)
    return ", ".join(kinds), ", ".join(masks), *map(yes, flags)


def table():
    """Versions that behave alike share a row."""
    rows = defaultdict(dict)
    for name in EXPORTS:
        version, family = name.split("/")
        rows[family, abilities(name)][VERSIONS[version]] = (seq2seq_error if name in SEQ2SEQ else decoder_error)(name)
    lines = [COLUMNS, ["---"] * len(COLUMNS)]
    for (family, cells), errors in sorted(rows.items()):
        lines.append([family, ", ".join(errors), f"{max(errors.values()):.0e}", *cells])
    return "".join(f"| {' | '.join(line)} |\n" for line in lines)


if __name__ == "__main__":
    text = PAGE.read_text()
    PAGE.write_text(text[: text.index(START)] + START + table() + text[text.index(END) :])
