"""The guard rejects damage to a user's document, and lets honest revisions through."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from redraft.fidelity.guard import fidelity_faults
from redraft.messages import Message, add_messages, worded
from redraft.requirements import Finding


def faults(before, after, *, asked=(), shortening=False, own_text=True, brief=""):
    found = fidelity_faults(
        before,
        after,
        asked=asked,
        shortening=shortening,
        allowed=None,
        own_text=own_text,
        brief=brief,
    )
    return [fault.message for fault in found]


def check(kind, quote="", message="It fails"):
    return Finding(requirement="", message=message, quote=quote, requirement_id=f"{kind}:0")


@pytest.mark.parametrize("own_text", [False, True])
@pytest.mark.parametrize("shortening", [False, True])
@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("Order {order_id} has shipped.", "Order {order} has shipped."),
        ("Order {id} has shipped. Quote {id}.", "Order {id} has shipped. Quote {ids}."),
        ("Hello {name}.", "Hello {{name}}."),
        ("You have %d items.", "You have %s items."),
        ("Take 5 mg daily.", "Take 5 g daily."),
        ("Take 5mg daily.", "Take five grams daily."),
        ("Take **5** mg daily.", "Take **5** daily."),
        ("Take 5 mg now and 5 mg later.", "Take 5 mg now and 5 g later."),
        ("Take 2 mg/kg.", "Take 2 mg/lb."),
        ("Growth was -5%.", "Growth was 5%."),
        ("Growth was 5%.", "Growth was −5%."),
        ("2029 -5%", "2029 5%"),
        ("It rose 5%.", "It rose 5 percentage points."),
        ("It costs $3.", "It costs €3."),
        ("It costs $3 million.", "It costs 3 million euros."),
        ("It costs $3 a month.", "It costs $3 per year."),
        ("The balance is -$40.", "The balance is $40."),
        ("Keep it at 20°C.", "Keep it at 20 °F."),
        ("Reply within 3 days.", "Reply within three weeks."),
        ("Come at 3 pm.", "Come at 3 a.m."),
        ("每天服用5毫克。", "每天服用5克。"),
        ("每天服用五毫克。", "每天服用五克。"),
        ("增长率为-5%。", "增长率为5%。"),
        ("气温是零下5度。", "气温是5度。"),
        ("售价3美元。", "售价3欧元。"),
        ("It costs $3 in our shop.", "本店售价3元。"),
        ("预算一千五百元。", "预算1005元。"),
        ("Edit /etc/app/main.conf first.", "Edit /etc/app/main.config first."),
        ("Pass --user to it.", "Pass --users to it."),
        ("So $x^2 + y$ holds.", "So $x^3 + y$ holds."),
        ("import x from '@acme/x'\n\nHello.", "import x from '@apex/x'\n\nHello."),
    ],
)
def test_an_alteration_is_rejected(before, after, shortening, own_text):
    assert faults(before, after, shortening=shortening, own_text=own_text)[0].startswith("Changes")


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("Hello %s, welcome.", "Hello, welcome."),
        ("Copied %s to %s.", "Copied %s."),
        ("Hi {{ user }}, welcome.", "Hi, welcome."),
        ("You have {n, plural, one {# item} other {# items}}.", "You have items."),
        ("Hi {name}.", "Hi {name}, from {shop}."),
        ("{% hint %}\nTake care.\n{% endhint %}", "Take care."),
        ("<Note>\n\nTake care.\n\n</Note>", "<Note>\n\nTake care."),
        ("It is so.[^1]\n\n[^1]: We checked.", "It is so.\n\n[^1]: We checked."),
        ("It is so.[^1]\n\n[^1]: We checked.", "It is so. We checked."),
    ],
)
def test_lost_or_added_markup_is_rejected(before, after):
    assert faults(before, after)


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("It rose 5%.", "It rose five percent."),
        ("It costs $3.", "It costs 3 dollars."),
        ("It costs USD 3m.", "It costs 3 million dollars."),
        ("It went from 5% to 9%.", "It went from 5 to 9 per cent."),
        ("Growth was -5%.", "Sales fell 5%."),
        ("It is -5°C.", "It is minus 5 degrees."),
        ("It takes 5-10 days.", "It takes 5 to 10 days."),
        ("- 5 mg daily\n- 7 mg weekly", "Take 5 milligrams daily and 7 mg weekly."),
        ("She is 5 years old.", "She is aged 5."),
        ("It is a 30-minute walk.", "The walk takes 30 min."),
        ("预算一千五元。", "预算1500元。"),
        ("预算是1500。", "预算是一千五。"),
        ("增长了5%，重5千克。", "增长了百分之五，重五公斤。"),
        ("It costs $3 and weighs 5 kg.", "售价3美元，重5公斤。"),
        ("Hi {{user}}, thanks {{user}}.", "Thanks, {{ user }}."),
        ("Open /etc/app.conf and save /etc/app.conf.", "Open `/etc/app.conf` and save it."),
        ('<Note title="Take care">It is hot.</Note>', '<Note title="小心">这里很烫手。</Note>'),
        ("You have {n, plural, other {# items}}.", "你的购物车里有{n, plural, other {# 件}}。"),
    ],
)
def test_another_way_to_say_it_passes(before, after):
    assert faults(before, after) == []


def test_a_translation_has_its_own_words_and_separators():
    before = "Maria pays 1,250.5 euros, or 5%, within three days."
    after = "Maria zahlt 1.250,5 Euro oder 5 Prozent binnen drei Tagen."
    assert faults(before, after, brief="Translate into German.") == []
    assert faults(before, after.replace("250", "350"), brief="Translate into German.")


def test_shortening_drops_a_sentence_but_no_placeholder_of_a_template():
    text = "It shipped. It weighs 5 kg.[^1] Quote {order_id}.\n\n[^1]: Boxed."
    assert faults(text, "It shipped. Quote {order_id}.", shortening=True) == []
    assert faults(text, "It shipped.", shortening=True) == ["Loses the placeholder “{order_id}”"]
    assert faults(text, "It shipped.", shortening=True, own_text=False) == []


PARAGRAPHS = [
    "The library opens early on weekdays. Visitors may borrow books at the front desk.",
    "Children have a reading room upstairs. Volunteers tell stories there after school.",
    "Our garden behind the building stays quiet. Many people bring lunch and sit outside.",
    "Parking is limited near the entrance. Cycling or taking a bus is usually quicker.",
    "Members can reserve meeting spaces online. Cancelling late means losing your deposit.",
    "Donations of clean paperbacks are welcome. Please leave them in the marked crate.",
]
IN_CHINESE = [
    "图书馆在工作日很早开门。来访的读者可以在前台办理借书。",
    "楼上设有儿童专用的阅览室。放学后志愿者会在那里讲故事。",
    "大楼后面的花园十分安静。很多人会带着午餐坐在外面吃。",
    "入口附近的停车位非常有限。骑车或者乘公交车通常更快。",
    "会员可以在网上预订会议室。太晚取消的话押金将不予退还。",
    "我们欢迎捐赠干净的平装书。请把它们放进有标记的箱子里。",
]
TEXT = "\n\n".join(PARAGRAPHS)


@pytest.mark.parametrize(
    ("paragraphs", "joint", "rest"),
    [(PARAGRAPHS, " ", "... (rest unchanged)"), (IN_CHINESE, "", "……（其余不变）")],
)
def test_lost_paragraphs_are_noticed_and_joined_ones_are_not(paragraphs, joint, rest):
    cut = "\n\n".join([*paragraphs[:4], rest])
    assert faults(TEXT, cut)[0].startswith("Leaves out")
    assert faults(TEXT, cut, brief="Fix the grammar. Do not cut anything.")
    assert faults(TEXT, cut, shortening=True) == []
    assert faults(TEXT, cut, brief="Make it more concise.") == []
    assert faults(TEXT, "\n\n".join(paragraphs)) == []
    assert faults(TEXT, joint.join(paragraphs)) == []


TABLE = "| Day | Room |\n|---|---|\n| early | attic |\n| late | cellar |"
PAGE = (
    f"# Visiting\n\nSee [the hours](#opening-hours).\n\n## Opening hours\n\n{PARAGRAPHS[0]}\n\n"
    f"## For children\n\n{PARAGRAPHS[1]}\n\n{TABLE}"
)


def test_a_heading_may_be_reworded_but_not_dropped_unasked():
    flat = PAGE.replace("## For children\n\n", "")
    assert faults(PAGE, PAGE.replace("For children", "Bringing the kids")) == []
    for brief in (
        "Make it warmer.",
        "Keep the headings, but make it warmer.",
        "保留标题，润色一下",
    ):
        assert faults(PAGE, flat, brief=brief) == ["Loses the heading “For children”"]
    assert faults(PAGE, flat, shortening=True)
    assert faults(PAGE, flat.replace(PARAGRAPHS[1], ""), shortening=True) == []
    assert faults(PAGE, flat, brief="Use fewer headings.") == []
    assert faults(PAGE, flat, asked=[check("headings")]) == []
    assert faults(PAGE, flat, own_text=False) == []


def test_a_heading_that_a_link_points_to_keeps_its_anchor():
    for heading in ("", "## When to come"):
        (fault,) = faults(PAGE, PAGE.replace("## Opening hours", heading), brief="Restructure it.")
        assert "#opening-hours" in fault
    assert faults(PAGE, PAGE.replace("Opening hours", "Opening Hours")) == []
    assert faults(PAGE, PAGE.replace("Opening hours", "When to come {#opening-hours}")) == []


def test_a_table_keeps_its_cells():
    as_prose = PAGE.replace(TABLE, "Come early for the attic, or late for the cellar.")
    assert faults(PAGE, as_prose)[0].startswith("Loses the table")
    assert faults(PAGE, PAGE.replace("\n| late | cellar |", ""))[0].startswith("Loses the table")
    assert faults(PAGE, PAGE.replace("attic", "loft")) == []
    assert faults(PAGE, as_prose, brief="Turn the table into a sentence.") == []


def test_a_users_words_are_never_a_models_remark():
    text = "Our app is out.\n\nLet me know if you want a shorter version for Acme."
    assert faults(text, "Our app is out.")
    assert faults(text, "Our app is out.", asked=[check("leftovers", text[17:])])
    assert faults(text, "Our app is out.", own_text=False) == []


def test_what_was_asked_for_is_no_fault():
    text = "Ask Acme about {order_id} and the 5 mg dose."
    assert faults(text, text.lower(), asked=[check("uppercase")]) == []
    assert faults(text, text.replace("Acme", "Apex"), asked=[check("phrase", "Acme")]) == []
    assert faults(text, text.replace("Acme", "Apex"), brief="Rename Acme to Apex.") == []
    feedback = Finding(requirement="Feedback", message="The dose is 5 g, and use {order}.")
    assert faults(text, text.replace("mg", "g").replace("_id", ""), asked=[feedback]) == []


def test_only_a_findings_own_words_release_a_fact():
    add_messages("en", "example", {"cut": "Remove about {n} words, as in rule 5"})
    text = "Ask about {order_id} and the 5 mg dose in room 19."
    for finding in (
        check("phrase", message=Message("example.cut", n=19)),
        check("words", quote=text, message="Remove 19 words"),
    ):
        assert len(faults(text, "Ask about {order_id}.", asked=[finding])) == 2
    too_stiff = Finding(requirement="Friendly?", message="No", quote=text)
    assert len(faults(text, text.replace("mg", "g").replace("_id", ""), asked=[too_stiff])) == 2


def test_the_guards_own_finding_releases_nothing_and_is_worded_in_chinese():
    found = fidelity_faults("Room 19.", "Room 91.", asked=(), shortening=False, allowed=None)
    assert worded(found[0].message, "zh") == "把数字“19”改成了“91”"
    assert faults("Room 19.", "Room 91.", asked=found)


PIECES = "{a}|%s|5 mg|-5%|$3|一千五|千米|万亿|[^1]|\n\n|\n# A|[x](#a)|<b>|two hundred|5m|²|İ|/a/b|."


@settings(derandomize=True, max_examples=150, deadline=None, database=None)
@given(*[st.lists(st.sampled_from([*PIECES.split("|"), " ", TABLE]) | st.text(max_size=3))] * 2)
def test_a_text_is_faithful_to_itself_and_a_faults_span_holds_its_quote(first, second):
    before, after = "".join(first), "".join(second)
    assert faults(before, before) == []
    found = fidelity_faults(before, after, asked=(), shortening=False, allowed="", own_text=True)
    assert all(fault.span.of(after) == fault.quote for fault in found if fault.span)
