import pytest

from redraft import Source
from redraft.evaluators.claim_judging import asking
from redraft.sources.claims import find
from redraft.sources.retrieval import excerpts
from redraft.text.counting import estimate_tokens


def long_source(paragraphs, filler="Depot {} keeps its crates dry and counts them.", fact=""):
    lines = [filler.format(n) for n in range(paragraphs)]
    lines.insert(paragraphs * 2 // 3, fact)
    text = "\n\n".join(lines)
    return Source(name="long", text=text, pages=tuple(range(0, len(text), 3000)))


def test_short_sources_go_whole():
    sources = [Source(name="a", text="Tea is old."), Source(name="b", text="So is rice.")]
    found, is_part = excerpts(sources, "Describe tea.", 100)
    assert ([it.text for it in found], is_part) == (["Tea is old.", "So is rice."], False)


@pytest.mark.parametrize(
    ("filler", "fact", "query"),
    [
        ("Depot {} keeps crates.", "The ferries were repainted.", "Write about repainting."),
        ("第{}号仓库的货物保持干燥。", "渡轮已经重新刷漆。", "写一段话介绍渡轮的情况。"),
    ],
)
def test_a_long_source_gives_what_the_query_needs_in_order(filler, fact, query):
    source = long_source(2000, filler, fact)
    found, is_part = excerpts([source], query, 600)
    (needed,) = [it for it in found if fact in it.text]
    assert is_part
    assert needed.page == source.text.index(fact) // 3000 + 1
    assert sum(estimate_tokens(it.text) for it in found) <= 600
    assert [it.span for it in found] == sorted(it.span for it in found)
    assert all(it.span.of(source.text) == it.text for it in found)


@pytest.mark.parametrize("query", ["Summarise this report.", "总结一下这份文档", ""])
def test_a_vague_query_gets_passages_from_all_over(query):
    source = long_source(2000)
    found, _ = excerpts([source], query, 1500)
    assert {4 * it.span.start // len(source.text) for it in found} == {0, 1, 2, 3}


@pytest.mark.parametrize("text", ["x" * 50_000, "茶" * 50_000, "1,2\n" * 20_000], ids=len)
def test_a_source_without_sentences_is_cut_all_the_same(text):
    found, _ = excerpts([Source(name="a", text=text)], "tea", 1000)
    assert 0 < sum(estimate_tokens(it.text) for it in found) <= 1000


def test_the_prompt_for_a_claim_does_not_grow_with_the_source():
    sources = (long_source(n, fact="The ferries were repainted.") for n in (30, 3000))
    short, long = (asking(find("They repainted the ferries.", [it]), "en") for it in sources)
    assert short == long
    assert "The ferries were repainted." in long
