"""Do texts come out at the length that real users asked for? Needs a real model.

    python benchmarks/lengths.py [MODEL]

Writes the briefs of longbench-write.jsonl that are mostly in English and ask for 500 words or
fewer, from the prompt alone. Words are counted as runs of letters, not by Redraft. The same
command goes on where it stopped, so set REDRAFT_HOME to an empty folder at first.
"""

import re
import sys

from checklist import rows, share
from quality import MODEL, written

from redraft.text.language import is_chinese


def words(text):
    return len(re.findall(r"\b[a-zA-Z]+\b", text))


def main():
    short = (row for row in rows("longbench-write") if row["length"] <= 500)
    english = (row for row in short if not is_chinese(row["prompt"]))
    near = []
    for number, row in enumerate(english):
        run_id, asked = f"length-{number}", row["length"]
        result = written(run_id, row["prompt"], (*sys.argv[1:], MODEL)[0])
        first, final = words(result.drafts[0].text), words(result.text)
        print(f"{run_id}: {asked} asked, {first} → {final}, {result.stop_reason}")
        near.append([abs(count - asked) <= asked / 10 for count in (first, final)])
    share("First drafts within 10%", sum(first for first, _ in near), len(near), "none")
    share("Final texts within 10%", sum(final for _, final in near), len(near), "≥ 90%")


if __name__ == "__main__":
    main()
