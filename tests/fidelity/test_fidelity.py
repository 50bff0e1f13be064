import pytest

from redraft.fidelity.guard import fidelity_faults
from redraft.requirements import Finding

NOTE = (
    'We told Maria that 1,200 orders failed. She said "we will make this right". '
    "Run `retry --all` or see https://example.com/status."
)


def faults(before, after, *, asked=(), shortening=False, allowed=None):
    found = fidelity_faults(before, after, asked=asked, shortening=shortening, allowed=allowed)
    return [fault.message for fault in found]


@pytest.mark.parametrize(
    ("kind", "old", "new"),
    [
        ("number", "1,200", "1,300"),
        ("name", "Maria", "Marie"),
        ("quotation", "make this right", "make this good"),
        ("code", "--all", "--any"),
        ("link", "/status", "/status-page"),
    ],
)
@pytest.mark.parametrize("shortening", [False, True])
def test_an_altered_fact_is_a_fault(kind, old, new, shortening):
    (message,) = faults(NOTE, NOTE.replace(old, new), shortening=shortening)
    assert message.startswith(f"Changes the {kind}")


def test_a_month_does_not_stand_in_for_a_changed_day():
    assert faults("We open on 3 March.", "We open on 4 March.")
    assert not faults("We open on 2030-03-04.", "We open on 4 March 2030.")


def test_only_shortening_may_drop_facts():
    assert len(faults(NOTE, "Some orders failed.")) == 5
    assert faults(NOTE, "Some orders failed.", shortening=True) == []


def test_a_finding_releases_the_facts_that_it_names():
    asked = [
        Finding(requirement="Accurate", message="1200 is wrong"),
        Finding(requirement="No “right”", message="Uses it", quote="right"),
    ]
    assert faults(NOTE, NOTE.replace("1,200", "9").replace("right", "good"), asked=asked) == []


@pytest.mark.parametrize(
    ("before", "after"),
    [
        (NOTE, NOTE.lower()),
        ("It took 3 days and 1,000 tries.", "It took three days and a thousand tries."),
        ("Twenty-five users paid $1.5 million.", "25 users paid $1,500,000."),
        ("Two hundred and five came on 2030-03-05.", "205 came on March 5th, 2030."),
        ("Come at 15:00 on Monday, Jan 5.", "Come at 3 pm on Mon, January 5."),
        ("共１２０人，历时三天，花费1.5万元。", "共一百二十人，历时3天，花费15000元。"),
        ("1. Plan\n2. Build", "## 1.1 Plan\n\nStep 2: build [3 more here]"),
        ("# Our Great New Plan\n\nHowever, it works. Note: This helps.", "# A plan\n\nIt works."),
        ("Subject: Big Changes Coming Soon\n\nDear Team,\n\nIt is NOT late.", "It is on time."),
        ("Thanks, [Your Name]", "Thanks"),
        ('"It is a fine day today."', '"The weather is good."'),
        ('{"text": "It is a fine day"}', '{"text": "Good weather"}'),
        ("See https://www.example.com/.", "See [our site](http://example.com)."),
        ("We sell to firms on 555-1234.", "We sell B2B, 24/7, on 555 1234."),
        ("She said no.", "The answer was no."),
        ("One of us left.", "Someone left, for two reasons."),
        ("我们十分重视，千万不要忘记。", "我们很重视，请一定记住。"),
    ],
)
def test_no_false_alarms(before, after):
    assert faults(before, after, allowed="") == []


def test_a_speaker_a_signature_and_a_code_are_names():
    assert len(faults("Maria approved plan R7.\n\nBest,\nAlex", "The plan is approved.")) == 3


def test_chinese_names_and_numbers_are_kept():
    assert len(faults("请王经理在三天内审阅《年度报告》。", "请尽快审阅。")) == 3


def test_a_factual_task_invents_no_figure_or_link():
    before = "The site was down."
    after = "The site was down for 47 minutes, for 12,000 users. See https://example.com/x."
    assert len(faults(before, after, allowed="")) == 3
    assert len(faults("", after, allowed="47 min; example.com/x")) == 1
    assert faults(before, after, allowed=None) == []


def test_padding_is_a_fault_but_a_kept_chorus_is_not():
    verse = "The rain falls on the quiet town tonight. "
    assert "Repeats itself" in faults(verse, verse * 3)[0]
    assert faults(verse * 3, verse * 3 + "Then it stops.") == []
    assert faults("", verse * 3) == []
    restate = Finding(requirement="Opening", message="Absent", fix=f"Start with “{verse}”")
    assert faults(verse, verse * 2, asked=[restate]) == []
