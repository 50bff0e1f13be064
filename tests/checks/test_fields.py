"""Fields are found under any usual label, and each has its own checks."""

import json
import random

import pytest

import redraft
from redraft import Check, InputError, Part
from redraft.checks.repairs import repair
from redraft.checks.run import run_checks
from redraft.text.fields import field_name, fields_of


def within(name, count="characters", **limits):
    return Check(count=count, within=Part(unit="field", name=name), **limits)


@pytest.mark.parametrize(
    ("label", "name"),
    [
        ("Subject line", "subject"),
        ("**Headline 2**", "headline"),
        ("Headlines", "headline"),
        ("Meta description (155 max)", "meta_description"),
        ("Call to action", "cta"),
        ("【标题】", "标题"),
        ("标题二", "标题"),
        ("Betreff", "betreff"),
    ],
)
def test_a_label_has_a_short_name_in_its_own_language(label, name):
    assert field_name(label) == name


@pytest.mark.parametrize(
    "text",
    [
        "Subject: Rain\nBody: Bring a coat.",
        "Subject: Rain\r\n\r\nBring a coat.",
        "To: Staff\nSubject: Rain\n\nBring a coat.",
        "**Subject line:** Rain\n\n**Email body:**\nBring a coat.",
        "**Subject**: Rain\n\n---\n\nBring a coat.",
        "**Subject: Rain**\n\nBring a coat.",
        "**Subject line** (4 characters): Rain\n\n**Body** - Bring a coat.",
        'SUBJECT: "Rain" (4 characters)\n\nBODY:\n\nBring a coat.',
        "📧 Subject: Rain\n\nBring a coat.",
        "## Subject\nRain\n\n## Body\nBring a coat.",
        "Subject\nRain\n\nBody\nBring a coat.",
        "1. Subject: Rain\n2. Body: Bring a coat.",
        "- **Subject:** Rain\n- **Body:** Bring a coat.",
        "【主题】Rain\n【正文】Bring a coat.",
        "**邮件主题：**Rain\n\n**正文：**Bring a coat.",
        "Betreff: Rain\n\nBring a coat.",
        '{"email": {"subjectLine": "Rain", "body": "Bring a \\u0063oat."}}',
        'Here it is.\n\n```json\n{"subject": "Rain", "body": "Bring a coat."}\n```',
        "| Subject | Body |\n|---|---|\n| Rain | Bring a coat. |",
        "| Part | Copy |\n|---|---|\n| Subject | Rain |\n| Body | Bring a coat. |",
    ],
)
def test_fields_are_found_however_they_are_laid_out(text):
    assert fields_of(text, ["subject", "body"]) == {"subject": "Rain", "body": "Bring a coat."}


@pytest.mark.parametrize(
    "text",
    [
        "Headline 1: Ride on\nHeadline 2: Fix it\nDescription: We come to you.",
        "**Headlines**\n1. Ride on (7 chars)\n2. Fix it\n\n**Description**\nWe come to you.",
        "Headlines (30 max):\nRide on\nFix it\n\nDescription:\nWe come to you.",
        "Option 1\nHeadline: Ride on\nDescription: We come to you.\n\nOption 2\nHeadline: Fix it",
        "标题1：Ride on\n标题2：Fix it\n描述：We come to you.",
        '{"headlines": ["Ride on", "Fix it"], "description": "We come to you."}',
        '[{"headline": "Ride on", "description": "We come to you."}, {"headline": "Fix it"}]',
    ],
)
def test_a_repeated_field_is_counted_and_checked_each_time(text):
    found = fields_of(text, ["headline", "description"])
    assert found == {"headline": ["Ride on", "Fix it"], "description": "We come to you."}
    twice = Check(count="fields", of="headline", min=2, max=2)
    counted, short = redraft.check(text, checks=[twice, within("headline", max=6)]).requirements
    assert counted.met
    (fault,) = short.findings
    assert fault.message == "Headline 1 has 7 characters, at most 6"
    assert fault.span.of(text) == "Ride on"


