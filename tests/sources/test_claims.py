"""What code alone says of a text's claims. The texts are model-written and model-labelled."""

import tomllib
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from redraft import Source
from redraft.sources.claims import find
from redraft.sources.specifics import added

PLANTED = tomllib.loads(Path(__file__).with_name("planted.toml").read_text(encoding="utf-8"))
TABLE = """| Region | Stores | Sales (£000) |
|---|---|---|
| North | 14 | 5,210 |
| Midlands | 9 | 4,030 |
| South | 6 | 3,240 |"""


def planted(side):
    return [(each["source"], text) for each in PLANTED["texts"] for text in each[side]]


def claims(source, text, brief=""):
    return find(text, [Source(name="notes", text=source)], brief)


def faults(source, text):
    return [claim.reason for claim in claims(source, text) if claim.reason]


@pytest.mark.parametrize(("source", "text"), planted("false"))
def test_a_planted_error_is_contradicted_by_words_of_the_source(source, text):
    (claim,) = claims(source, text)
    assert claim.verdict == "contradicted"
    assert claim.citations
    assert all(each.span.of(source) == each.quote for each in claim.citations)


@pytest.mark.parametrize(
    ("source", "text"),
    [
        ("The fee goes from $48 to $54.", "The fee goes from $54 to $48."),
        ("The deal is worth $3.2 million.", "The deal is worth $3.2 billion."),
        ("The rate rose by 2 percentage points.", "The rate rose by 2%."),
        ("The plan costs $9 a month.", "The plan costs $9 a week."),
        ("The shop opens on 3 May at 9:30.", "The shop opens on 13 May at 9:30."),
        ("The shop opens on 3 May.", "The shop opens on Friday 3 May."),
        ("The shop opens in May.", "The shop opens in May with 35 staff."),
        ("North sold 40 vans. South sold 25 vans.", "North sold 25 vans."),
        ("The new plant in Leeds makes glass.", "The new plant in Bristol makes glass."),
        ("The council approved the plan.", "The council rejected the plan."),
        ("The mayor opened the hall.", 'The mayor said "this is a proud day for us".'),
        ("合同金额为320万元。", "合同金额为320亿元。"),
        ("新工厂位于苏州，主要生产豆奶。", "新工厂位于杭州，主要生产豆奶。"),
        ("会议定于6月12日举行。", "会议定于6月21日举行。"),
        ("成人票价由60元调整为50元，65岁以上免票。", "成人票价由50元调整为60元。"),
        ("停车场于2024年9月28日（星期六）启用。", "停车场于9月28日（星期日）启用。"),
        ("It opens on Monday 3 May and shuts on Fridays.", "It opens on Friday, 3 May."),
    ],
)
def test_other_plain_errors_are_caught(source, text):
    assert faults(source, text)


@pytest.mark.parametrize(
    ("source", "text"),
    [
        *planted("true"),
        ("Sales were $4,217,000.", "Sales were $4.2 million."),
        ("The trail is 16 km long.", "The trail is about 10 miles long."),
        ("The walk takes 90 minutes.", "The walk takes 1.5 hours."),
        ("The site was down from 14:05 to 15:20.", "The site was down for 75 minutes."),
        ("Doors open at 15:00 on 2024-03-05.", "Doors open at 3pm on 5 March 2024."),
        ("Half of the staff cycle to work.", "50% of the staff cycle to work."),
        ("Revenue was $5m, up from $3m a year earlier.", "Last year revenue was $3m."),
        ("Revenue was $5m, up from $3m.", "Revenue grew from $3m to $5m."),
        ("Costs fell 5% and profit rose 5%.", "Profit rose 5% as costs fell."),
        ("Prices did not rise.", "Prices fell or held."),
        ("Sales rose in May. Sales fell in June.", "Sales fell."),
        ("全年接待游客186.4万人次，比上年增加21.3万人次。", "游客同比增长12.9%。"),
        (TABLE, "Of its 29 stores, the North has 14 and sold £5.2 million."),
        ("It runs from Monday 3 May to Friday 7 May.", "It ends on Friday 7 May."),
        ("Tours are on Monday 3 May, Friday 7 May and later.", "One tour is on Monday 3 May."),
        ("We open Monday to Friday.", "We are open on Tuesday."),
        ('"We will," she said, "open in the spring."', 'She said: "We will open in the spring."'),
        ('He said: "It was, on the whole, a good year."', 'He said "it was ... a good year".'),
        ("营收增长了一成，达到四千二百万元。", 'Revenue rose 10%, and "it was a very good year".'),
        ("Revenue was 1,250.5 euros in all.", "Der Umsatz betrug insgesamt 1.250,5 Euro im Jahr."),
    ],
)
def test_a_true_rewording_is_never_faulted(source, text):
    assert faults(source, text) == []


