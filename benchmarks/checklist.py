"""How well briefs are read, measured on public data sets and on workplace briefs.

    python benchmarks/checklist.py [--split dev|held-out] [--list]

The data folder is REDRAFT_DATA, by default ../shared/data. In the IFEval files the briefs whose key
divides by three are held out, and in the workplace file those whose id's hash does. They give
totals only, and `--list` never shows them.
"""

import argparse
import hashlib
import json
import os
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from redraft.brief import read_brief
from redraft.checks.check import Check
from redraft.checks.contradictions import contradictions
from redraft.checks.describe import describe
from redraft.checks.run import run_checks

Row = dict[str, Any]

DATA = Path(os.environ.get("REDRAFT_DATA", Path(__file__).parents[2] / "shared" / "data"))
FILES = (
    *("ifeval", "ifeval-replies", "ifeval-zh", "longbench-write", "writingbench"),
    "workplace-rules",
)


def rows(name: str, split: str | None = None) -> list[Row]:
    lines = (DATA / f"{name}.jsonl").read_text(encoding="utf-8").split("\n")
    loaded = [json.loads(line) for line in lines if line]
    return [row for row in loaded if not split or is_held_out(row) == (split == "held-out")]


def is_held_out(row: Row) -> bool:
    key = row["key"] if "key" in row else int(hashlib.sha256(row["id"].encode()).hexdigest(), 16)
    return bool(key % 3 == 0)


def share(name: str, hits: int, total: int, target: str) -> None:
    print(f"{name}: {hits}/{total} = {hits / total:.1%} (target {target})")


Reader = Callable[[str, str | None], Sequence[Check]]  # given a brief and any original text


class WorkplaceScore(NamedTuple):
    refused: int  # good texts that fail a check
    briefs: int
    told_apart: int  # pairs whose good text passes and whose bad text fails
    pairs: int


def score_workplace(
    briefs: Sequence[Row], read: Reader = read_brief, listing: bool = False
) -> WorkplaceScore:
    """Each brief has a text that meets it, and most have one that breaks a single rule."""
    refused = told_apart = 0
    for row in briefs:
        checks = read(row["brief"], row.get("original"))
        faults = failures(checks, row["good"])
        is_caught = bool(row["bad"] and failures(checks, row["bad"]))
        refused += bool(faults)
        told_apart += is_caught and not faults
        if listing and faults:
            print("  refused", row["id"], faults)
        elif listing and row["bad"] and not is_caught:
            print("  missed", row["id"], row.get("broken"), [describe(check) for check in checks])
    return WorkplaceScore(refused, len(briefs), told_apart, sum(bool(row["bad"]) for row in briefs))


def failures(checks: Sequence[Check], text: str) -> list[str]:
    verdicts = run_checks(checks, text)
    return [f"{each.description}: {each.evidence}" for each in verdicts if each.met is False]


def workplace(split: str, listing: bool) -> None:
    score = score_workplace(rows("workplace-rules", split), listing=listing)
    share("Good workplace texts refused", score.refused, score.briefs, "≤ 5%")
    share("Good told from bad", score.told_apart, score.pairs, "≥ 65%")


def replies(split: str, listing: bool) -> None:
    """A reply is flagged if it fails a check; it is at fault if IFEval's checker says so."""
    checks = {row["key"]: read_brief(row["prompt"]) for row in rows("ifeval", split)}
    flagged: dict[bool, list[bool]] = {True: [], False: []}
    for reply in rows("ifeval-replies", split):
        failed = failures(checks[reply["key"]], reply["text"])
        passes = all(reply["followed"])
        flagged[passes].append(bool(failed))
        if listing and passes == bool(failed):
            print("  false alarm" if passes else "  missed", reply["key"], reply["model"], failed)
    share("Failing replies caught", sum(flagged[False]), len(flagged[False]), "≥ 85%")
    share("False alarms", sum(flagged[True]), len(flagged[True]), "≤ 5%")


def lengths(listing: bool) -> None:
    """Read correctly: there is a word count for the whole text, and each admits the target.

    The data set gives 5,000 for "more than 5,000 words", so a bound may miss it by one.
    """
    briefs, right = rows("longbench-write"), 0
    for row in briefs:
        checks = [c for c in read_brief(row["prompt"]) if c.count == "words" and not c.within]
        target = row["length"]
        admitted = all(any(c.allows(target + off) for off in (-1, 0, 1)) for c in checks)
        ends = [end for check in checks for end in (check.min, check.max) if end]
        is_right = admitted and any(abs(end - target) <= target / 10 + 1 for end in ends)
        right += is_right
        if listing and not is_right:
            print("  misread", target, [describe(check) for check in checks], row["prompt"][:60])
    share("Length targets read", right, len(briefs), "≥ 95%")


def chinese_rules(split: str, listing: bool) -> None:
    """Recovered: a check of the key's kind has the key's values, off by nothing.

    The key asks for a Chinese reply to nearly every brief, though the brief does not say so.
    A language is checked only where one is named, so the share is given without those and with.
    """
    stated: list[bool] = []
    unstated: list[bool] = []
    for row in rows("ifeval-zh", split):
        checks = read_brief(row["prompt"])
        for rule, values in zip(row["instruction_id_list"], row["kwargs"], strict=True):
            found = all(
                any(_fits(check, wanted) for check in checks)
                for wanted in _wanted(rule.partition(":")[2], values)
            )
            named = any(name in row["prompt"] for name in ("用中文", "用汉语", "中文回答"))
            is_unstated = values.get("language") == "zh-cn" and not named
            (unstated if is_unstated else stated).append(found)
            if listing and not found and not is_unstated:
                given = {name: value for name, value in values.items() if value is not None}
                print("  missed", row["key"], rule, given, [describe(check) for check in checks])
    share("Chinese rules recovered", sum(stated), len(stated), "≥ 85%")
    everything = stated + unstated
    print(f"  with the unstated 'reply in Chinese' rules: {sum(everything)}/{len(everything)}")


