"""Do texts come out at the length that real users asked for? Needs a real model.

    python benchmarks/lengths.py [MODEL]

Writes the English briefs of longbench-write.jsonl that ask for 500 words or fewer, from the prompt
alone. Words are counted as runs of letters, not by Redraft. Runs are kept in the journal,
so the same command goes on where it stopped.
"""

import asyncio
import re
import sys

from checklist import rows, share

import redraft
from redraft.text.language import is_chinese


def words(text):
    return len(re.findall(r"\b[a-zA-Z]+\b", text))


async def main():
    model = sys.argv[1] if len(sys.argv) > 1 else "local:HuggingFaceTB/SmolLM2-1.7B-Instruct"
    briefs = [
        row
        for row in rows("longbench-write")
        if row["length"] <= 500 and not is_chinese(row["prompt"])
    ]
    known, slots = {run.run_id for run in redraft.list_runs(10_000)}, asyncio.Semaphore(4)

    async def lengths(number, row):
        run_id = f"length-{number}"
        async with slots:
            if run_id in known:
                result = await asyncio.to_thread(redraft.resume, run_id)
            else:
                result = await redraft.awrite(row["prompt"], model=model, seed=1, run_id=run_id)
        first, final = words(result.drafts[0].text), words(result.text)
        print(
            f"{run_id}: {row['length']} asked, {first} → {final}, {result.stop_reason}", flush=True
        )
        return [abs(count - row["length"]) <= row["length"] / 10 for count in (first, final)]

    near = await asyncio.gather(*(lengths(*numbered) for numbered in enumerate(briefs)))
    share("First drafts within 10%", sum(first for first, _ in near), len(near), "none")
    share("Final texts within 10%", sum(final for _, final in near), len(near), "≥ 90%")


if __name__ == "__main__":
    asyncio.run(main())
