import pytest

from redraft.writing.unwrapping import not_a_draft, unwrapped, without_reasoning

EMAIL = "Hi Sam,\n\nIt shipped.\n\nLet me know if you have questions.\n\nBest,\nAlex"
BRIEF = "Write an email to Sam."


@pytest.mark.parametrize(
    "wrapping",
    [
        "Sure! Here is the revised version:\n\n{}",
        "Here's a shorter draft: {}",
        "Certainly! I can help. Here's the email.\n\n---\n\n{}\n\n---\n\nHope this helps!",
        "**Revised email:**\n\n```text\n{}\n```",
        "<think>Be brief.</think>\n<draft>\n{}\n</draft>\nThat is all.",
        "---\n{}\n---",
        "{}\n\n**Changes made:**\n- Cut a line\n- Warmer\n\nLet me know if you need anything else!",
        "{}\n\nKey changes:\n1. Softened the tone",
        "{}\n\n(Word count: 14)",
        "14 words.\n\n{}",
        "{}\n\n---\n\n**Explanation:**\nI removed a word.",
        "{}\n\nChanges made:\n- Cut a line\n\nThat should do.",
        "{}\n\nThis version is more concise.",
        'Here is the new version:\n\n"{}"',
        "{}\n\nThis text meets the brief requirements, using 14 words.",
        "{}\n\nNote: I have shortened the email.",
        "好的，以下是修改后的版本：\n\n{}\n\n修改说明：\n1. 精简措辞\n\n如需修改，请告诉我。",
        "{}\n\n（全文共120字）",
    ],
)
def test_wrappers_come_off(wrapping):
    assert unwrapped(wrapping.format(EMAIL), brief=BRIEF) == EMAIL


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
    assert unwrapped(text, brief=brief) == text


@pytest.mark.parametrize(
    "reply",
    [
        "Rain fell. (Word count: 2)",
        "Rain fell.\n\nI hope this helps! Let me know if you have other questions.",
        "Sure!\n\nHere is the post:\n\nRain fell.\n\nI hope you like it!",
    ],
)
def test_a_sign_off_after_a_text_with_no_signature(reply):
    assert unwrapped(reply, brief="Write about rain.") == "Rain fell."


def test_what_the_previous_text_had_stays():
    previous = "Here is the updated draft:\n\nOld.\n\nLet me know if you need any changes."
    revised = previous.replace("Old", "New")
    assert unwrapped(f"{revised}\n\n(14 words)", brief="Tidy it.", previous=previous) == revised


@pytest.mark.parametrize(
    ("reply", "left"),
    [
        ('<think>maybe {"score": 2}</think>{"score": 9}', '{"score": 9}'),
        ("Reasoning.\n</think>\n\nText", "Text"),
        ("<think>Cut off", ""),
        ("<think>a\n```\nb</think>Text", "Text"),
        ("The <think> tag opens it.", "The <think> tag opens it."),
    ],
)
def test_reasoning(reply, left):
    assert without_reasoning(reply) == left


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
        ("Sure! Here is the revised version:", "announced"),
    ],
)
def test_what_is_no_draft(text, reason):
    assert reason in not_a_draft(text, brief=BRIEF, previous=EMAIL)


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
    assert not_a_draft(text, brief="Reply: approved or not?") is None
