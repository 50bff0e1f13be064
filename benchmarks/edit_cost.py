"""What does one banned word in a long document cost, and what else changes?

    python benchmarks/edit_cost.py [MODEL]

Plants each of five sentences in turn in the middle of a 2,000-word document, which is the prose of
these docs, and improves it with a brief that bans one word. Needs a real model.
"""

import sys
from pathlib import Path

import redraft
from redraft.text import structure
from redraft.text.counting import count_words

PLANTED = {
    "leverage": "Teams can leverage this to ship their newsletters sooner.",
    "seamless": "The result is a seamless experience for the editor.",
    "delve": "We delve into the reasons further down this page.",
    "synergy": "There is real synergy between the two approaches.",
    "very": "In practice the difference is very small.",
}


def paragraphs():
    found = []
    for page in sorted((Path(__file__).parents[1] / "docs").glob("*.md")):
        text = page.read_text(encoding="utf-8")
        for span in structure.paragraphs(text):
            paragraph = span.of(text)
            if paragraph[0].isalpha() and redraft.check(paragraph, ban=list(PLANTED)).passed:
                found.append(paragraph)
            if count_words("\n\n".join(found)) >= 2000:
                return found
    sys.exit("The docs have fewer than 2,000 words of prose.")


def main():
    model = sys.argv[1] if len(sys.argv) > 1 else "local:HuggingFaceTB/SmolLM2-1.7B-Instruct"
    clean, held = paragraphs(), True
    middle = len(clean) // 2
    for word, sentence in PLANTED.items():
        before = [*clean[:middle], f"{sentence} {clean[middle]}", *clean[middle + 1 :]]
        brief = f'Do not use the word "{word}".'
        result = redraft.improve("\n\n".join(before), brief=brief, model=model, seed=1)
        head, tail = "\n\n".join([*clean[:middle], ""]), " " + "\n\n".join(clean[middle:])
        untouched = result.text.startswith(head) and result.text.endswith(tail)
        tokens = result.usage.output_tokens
        print(f"{word}: passed {result.passed}, {tokens} output tokens, rest untouched {untouched}")
        print(f"  {sentence}\n  {result.text[len(head) : -len(tail)][:300]}", flush=True)
        held = held and result.passed and untouched and tokens <= 200
    return not held


if __name__ == "__main__":
    sys.exit(main())
