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
COLUMNS = ["Families (transformers version)", "State", "Mask", "Packable", "Cut-independent", "Largest error"]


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
    masks = {mask for each in re.findall(r"paged attention\((.*)\)", explanation) for mask in parts(each)}
    return (
        ", ".join(kinds),
        ", ".join(sorted(masks, key=str.lower)) or "none",
        "as a batch" if "Packable: yes, as" in explanation else "yes" if "Packable: yes" in explanation else "no",
        "without padding"
        if "has padding" in explanation
        else {0: "no", 2**30: "yes"}.get(length, f"to {length} tokens"),
    )


def listed(names):
    """Each family once, and each set of versions once: "gpt2, opt (4.57, 5.5); glm (4.57)"."""
    versions, families = defaultdict(list), defaultdict(list)
    for name in names:
        versions[name.split("/")[1]].append(transformers_version(name))
    for family in sorted(versions):
        families[", ".join(versions[family])].append(family)
    return "; ".join(f"{', '.join(families[each])} ({each})" for each in sorted(families))


def table():
    """Exports that behave alike share a row. The packable ones come first, and then the most common."""
    errors = defaultdict(dict)
    for name in EXPORTS:
        errors[abilities(name)][name] = (seq2seq_error if name in SEQ2SEQ else decoder_error)(name)
    lines = [COLUMNS, ["---"] * len(COLUMNS)]
    for cells in sorted(errors, key=lambda cells: (cells[2] != "yes", -len(errors[cells]), cells)):
        lines.append([listed(errors[cells]), *cells, f"{max(errors[cells].values()):.0e}"])
    return "".join(f"| {' | '.join(line)} |\n" for line in lines)


if __name__ == "__main__":
    rows, text = table(), PAGE.read_text()
    PAGE.write_text(text[: text.index(START)] + START + rows + text[text.index(END) :])
