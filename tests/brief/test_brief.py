"""How briefs are read. The cases are tables in briefs/, one a line: `brief => checks`.

    Give 4 bullets, each under 12 words. => items(bullet) 4..4; words ..11 @item

A check is its kind, its `of`, its range, then @part, >preferred term, and ~ if it is inflected.
A field is @:name.
"""

from collections.abc import Iterator
from pathlib import Path

import pytest

from redraft.brief import read_brief
from redraft.checks.check import Check


def cases() -> Iterator[tuple[str, str]]:
    for table in sorted(Path(__file__).with_name("briefs").glob("*.txt")):
        for line in table.read_text(encoding="utf-8").splitlines():
            if not line.startswith("# "):
                brief, _, expected = line.rpartition(" =>")
                yield brief.replace("\\n", "\n"), expected.strip()


def shorthand(check: Check) -> str:
    least, most = ("" if end is None else end for end in (check.min, check.max))
    part = check.within
    pieces = (
        check.count + (f"({'|'.join(check.of)})" if check.of else ""),
        f"{least}..{most}",
        part and (f"@:{part.name}" if part.name else f"@{part.unit}{part.number or ''}"),
        check.prefer and f">{check.prefer}",
        check.inflected and "~",
    )
    return " ".join(filter(None, pieces))


@pytest.mark.parametrize(("brief", "expected"), list(cases()))
def test_a_brief_gives_exactly_its_checks(brief: str, expected: str) -> None:
    checks = read_brief(brief)
    assert "; ".join(map(shorthand, checks)) == expected
    assert all(check.quote and check.quote in brief for check in checks)