def _wanted(rule: str, values: Row) -> Iterator[Row]:
    """An IFEval rule as the fields of the checks that would state it."""
    given = {name: value for name, value in values.items() if value is not None}
    number = next((value for value in given.values() if isinstance(value, int | float)), 0)
    relation = next((value for name, value in given.items() if "relation" in name), "at least")
    bound = {"min": number} if relation == "at least" else {"max": number - 1}
    exact = {"min": number, "max": number}
    terms = given.get("keywords") or given.get("forbidden_words") or ()
    match rule:
        case "existence":
            yield from ({"count": "phrase", "of": term, "min": 1} for term in terms)
        case "forbidden_words":
            yield from ({"count": "phrase", "of": term, "max": 0} for term in terms)
        case "frequency" | "letter_frequency":
            yield {"count": "phrase symbol", "of": given.get("keyword") or given["letter"], **bound}
        case "nth_paragraph_first_word":
            total, nth = given["num_paragraphs"], given["nth_paragraph"]
            places = (nth, -1) if nth == total else (nth,)
            yield {"count": "paragraphs", "min": total, "max": total}
            yield {"count": "start", "of": given["first_word"], "within": places}
        case _:
            by_rule: dict[str, Row] = {
                "number_words": {"count": "words", **bound},
                "number_sentences": {"count": "sentences", **bound},
                "capital_word_frequency": {"count": "capital_words", **bound},
                "number_placeholders": {"count": "placeholders", **bound},
                "number_highlighted_sections": {"count": "emphasis", **bound},
                "multiple_sections": {"count": "sections", **bound},
                "number_paragraphs": {"count": "parts", "of": "***", **exact},
                "number_bullet_lists": {"count": "items", **exact},
                "two_responses": {"count": "parts", "of": "******", "min": 2},
                "response_language": {"count": "language", "of": given.get("language", "")[:2]},
                "end_checker": {"count": "end", "of": given.get("end_phrase", "")},
                "repeat_prompt": {"count": "start", "of": given.get("prompt_to_repeat", "")},
                "postscript": {"count": "postscripts", "of": given.get("postscript_marker", "")},
                "no_comma": {"count": "symbol", "of": "，", "max": 0},
                "english_lowercase": {"count": "uppercase", "max": 0},
                "english_capital": {"count": "lowercase", "max": 0},
                "title": {"count": "titles", "of": "<<"},
                "quotation": {"count": "quoted"},
                "json_format": {"count": "json"},
                "constrained_response": {"count": "answer"},
            }
            yield by_rule[rule]


def _fits(check: Check, wanted: Row) -> bool:
    def plain(text: str) -> str:
        return "".join(text.casefold().split()).rstrip(".。")

    return (
        check.count in wanted["count"].split()
        and ("of" not in wanted or plain(wanted["of"]) in map(plain, check.of))
        and all(getattr(check, end) == wanted[end] for end in ("min", "max") if end in wanted)
        and (
            check.within.number in wanted.get("within", ())
            if check.within
            else "within" not in wanted
        )
    )


def professional_briefs(listing: bool) -> None:
    """There is no key for these: each derived check has to be read against its brief."""
    briefs, derived = rows("writingbench"), 0
    for row in briefs:
        for check in read_brief(row["query"]):
            derived += 1
            if listing:
                before, _, after = row["query"].partition(check.quote)
                context = f"{before[-80:]}⟦{check.quote}⟧{after[:40]}"
                print(f"  {row['index']}: {describe(check)}: {context!r}")
    print(f"Checks derived from {len(briefs)} WritingBench briefs: {derived} (--list shows them)")


def refusals(briefs: Sequence[str], listing: bool) -> None:
    found = [messages for brief in briefs if (messages := contradictions(read_brief(brief)))]
    print(f"Briefs reported as contradictory: {len(found)}/{len(briefs)}")
    if listing:
        print(*(f"  {message}" for messages in found for message in messages), sep="\n")


def main() -> None:
    parser = argparse.ArgumentParser(description="How well briefs are read.")
    parser.add_argument("--split", choices=("dev", "held-out"), default="dev")
    parser.add_argument("--list", action="store_true", help="show each miss and derived check")
    options = parser.parse_args()
    if missing := [name for name in FILES if not (DATA / f"{name}.jsonl").exists()]:
        print(f"Skipped: {DATA} lacks {', '.join(missing)}. Set REDRAFT_DATA to the data folder.")
        return
    listing = options.list and options.split == "dev"
    workplace(options.split, listing)
    replies(options.split, listing)
    chinese_rules(options.split, listing)
    briefs = [
        row["prompt"] for name in ("ifeval", "ifeval-zh") for row in rows(name, options.split)
    ]
    if options.split == "dev":
        lengths(listing)
        professional_briefs(listing)
        briefs += [row["prompt"] for row in rows("longbench-write")]
        briefs += [row["query"] for row in rows("writingbench")]
    refusals(briefs, listing)


if __name__ == "__main__":
    main()
