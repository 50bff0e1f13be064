"""What is taken from a reply as its text, and what is said about the rest."""

import pytest

import redraft
from redraft import events

EMAIL = "Hi Sam,\n\nIt shipped.\n\nLet me know if you have questions.\n\nBest,\nAlex"
BRIEF = "Write an email to Sam."
AS_IT_COMES = {"recipe": "reflective", "critic_model": "none", "max_revisions": 0}


def written(reply, brief=BRIEF):
    return redraft.write(brief, model=redraft.ScriptedModel([reply]), **AS_IT_COMES)


def revised(previous, reply):
    model = redraft.ScriptedModel([{"score": 5}, reply, {"score": 9}])
    return redraft.improve(previous, brief="Tidy it.", recipe="reflective", model=model).text


@pytest.mark.parametrize(
    "wrapping",
    [
        "Sure! Here is the revised version:\n\n{}",
        "Here's a shorter draft: {}",
        "Certainly! I can help. Here's the email.\n\n---\n\n{}\n\n---\n\nHope this helps!",
        "**Revised email:**\n\n```text\n{}\n```",
        "<think>Be brief.</think>\n<draft>\n{}\n</draft>\nThat is all.",
        "---\n{}\n---",
        "Here is the revised email:\n\n{}\n\n**Changes made:**\n- Cut a line\n- Warmer",
        "Happy to.\n<text>\n{}\n</text>\n\nKey changes:\n1. Softened the tone",
        "<text>{}</text>",
        "Sure!\n\n14 words.\n\n{}",
        "{}\n\nWould you like a more formal version?",
        "{}\n\n(Word count: 14)",
        "14 words.\n\n{}",
        'Here is the new version:\n\n"{}"',
        "{}\n\nThis text meets the brief requirements, using 14 words.",
        "{}\n\nNote: I have shortened the email.",
        "好的，以下是修改后的版本：\n\n{}\n\n修改说明：\n1. 精简措辞",
        "{}\n\n（全文共120字）",
    ],
)
def test_wrappers_come_off(wrapping):
    assert written(wrapping.format(EMAIL)).text == EMAIL


def test_what_is_removed_is_noted_and_kept():
    result = written(f"<think>Be brief.</think>Gladly.\n<text>\n{EMAIL}\n</text>\nIt is warmer.")
    stored = redraft.show(result.run_id)
    assert stored.drafts[0].removed == ("<think>Be brief.</think>", "Gladly.", "It is warmer.")
    assert [warning.split(": ")[-1] for warning in stored.warnings] == [
        "“Gladly.”",
        "“It is warmer.”",
    ]
    assert written(f"<text>\n{EMAIL}\n</text>").warnings == ()


def test_between_tags_nothing_is_a_remark():
    text = "Sure! Here is the revised version:\n\nTea is old.\n\n(3 words)"
    assert written(f"<text>\n{text}\n</text>").text == text


def test_an_edit_that_only_cuts_is_no_remark():
    kept = "Our new kettle boils in a minute and holds two litres."
    model = redraft.ScriptedModel(["<text>It is good.</text>"])
    text = f"{kept} It is really good!"
    result = redraft.improve(text, ban=["really"], model=model, critic_model="none")
    assert (result.text, result.passed) == (f"{kept} It is good.", True)


def test_the_tag_that_is_asked_for_is_one_that_the_text_does_not_use():
    svg = "An SVG label is <text>Tea</text>."
    model = redraft.ScriptedModel([f"<text-2>\n{svg}\n</text-2>"])
    assert redraft.write("Explain SVG's <text>.", model=model, **AS_IT_COMES).text == svg
    assert "between <text-2> and </text-2>" in model.requests[0].messages[-1].content


@pytest.mark.parametrize("rest", ["very old.\n</text>", "<text>very old.</text> Done."])
def test_a_tagged_reply_that_was_cut_off_is_continued(rest):
    model = redraft.ScriptedModel([redraft.CutOff("<text>\nTea is "), rest])
    assert redraft.write("Tea.", model=model, **AS_IT_COMES).text == "Tea is very old."


@pytest.mark.parametrize("reply", ["<text>\nTea <b>is</b>\nold.\n</text>", "Tea <b>is</b>\nold."])
def test_the_tags_are_not_streamed(reply):
    stream = redraft.stream("Tea.", model=redraft.ScriptedModel([reply]), **AS_IT_COMES)
    assert "".join(e.text for e in stream if isinstance(e, events.Token)) == "Tea <b>is</b>\nold."