@pytest.mark.parametrize(
    "text", ["Ride on\nFix it", "Some ideas:\n\n1. Ride on\n2. Fix it", '["Ride on", "Fix it"]']
)
def test_a_plain_list_is_the_one_field_that_is_asked_for(text):
    assert fields_of(text, ["headline"]) == {"headline": ["Ride on", "Fix it"]}
    assert fields_of("Ride on\n\nWe fix bikes.", ["headline"]) == {"headline": "Ride on"}


@pytest.mark.parametrize(
    ("text", "fields"),
    [
        ("**Q: Why?**\nA: Rain.", {"question": "Why?", "answer": "Rain."}),
        (
            "**Email 1: Hello**\nSubject: A\n\nOne.\n\n**Email 2: Tips**\nSubject: B\n\nTwo.",
            {"subject": ["A", "B"], "body": ["One.", "Two."]},
        ),
        (
            "Subject line options:\n1. A\n2. B\n\nMessage:\nHello.",
            {"subject": ["A", "B"], "body": "Hello."},
        ),
        (
            "Subject: A\n\nHello.\n\nThe team\nEmail: help@example.com",
            {"subject": "A", "body": "Hello.\n\nThe team\nEmail: help@example.com"},
        ),
        (
            "标题：露营\n\n很好用。\n\n#露营 #好物",
            {"标题": "露营", "正文": "很好用。", "标签": "#露营 #好物"},
        ),
        (
            "Title: Mats\n\nFeatures:\n- Durable: yes\n- Size: large",
            {"title": "Mats", "features": ["Durable: yes", "Size: large"]},
        ),
        ("Description:\nA mat.\n\nSize: large", {"description": "A mat.\n\nSize: large"}),
        ("**LinkedIn post:** One.\n\n**Tweet:** Two.", {"linkedin": "One.", "tweet": "Two."}),
        ("Title: Fix it (6)\nTitle: Mats (2024)", {"title": ["Fix it", "Mats (2024)"]}),
    ],
)
def test_a_field_ends_where_a_reader_would_end_it(text, fields):
    assert fields_of(text, fields) == fields


def test_objects_under_a_key_are_counted():
    text = '{"faqs": [{"q": "Why?", "a": "Rain."}, {"q": "When?", "a": "Now."}]}'
    twice = [Check(count="fields", of="faq", min=2, max=2), within("faq", "items", min=2, max=2)]
    assert redraft.check(text, checks=[*twice, within("a", max=5)]).passed
    assert not redraft.check(text, checks=[within("faqs", "items", min=3)]).passed


def test_prose_with_a_colon_is_no_field():
    assert fields_of("Remember this: bring a coat.\n\nSummary: it rains.") == {}
    body = "Reminder: we meet soon.\n\nDate: Monday\nSummary: plans\n\nThanks,\nThe team"
    assert fields_of(f"Subject: Rain\n\n{body}") == {"subject": "Rain", "body": body}
    body = "各科室：\n内容：消防演练\n时间：周五"
    assert fields_of(f"标题：通知\n正文：\n{body}") == {"标题": "通知", "正文": body}


def test_a_name_takes_the_label_that_is_most_like_it():
    text = "SEO title: One\nTitle: Two\n副标题：三"
    assert fields_of(text, ["title"]) == {"seo_title": "One", "title": "Two", "副标题": "三"}
    assert fields_of("Product title: One", ["title"]) == {"title": "One"}
    assert "title" not in fields_of("副标题：三", ["title"])
    nested = '{"title": "One", "seo": {"title": "Two"}}'
    assert fields_of(nested, ["seo.title"]) == {"title": "One", "seo.title": "Two"}


@pytest.mark.parametrize(
    ("text", "fix"),
    [
        ("Bring a coat.", "on a line that starts with “Subject:”"),
        ("Subject:\nBody: Bring a coat.", "on a line that starts with “Subject:”"),
        ('{"body": "Bring a coat."}', "under the key “subject”"),
    ],
)
def test_a_missing_field_fails_and_says_how_to_add_it(text, fix):
    (verdict,) = redraft.check(text, checks=[within("subject", max=50)]).requirements
    assert verdict.met is False
    assert fix in verdict.findings[0].fix