def test_a_sentence_of_the_source_is_supported_but_a_part_of_one_is_not():
    source = "The hall seats\n200 people. It is not true that the roof leaks."
    found = claims(source, "The hall seats **200** people. The roof leaks.")
    assert [claim.verdict for claim in found] == ["supported", "unverified"]
    assert found[1].citations[0].quote == "It is not true that the roof leaks."


def test_a_row_is_cited_with_its_header():
    (claim,) = claims(TABLE, "The South is smallest.")
    rows = TABLE.splitlines()
    assert [it.quote for it in claim.citations] == [rows[-1], rows[0]]


def test_each_line_of_a_sheet_is_a_row():
    sheet = Source(name="Shops.CSV", text="Region,Stores,Vans\nNorth,14,210\nSt. Ives,9,403\n")
    (claim,) = find("St. Ives has 403.", [sheet])
    assert claim.verdict == "unverified"
    assert [it.quote for it in claim.citations] == ["St. Ives,9,403", "Region,Stores,Vans"]


def test_a_rounded_figure_cites_the_exact_one():
    (claim,) = claims("Turnover was £12,480,000. Sales were strong.", "Strong sales hit £12.5m.")
    assert "Turnover was £12,480,000." in [it.quote for it in claim.citations]


def test_the_brief_is_a_source():
    (claim,) = claims("The hall is old.", "Tickets cost $14.", brief="Say that tickets are $14.")
    assert (claim.verdict, claim.citations[0].source) == ("unverified", "brief")


def test_only_statements_of_fact_are_claims():
    closing = "We hope you love it. Why wait? Join us! For more news, contact the office."
    facts = ["The hall has reopened.", "We are proud to announce that it won.", "Book now for $5."]
    text = "\n\n".join(["FOR IMMEDIATE RELEASE", "# Our news", "Dear members,", *facts, closing])
    assert [it.text for it in claims("Tea.", f"{text}\n\nBest regards,\nThe Hall Team")] == facts
    text = "各位读者：\n\n新馆已经开放。欢迎大家前来参观！感谢您的支持。"
    assert [it.text for it in claims("茶。", text)] == ["新馆已经开放。"]


PIECES = [
    *[
        "0",
        "12",
        "1,5",
        "2024",
        "3.5",
        "%",
        "$",
        "km",
        "万",
        "元",
        "from",
        "to",
        "rose",
        "fell",
        "said",
        "说",
        "May",
        "5月",
        ":",
        "周一",
        "Leeds",
    ],
    *'"“”，。.\n|#',
]
TEXTS = st.lists(st.sampled_from(PIECES), max_size=25).flatmap(
    lambda pieces: st.sampled_from([" ".join(pieces), "".join(pieces)])
)


@settings(max_examples=150)
@given(TEXTS, TEXTS)
def test_spans_are_true_whatever_the_texts(source, text):
    for claim in claims(source, text):
        assert claim.span.of(text) == claim.text
        assert all(each.span.of(source) == each.quote for each in claim.citations)
    assert all(span.of(text) for span in added(text, f"It costs $5. {source}"))


FEE = "Email members that Ridgeway Climbing's fee goes from $48 to $54 on 1 April. 80-120 words."
OUTAGE = "写个停电通知：梧桐苑3号楼，6月12日8:30至16:00，电梯停运。100到150字。"


@pytest.mark.parametrize(
    ("brief", "text", "expected"),
    [
        (FEE, "Dear Members,\n\nOn April 1st the fee rises by $6 (12.5%), to $54.\n\n[Name]", []),
        (FEE, "Dear Valued Guest,\n\nThe fee is $54 from 1 April.", []),
        (
            FEE,
            "From Monday 1 April it is $54, or $30 in Leeds. Call (555) 010-4567 by 9 May.",
            ["Monday", "$30", "Leeds", "(555) 010-4567", "9 May"],
        ),
        (
            "Describe the Tern 28 backpack: 740 g, £89.",
            "Made in the USA, the Tern 28 weighs 740 g. See www.example.com.",
            ["Made in the USA", "www.example.com"],
        ),
        (OUTAGE, "温馨提示：梧桐苑3号楼6月12日上午8:30至下午4点停电。", []),
        (OUTAGE, "6月12日（星期三）停电，详询010-88886666。", ["星期三", "010-88886666"]),
        ("Write a story that opens on 3 May with $5.", "On Monday she left Leeds.", []),
        ("Give 5 reasons to cycle, in 100 words.", "It saves $900 a year in Leeds.", []),
        ("写一首诗，纪念5月4日。", "星期三，我们在北京相聚。", []),
    ],
)
def test_specifics_that_a_text_adds_to_its_brief(brief, text, expected):
    assert [span.of(text) for span in added(text, brief)] == expected
