"""Claims within a run. The models are scripted: these show logic, not quality."""

import re

import redraft

FACTS = "Revenue rose 40% in the spring. The firm opened a depot in Leeds. It employs 31 drivers."
REPORT = redraft.Source(name="report", text=FACTS)
BRIEF = "Sum up the report for staff."
DRAFT = (
    "Revenue fell 40% in the spring. The firm has a new Leeds depot. The depot runs on solar power."
)


def asked(request):
    return request.messages[-1].content


def verdict(number, claim):
    if "solar" in claim:
        return {"id": int(number), "quotes": [], "verdict": "unsupported"}
    quote = "opened a depot in Leeds" if "Leeds" in claim else "Revenue rose 40%"
    return {"id": int(number), "quotes": [quote], "verdict": "supported"}


def careful(request):
    prompt, keys = asked(request), request.schema["properties"] if request.schema else ()
    if request.role == "writer":
        return DRAFT
    if request.role == "reviser":
        return {"p1": "Revenue rose 40% in the spring.", "p2": ""}
    if "checks" in keys:
        return {"checks": [], "questions": []}
    claims = re.findall(r"^(\d+)\. (.*)", prompt.partition("<claims>")[2], re.MULTILINE)
    answers = {key: {"answer": "yes"} for key in keys if key.startswith("q")}
    return answers | {"claims": [verdict(*claim) for claim in claims], "notes": []}


def test_all_faulty_claims_are_mended_or_cut_in_one_round():
    result = redraft.write(BRIEF, sources=REPORT, model=redraft.ScriptedModel(careful))
    assert result.text == "Revenue rose 40% in the spring. The firm has a new Leeds depot."
    assert (result.headline, len(result.drafts), result.usage.calls) == ("Passed", 2, 5)
    assert [claim.verdict for claim in result.claims] == ["supported", "supported"]
    for claim in result.claims:
        assert claim.span.of(result.text) == claim.text
        assert claim.citations[0].span.of(FACTS) == claim.citations[0].quote
    assert redraft.show(result.run_id).claims == result.claims


def test_an_unsupported_claim_blocks_the_pass():
    model = redraft.ScriptedModel(careful)
    result = redraft.write(BRIEF, sources=REPORT, model=model, max_revisions=0)
    assert not result.passed
    assert [claim.verdict for claim in result.claims] == [
        "contradicted",
        "supported",
        "unsupported",
    ]


def test_code_blocks_the_pass_with_no_critic():
    model = redraft.ScriptedModel([DRAFT])
    options = {"critic_model": "none", "max_words": 50, "max_revisions": 0}
    assert not redraft.write(BRIEF, sources=REPORT, model=model, **options).passed


def test_an_unverified_claim_does_not_block_and_is_counted():
    yes = {"q1": {"answer": "yes"}, "q2": {"answer": "yes"}}
    model = redraft.ScriptedModel([{"questions": []}, "The firm has a new Leeds depot.", yes])
    result = redraft.write(BRIEF, sources=REPORT, model=model)
    assert (result.headline, result.usage.calls) == ("Passed, with 1 claim unverified", 3)


def test_no_call_is_given_more_of_a_long_source_than_fits():
    filler = " ".join(f"Shelf {n} of the archive holds old ledgers." for n in range(3000))
    source = redraft.Source(name="report", text=f"{filler}\n\n{FACTS}\n\n{filler}")
    model = redraft.ScriptedModel(careful, window=8192)
    result = redraft.write("Tell staff of revenue and the depot.", sources=source, model=model)
    assert result.passed
    assert max(len(asked(request)) for request in model.requests) < 8192 * 3
    assert "opened a depot in Leeds" in asked(model.requests[1])
    assert any("saw only the passages" in warning for warning in result.warnings)


def test_specifics_that_the_brief_does_not_give_are_listed():
    brief = "Product description. Tern 28 backpack, 28 litres, weighs 740 g, £89."
    model = redraft.ScriptedModel(["The Tern 28 holds 28 litres and costs £89. Made in the USA."])
    result = redraft.write(brief, model=model, critic_model="none")
    assert any("Confirm" in warning and "USA" in warning for warning in result.warnings)