def test_a_briefs_rule_is_unverified_in_a_persons_text_with_no_labels():
    rule = within("caption", max=5, quote="captions under 6 characters")
    assert run_checks([rule], "Bring a coat.", lenient=True)[0].met is None
    assert run_checks([rule], "Title: Rain", lenient=True)[0].met is False


@pytest.mark.parametrize(
    "text",
    ["Tags: #a #b #c", "标签：甲、乙、丙", "Tags:\n- a\n- b\n- c", '{"tags": ["a", "b", "c"]}'],
)
def test_the_entries_of_a_list_are_counted_together(text):
    assert redraft.check(text, checks=[within("tags", "items", min=3, max=3)]).passed
    assert not redraft.check(text, checks=[within("tags", "items", max=2)]).passed


def test_a_check_in_a_field_sees_neither_its_label_nor_other_fields():
    text = "Title: Rain!\nBody: Title or not, bring a coat 🎉"
    rules = [within("title", "emoji"), within("title", "phrase", of="title", max=0)]
    assert redraft.check(text, checks=[*rules, within("body", "start", of="Title or")]).passed


def test_a_field_needs_a_name():
    with pytest.raises(InputError, match=r"within\.name"):
        Check(count="words", max=5, within={"unit": "field"})


def test_any_text_gives_fields_that_lie_in_it():
    pieces = [
        "Title:",
        "**Body**",
        "【标签】",
        "\n",
        "\n\n",
        "- ",
        "# ",
        "|",
        "---",
        '"',
        "雨",
        " a",
    ]
    pieces += ["Headlines:", "```", "{", "}", "[", "]", "(3 words)", "1. ", "**", "\r\n"]
    names, rng = ("title", "body", "headline", "tags"), random.Random(3)
    checks = [within(name, count, max=1) for name in names for count in ("characters", "items")]
    for _ in range(400):
        text = "".join(rng.choices(pieces, k=rng.randint(1, 12)))
        json.dumps(fields_of(text, names))
        for fault in (f for verdict in run_checks(checks, text) for f in verdict.findings):
            assert not fault.span or fault.span.of(text) == fault.quote


@pytest.mark.parametrize(
    ("text", "title", "sentence"),
    [
        ("How to Keep a Team Connected", True, False),
        ("How to keep a team connected", False, True),
        ("Get More from iPhone and `npm`", True, False),
        ("Why we moved to New York", False, True),
        ("Welcome to New York", True, None),
        ("Reset Password", True, False),
        ("the rain", False, False),
        ("## Clothes That Dry Fast\nChoose thin layers.", True, False),
    ],
)
def test_title_and_sentence_case(text, title, sentence):
    verdicts = run_checks([Check(count="title_case"), Check(count="sentence_case")], text)
    assert [verdict.met for verdict in verdicts] == [title, sentence]


def test_code_only_adds_capitals():
    text = "Title: the best iPhone for node.js\nBody: it is here."
    mended = "Title: The Best iPhone for node.js\nBody: it is here."
    assert repair(text, [within("title", "title_case")]).text == mended
    titled = "Meet Your Bill Gates"
    assert repair(titled, [Check(count="sentence_case")]).text == titled


def test_spelling_spares_names_code_and_quotations():
    british, american = (Check(count="spelling", of=each) for each in ("british", "american"))
    spared = 'At Pearl Harbor, set `color`. "My favorite," said Gray. Labor Day has a program.'
    assert redraft.check(spared, checks=[british]).passed
    us, uk = "We organize colors at the center.", "We organise colours at the centre."
    assert (repair(us, [british]).text, repair(uk, [american]).text) == (uk, us)
    shared = "We advise on size, humorous analyses, a parameter, a tour and the emphasis."
    assert redraft.check(shared, checks=[british, american]).passed
