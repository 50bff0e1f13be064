"""Do repairs harm real documents? Runs a glossary and each repair over Markdown files.

    python benchmarks/repair_harm.py [--diffs FILE] [FOLDER...]

It reads the Markdown descriptions of the installed packages, and the .md files under each folder.
A file counts as harmed if markdown-it, which does not share Redraft's reading of inline markup,
finds its code, addresses or HTML changed, or a link to one of its headings broken. Harm to meaning
needs a reader: `--diffs` lists every change with the words around it. Exits 1 if a file is harmed.
"""

import argparse
import re
import sys
from collections import Counter
from collections.abc import Iterator
from difflib import SequenceMatcher
from importlib.metadata import distributions
from itertools import pairwise
from pathlib import Path

from markdown_it import MarkdownIt

from redraft.checks.check import Check
from redraft.checks.given import glossary
from redraft.checks.repairs import repair
from redraft.checks.run import run_checks
from redraft.text.document import parsed

LONGEST = 30_000  # characters; the few longer files are mostly change logs
TERMS = {
    "user": "customer",
    "repo": "repository",
    "docs": "documentation",
    "config": "configuration",
    "app": "application",
    "simple": "easy",
    "utilize": "use",
    "via": "through",
    "in order to": "to",
    "e.g.": "for example",
    "i.e.": "that is",
    "etc.": "and so on",
    "vs.": "versus",
    "Github": "GitHub",
    "json": "JSON",
}
REPAIRS = {
    "glossary": glossary(TERMS),
    "lower case": [Check(count="uppercase", max=0)],
    "capitals": [Check(count="lowercase", max=0)],
    "emoji": [Check(count="emoji")],
    "emphasis": [Check(count="emphasis", max=0)],
    "plain signs": [Check(count="symbol", of=tuple("“”‘’…,!"), max=0)],
    "bullets": [Check(count="items", of=("bullet",), min=1)],
    "numbers": [Check(count="items", of=("numbered",), min=1)],
    "title": [Check(count="titles", of=("《", "》"))],
    "postscript": [Check(count="postscripts", of=("P.P.S",))],
    "opening": [Check(count="start", of=("Read this first.",))],
    "closing": [Check(count="end", of=("Any questions?",))],
    "parts": [Check(count="parts", of=("***",), min=2)],
    "quoted": [Check(count="quoted")],
    "JSON": [Check(count="json")],
}
MARKDOWN = MarkdownIt("commonmark").enable("table")


def corpus(folders: list[Path]) -> dict[str, str]:
    """Each different text, with its name."""
    texts = {
        each.metadata.json.get("description", ""): each.name
        for each in distributions()
        if "markdown" in each.metadata.get("Description-Content-Type", "")
    }
    files = (file for folder in folders for file in sorted(folder.rglob("*.md")))
    texts |= {file.read_text(encoding="utf-8", errors="replace"): str(file) for file in files}
    return {text: name for text, name in texts.items() if 200 < len(text) <= LONGEST}


def repairs_for(text: str) -> Iterator[tuple[str, list[Check]]]:
    yield from ((name, list(checks)) for name, checks in REPAIRS.items())
    count = len(parsed(text).paragraphs)
    yield "split", [Check(count="paragraphs", min=count + 1)]
    yield "join", [Check(count="paragraphs", max=max(count - 1, 1))]


def machinery(text: str) -> Counter[tuple[str, str]]:
    """What has to survive a repair."""
    blocks = MARKDOWN.parse(text)
    kept: Counter[tuple[str, str]] = Counter()
    for token in (each for block in blocks for each in (block, *(block.children or ()))):
        if token.type in ("fence", "code_block", "code_inline", "html_inline"):
            kept[token.type, token.content.rstrip("\n")] += 1
        elif token.type == "html_block":
            kept.update(("tag", tag) for tag in re.findall(r"<[^<>]+>", token.content))
        elif token.type in ("link_open", "image"):
            kept["address", str(token.attrs.get("href") or token.attrs.get("src"))] += 1
        elif token.type in ("heading_open", "list_item_open", "td_open"):
            kept[token.type, ""] += 1
    for opening, heading in pairwise(blocks):
        anchor = "#" + re.sub(r"[^\w -]", "", heading.content.lower()).replace(" ", "-")
        if opening.type == "heading_open" and ("address", anchor) in kept:
            kept["anchor", anchor] = 1
    return kept


def changes(before: str, after: str) -> Iterator[str]:
    old, new = before.splitlines(), after.splitlines()
    for tag, i, j, k, m in SequenceMatcher(None, old, new, autojunk=False).get_opcodes():
        if tag != "equal":
            was, now = (re.findall(r"\s+|\S+", "\n".join(lines)) for lines in (old[i:j], new[k:m]))
            for group in SequenceMatcher(None, was, now).get_grouped_opcodes(6):
                (_, a, _, c, _), (_, _, b, _, d) = group[0], group[-1]
                yield f"{''.join(was[a:b])!r} -> {''.join(now[c:d])!r}"


def hits(text: str) -> int:
    return sum(verdict.count for verdict in run_checks(REPAIRS["glossary"], text))


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", nargs="*", type=Path)
    parser.add_argument("--diffs", type=Path)
    arguments = parser.parse_args()
    texts = corpus(arguments.folders)
    changed, harmed, diffs, found, left = Counter[str](), set(), [], 0, 0
    for text, file in texts.items():
        before = machinery(text)
        for name, checks in repairs_for(text):
            mended = repair(text, checks).text
            if name == "glossary":
                found, left = found + hits(text), left + hits(mended)
            if mended == text:
                continue
            changed[name] += 1
            if lost := before - machinery(mended):
                harmed.add(file)
                print(f"{file}: {name} loses {next(iter(lost))}", flush=True)
            if arguments.diffs:
                diffs += (f"{name}\t{file}\t{change}\n" for change in changes(text, mended))
    if arguments.diffs:
        arguments.diffs.write_text("".join(diffs), encoding="utf-8")
    print("Files changed:", ", ".join(f"{name} {count}" for name, count in changed.items()))
    print(f"{len(harmed)} of {len(texts)} files harmed")
    print(f"{found - left} of the glossary's {found} hits mended ({1 - left / max(found, 1):.1%})")
    return int(bool(harmed))


if __name__ == "__main__":
    sys.exit(main())