@pytest.mark.parametrize(
    ("brief", "text"),
    [
        (BRIEF, EMAIL),
        (BRIEF, "Hi Sam,\n\nThe contract is attached.\n\nLet me know if you need any changes."),
        ("Write release notes.", "Here is what changed in 2.0:\n\n- Faster"),
        ("Revise it and list the changes.", "Text.\n\nChanges made:\n- Shorter sentences"),
        ("Announce the policy.", "Leave is changing.\n\nKey changes:\n- Five more days"),
        ("Reply to the customer.", "Sure! We can ship on Monday.\n\nFeel free to call us."),
        ("Write a post.", "Here is the story of our town. It began with a mill.\n\nIt grew."),
        ("Write a post.", "Here are five ways to sleep better:\n\n- Read"),
        ("Answer in a code block.", "```\nHello\n```"),
        ("Set a riddle.", "What runs?\n\nExplanation:\nThe word is a river."),
        ("Announce 2.0.", "It is out.\n\nThis version adds a dark mode."),
        ("Give notice.", "I resign.\n\nThis letter meets the requirements of my contract."),
        ("Write a privacy notice.", "We updated it.\n\nKey changes:\n- Clearer wording"),
        ("Write the report.", "# Audit\n\nIt went well.\n\n## Changes made\n\n- New locks"),
        ("Write the report.", "It went well.\n\nChanges made:\n- New locks"),
        ("写一份通知。", "制度已更新。\n\n修订要点：\n1. 简化表达"),
        ("Announce 2.0.", "It is out.\n\nThis version adds grammar checking and costs $5."),
        (BRIEF, f"{EMAIL}\n\nIf you need help, call 555-0100."),
        (BRIEF, f"{EMAIL}\n\nLet me know if you need any changes."),
        (
            "Write about rain.",
            "Rain fell.\n\nI hope this helps! Let me know if you have questions.",
        ),
        ("Explain it.", "A model opens its reasoning, ends that with </think> and then answers."),
        ("Explain it.", "It writes <think>a plan</think> first."),
        ("解释一下。", "模型以</think>结束思考，然后作答。"),
        ("Tell the customer: no refund.", "I'm sorry, but I can't fulfill your refund request."),
        ("Write to my editor.", "I've revised the draft and attached it.\n\nPlease confirm."),
        (
            "Write to a client.",
            "It is done.\n\nLet me know if you want another version of the logo.",
        ),
        ("Write a sorter.", "```python\nsorted(x)\n```"),
        ("Explain.", "```\na\n```\nthen\n```\nb\n```"),
        ("Wrap it in <text> tags.", "<text>Hello</text>"),
        ("Write a page.", "---\ntitle: Rain\n---\nIt fell."),
        ("Include the word count.", "Rain fell.\n\nWord count: 2"),
        ("Write a poem about a photo.", "1000 Words\n\nIt says them all."),
        ("Explain the tags.", "Models write `<think>` and then `</think>` first."),
        ("写一份通知。", "以下是本周的安排：\n\n1. 开会\n\n如有疑问，请联系行政部。"),
    ],
)
def test_the_text_s_own_lines_stay(brief, text):
    assert written(text, brief).text == text


@pytest.mark.parametrize(
    "reply",
    [
        "Rain fell. (Word count: 2)",
        "Rain fell.\n\nThis text meets the requirements of the brief.",
        "Sure!\n\nHere is the post:\n\nRain fell.\n\nI hope you like it!",
    ],
)
def test_a_sign_off_after_a_text_with_no_signature(reply):
    assert written(reply, "Write about rain.").text == "Rain fell."


@pytest.mark.parametrize(
    "previous",
    [
        "Here is the updated draft:\n\nOld.\n\nLet me know if you want a different tone.",
        "Old logs look like this.\n</think>\nThen comes the answer, if you want one.",
    ],
)
def test_a_users_own_words_are_never_taken_for_the_models(previous):
    new = previous.replace("Old", "New").replace("want", "would like")
    assert revised(previous, new) == new


@pytest.mark.parametrize(
    "reply",
    ["<think>maybe</think>Text", "Reasoning.\n</think>\n\nText", "<think>a\n```\nb</think>Text"],
)
def test_reasoning_comes_off(reply):
    assert written(reply).text == "Text"


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        (" ", "empty"),
        ("I’m sorry, but I can't help with that.", "refused"),
        ("I cannot fulfill this request. Is there anything else?", "refused"),
        ("抱歉，我无法满足这个请求。", "refused"),
        ("Looks good, no changes needed.", "remark"),
        ("The draft already meets all the requirements.", "remark"),
        ("文章已经很好了，无需修改。", "remark"),
        ("Sure! Here is the revised version:", "announces"),
    ],
)
def test_what_is_no_draft(text, reason):
    with pytest.raises(redraft.ModelError, match=reason):
        redraft.write(BRIEF, model=redraft.ScriptedModel([text] * 3), **AS_IT_COMES)


@pytest.mark.parametrize(
    "text",
    [
        "I'm sorry, but I can't make it on Friday.",
        "I'm sorry, but I can't help with the move on Saturday.",
        "抱歉，我无法参加周五的会议。",
        "Looks good on you: our new spring coat.",
        "Yes.",
        "Approved",
    ],
)
def test_an_apology_or_a_short_answer_is_a_draft(text):
    assert written(text, "Reply: approved or not?").text == text
