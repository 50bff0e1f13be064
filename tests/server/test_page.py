"""The page, end to end in Chromium. Every visit also proves that nothing loads from elsewhere."""

import io
import json
import re
import zipfile
from contextlib import ExitStack

import docx
import pytest
from lxml import etree
from playwright.sync_api import expect
from support.browsing import chromium, visiting
from support.fake_server import between, questions, score
from support.serving import HeldModel, serving

import redraft

BRIEF = 'Describe tea in at most 30 words. Do not use the word "lovely".'
FIRST = "🍵 Tea is a lovely drink. It came to Europe in 1610 by ship."
BETTER = "🍵 Tea is a fine drink. It came to Europe in 1610 by ship."


@pytest.fixture(scope="module")
def browser():
    with chromium() as browser:
        yield browser


@pytest.fixture
def stack():
    with ExitStack() as stack:
        yield stack


@pytest.fixture
def serve(stack):
    def start(options, **settings):
        if not isinstance(options, dict):
            options = {"model": options, "critic_model": "none"}
        return stack.enter_context(serving(options, **settings))

    return start


@pytest.fixture
def visit(browser, stack):
    def start(server, run=None, **options):
        place = f"runs/{run['run_id']}" if run else ""
        return stack.enter_context(visiting(browser, server, place, **options))

    return start


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def shown_run(page, server):
    page.wait_for_url(re.compile("#/runs/."))
    return server.ended(page.url.rpartition("/")[2])


def word_file(text):
    document, data = docx.Document(), io.BytesIO()
    document.add_paragraph(text)
    document.sections[0].header.paragraphs[0].text = "Tea Weekly"
    document.save(data)
    return data.getvalue()


def open_file(page, field, name, data):
    picker = page.locator(f"section:has(> #{field}) input[type=file]")
    picker.set_input_files({"name": name, "mimeType": "", "buffer": data})


def exported_word(page):
    """Whether it is the author's file, and the text that it tracks as deleted and as inserted."""
    page.get_by_text("Export").click()
    with page.expect_download() as download:
        press(page, "Word, with tracked changes")
    with zipfile.ZipFile(download.value.path()) as archive:
        is_own = any(b"Tea Weekly" in archive.read(name) for name in archive.namelist())
        body = etree.fromstring(archive.read("word/document.xml"))
    tracked = (body.xpath(f"//w:{tag}//text()", namespaces=body.nsmap) for tag in ("del", "ins"))
    return is_own, *(re.findall(r"\w+", " ".join(texts)) for texts in tracked)


def test_the_checklist_is_corrected_before_anything_is_paid(fake_server, serve, visit):
    models = fake_server(writer=["Tea is a lovely green drink."])
    server = serve(models.options)
    page = visit(server)
    items = page.locator(".checklist .what")
    page.get_by_label("Brief", exact=True).fill(BRIEF)
    expect(items).to_have_text(["At most 30 words", "Does not use “lovely”"])

    press(page, "Drop: Does not use “lovely”")
    expect(page.locator(".checklist .dropped")).to_have_count(1)
    press(page, "Change: At most 30 words")
    page.get_by_label("At least", exact=True).fill("40")
    press(page, "Replace")
    expect(page.get_by_role("alert")).to_contain_text("40 above")
    page.get_by_label("At least", exact=True).fill("5")
    press(page, "Replace")
    expect(items.first).to_have_text("5 to 30 words")
    for line in ('Include the word "green".', "Sound calm."):
        page.get_by_label("Add a requirement").fill(line)
        page.keyboard.press("Enter")
    expect(items).to_have_count(4)

    page.reload()
    expect(items).to_have_text(
        ["5 to 30 words", re.compile("lovely"), "Uses “green”", "Sound calm."]
    )
    assert not models.requests
    press(page, "Write")
    run = shown_run(page, server)
    checked = {r["description"] for r in run["requirements"] if r["by"] == "check"}
    assert run["passed"] and checked == {"5 to 30 words", "Uses “green”"}
    assert "Sound calm." in models.prompts("writer")[0]


def test_documents_are_dropped_or_picked_and_outlive_a_reload(fake_server, serve, visit):
    server = serve(fake_server(writer=["Tea is old."]).options)
    page = visit(server)
    dropped = page.evaluate_handle(
        """bytes => {
            const transfer = new DataTransfer();
            transfer.items.add(new File([new Uint8Array(bytes)], "post.txt"));
            return transfer;
        }""",
        list("Café tea is old.".encode("utf-16")),
    )
    page.locator("h1").dispatch_event("drop", {"dataTransfer": dropped})
    files = {"notes.docx": word_file("Tea came in 1610."), "torn.pdf": b"%PDF-1.4 torn"}
    page.locator("input[multiple]").set_input_files(
        [{"name": name, "mimeType": "", "buffer": data} for name, data in files.items()]
    )
    expect(page.get_by_role("alert")).to_contain_text("torn.pdf is damaged")
    press(page, "Paste text")
    page.keyboard.insert_text("Tea is green.")
    expect(page.get_by_label("Text to improve")).to_have_value("Café tea is old.")

    page.reload()
    expect(page.locator(".sources summary")).to_have_text(["notes.docx", "Pasted text"])
    press(page, "Improve")
    expect(page.locator(".prose")).to_have_text("Café tea is old.")
    press(page, "Reuse the brief")
    expect(page.locator(".sources textarea").first).to_have_value("Tea came in 1610.")
    expect(page.locator(".sources textarea").last).to_have_value("Tea is green.")


def test_a_draft_streams_across_a_reload_and_can_be_stopped_and_resumed(serve, visit):
    model = HeldModel("Tea is |old.")
    page = visit(serve(model))
    page.get_by_label("Brief", exact=True).fill(BRIEF)
    page.keyboard.press("Control+Enter")
    expect(page.locator(".live")).to_have_text("Tea is")
    page.reload()
    expect(page.locator(".live")).to_have_text("Tea is")
    expect(page.locator(".requirements .unverified")).to_have_count(3)
    assert model.calls == 1

    press(page, "Stop")
    expect(page.locator(".badge")).to_have_text("Stopped")
    model.text = "Tea was |old."
    press(page, "Resume")
    expect(page.locator(".live")).to_have_text("Tea was")
    model.go.set()
    expect(page.locator(".badge")).to_have_text("Passed")
    expect(page.locator(".prose")).to_have_text("Tea was old.")


def test_an_edit_streams_into_its_place(serve, visit):
    server = serve(HeldModel("It is a |fine drink."))
    text = "🍵🍵 Tea is old. It is a lovely drink. It came by ship."
    page = visit(server, server.start(BRIEF, text=text))
    expect(page.locator(".live .fresh")).to_have_text("It is a")
    expect(page.locator(".live")).to_have_text("🍵🍵 Tea is old. It is a It came by ship.")


def test_the_timeline_shows_each_draft_with_its_evidence(fake_server, serve, visit):
    replies = iter(["🍵 Tea is a truly lovely drink."])

    def reviser(prompt):
        return next(replies, None) or (between("passage", prompt) or FIRST).replace(
            "lovely", "fine"
        )

    asked = questions(("Describe tea", "Does it describe tea?"))
    proof = {"q1": {"quote": "came to Europe", "answer": "yes", "fix": ""}}
    server = serve(fake_server(writer=[FIRST], reviser=reviser, critic=[asked, proof]).options)
    run = server.run(BRIEF)
    page = visit(server, run)
    expect(page.locator(".fate")).to_have_text(["Kept", "Rejected", "Best"])
    expect(page.locator(".rejected .reason")).to_have_text(run["drafts"][1]["reason"])
    expect(page.get_by_role("img", name="Requirements met: 1, 1, 3")).to_be_visible()
    expect(page.locator(".spent")).to_contain_text(f"Tokens in{run['usage']['input_tokens']:,}")
    expect(page.locator("mark.met")).to_have_text("came to Europe")

    page.get_by_role("button", name="Draft 0").click()
    expect(page.locator("mark.failed")).to_have_text("lovely")
    expect(page.locator(".tally span")).to_have_text(["1 met", "1 failed", "1 unverified"])
    press(page, "Edit")
    expect(page.get_by_label("Your edit")).to_be_focused()
    page.get_by_role("button", name="Failed: Does not use “lovely”").click()
    page.keyboard.insert_text("fine")  # over the fault, which the click selected
    expect(page.get_by_label("Your edit")).to_have_value(BETTER)


def test_single_changes_are_rejected_by_keyboard_and_saved(fake_server, serve, visit):
    before = "Tea is a lovely drink that is sold in every town. It came to Europe by boat."
    after = "Tea is a fine drink that is sold in every town. It came to Europe by ship."
    models = fake_server(writer=[before], reviser=[after], critic=[score(5, "Dull."), score(9)])
    server = serve(models.options)
    page = visit(server, server.run(BRIEF, recipe="reflective"))
    expect(page.get_by_role("img", name="Score: 5, 9")).to_be_visible()
    press(page, "Changes")
    page.get_by_role("checkbox", name="Replace “lovely” with “fine”").focus()
    page.keyboard.press("ArrowRight")
    page.keyboard.press("Space")

    page.reload()
    expect(page.get_by_role("checkbox", checked=False)).to_have_text("boatship")
    press(page, "Save as the new draft")
    expect(page.locator(".timeline .origin")).to_have_text(["first draft", "rewrite", "your edit"])
    assert shown_run(page, server)["text"] == after.replace("ship", "boat")


@pytest.mark.parametrize("review", [False, True])
def test_an_edit_and_feedback_go_on_in_one_timeline(review, fake_server, serve, visit):
    models = fake_server(writer=[BETTER], reviser=["Tea is a dear old friend."])
    server = serve(models.options)
    page = visit(server, server.run(BRIEF, review=review))
    press(page, "Edit")
    page.get_by_label("Your edit").fill("Tea is lovely.")
    expect(page.locator(".requirements .failed")).to_contain_text("lovely")
    page.get_by_label("Feedback").fill("Make it warmer.")

    page.reload()
    expect(page.get_by_label("Your edit")).to_have_value("Tea is lovely.")
    press(page, "Revise")
    expect(page.get_by_role("alert")).to_contain_text("Save or discard your edit first.")
    press(page, "Save as the new draft")
    expect(page.locator("mark.failed")).to_have_text("lovely")
    expect(page.get_by_label("Feedback")).to_have_value("Make it warmer.")
    press(page, "Revise")
    expect(page.locator(".prose")).to_have_text("Tea is a dear old friend.")
    expect(page.locator(".timeline li")).to_contain_text(
        ["first draft", "your edit", "Make it warmer.", "Best"]
    )
    if review:
        press(page, "Accept")
    expect(page.locator(".badge")).to_have_text("Passed")
    assert "Tea is lovely." in models.prompts("reviser")[0]


def test_markup_in_a_draft_stays_text_when_shown_copied_and_exported(serve, visit):
    elsewhere = "http://elsewhere.invalid"
    text = (
        f"**Tea** <script>document.title = 'ran'</script> ![cup]({elsewhere}/cup.png) "
        f"<img src={elsewhere}/pot.png onerror=\"document.title = 'ran'\"> [more]({elsewhere})"
    )
    server = serve(redraft.ScriptedModel([text]))
    run = server.run('<b>Tea</b>. Include "script".', sources=[{"name": "<i>a</i>", "text": text}])
    page = visit(server, run, permissions=["clipboard-read", "clipboard-write"])
    prose = page.locator(".prose")
    expect(prose).to_contain_text("Tea <script>document.title = 'ran'</script> ![cup](")
    expect(prose.locator("strong")).to_have_text("Tea")
    expect(page.locator("main :is(script, img, a, b, i)")).to_have_count(0)
    assert page.title().startswith("<b>Tea</b>")

    press(page, "Copy")
    expect(page.get_by_role("status")).to_have_text("Copied")
    assert page.evaluate("navigator.clipboard.readText()") == text
    page.get_by_text("Export").click()
    with page.expect_download() as download:
        press(page, "Data (.json)")
    assert json.loads(download.value.path().read_text(encoding="utf-8"))["text"] == text


def test_earlier_runs_are_found_and_deleted_behind_a_token(fake_server, serve, visit):
    server = serve(fake_server(writer=["It is old."]).options, token="sesame")
    for brief in ("Describe tea.", "Describe rice."):
        server.run(brief)
    page = visit(server)
    page.get_by_role("textbox", name="Access token").fill("wrong")
    page.keyboard.press("Enter")
    expect(page.get_by_text("That token was refused.")).to_be_visible()
    page.get_by_role("textbox", name="Access token").fill("sesame")
    page.keyboard.press("Enter")

    page.get_by_role("link", name="Earlier runs").click()
    expect(page.locator(".runs a")).to_have_text(["Describe rice.", "Describe tea."])
    page.on("dialog", lambda dialog: dialog.accept())
    page.get_by_role("searchbox").fill("rice")
    expect(page.locator(".runs a")).to_have_text(["Describe rice."])
    press(page, "Delete: Describe rice.")
    expect(page.get_by_text("No run has those words.")).to_be_visible()
    page.get_by_role("searchbox").clear()
    page.get_by_role("link", name="Describe tea.").click()
    page.reload()
    expect(page.locator(".prose")).to_have_text("It is old.")


def test_chinese_and_dark_on_a_phone(fake_server, serve, visit):
    first, link = "我们激动地告诉大家，书店搬家了。", f"详见 example.com/{'x' * 80}"
    models = fake_server(writer=[f"{first}\n\n{link}"], reviser=[first.replace("激动", "高兴")])
    phone = {"viewport": {"width": 340, "height": 700}, "has_touch": True}
    page = visit(serve(models.options), locale="zh-CN", color_scheme="dark", **phone)

    def fits():
        return page.evaluate("document.documentElement.scrollWidth") <= 340

    def brightness():
        colour = page.evaluate("getComputedStyle(document.body).backgroundColor")
        return int(re.findall(r"\d+", colour)[0])

    page.get_by_label("写作要求").fill("写一则通知，不超过50字，不要使用“激动”。")
    expect(page.locator(".checklist .what")).to_have_text(["不超过 50 字", "不使用“激动”"])
    assert fits() and brightness() < 60
    press(page, "开始写作")
    expect(page.locator(".badge")).to_have_text("已通过")
    expect(page.locator(".reason")).to_have_text("检查全部通过，此前有 1 项未通过")
    press(page, "改动")
    expect(page.locator(".change > *")).to_have_text(["激动", "高兴"])
    assert fits()

    press(page, "深色主题")
    press(page, "English")
    page.reload()
    expect(page.locator(".badge")).to_have_text("Passed")
    expect(page.locator("html")).to_have_attribute("lang", "en")
    assert fits() and brightness() > 200


def test_a_lost_answer_starts_one_run_and_a_broken_stream_is_taken_up(serve, visit):
    model = HeldModel("Tea is |old.")
    server = serve(model)
    page = visit(server)
    page.route("**/api/runs", lambda route: (route.fetch(), route.abort()), times=1)
    page.route("**/events", lambda route: route.abort(), times=1)
    page.get_by_label("Brief", exact=True).fill(BRIEF)
    press(page, "Write")
    expect(page.get_by_role("alert")).to_contain_text("The server does not answer.")

    page.reload()
    press(page, "Write")
    expect(page.locator(".live")).to_have_text("Tea is")
    assert len(server.get("/api/runs").json()["runs"]) == model.calls == 1


def test_a_word_file_comes_back_with_every_edit_tracked(fake_server, serve, visit):
    text = "Tea is a lovely drink that is sold in every town. It came to Europe by boat."

    def reviser(prompt):
        if passage := between("passage", prompt):
            return passage.replace("lovely", "fine")
        return "Tea is a fine drink that is sold in each village. It came to Europe by ship."

    server = serve(fake_server(reviser=reviser).options | {"critic_model": "none"})
    page = visit(server)
    page.get_by_label("Brief", exact=True).fill(BRIEF)
    open_file(page, "text", "tea.docx", word_file(text))
    expect(page.locator(".file-notes .hint")).to_contain_text("your own file")
    page.get_by_label("Text to improve").fill(text.replace("town", "village"))

    page.reload()
    press(page, "Improve")
    expect(page.locator(".badge")).to_have_text("Passed")
    assert exported_word(page) == (True, ["lovely", "town"], ["fine", "village"])
    press(page, "Edit")
    editor = page.get_by_label("Your edit")
    editor.fill(editor.input_value().replace("boat", "ship"))
    press(page, "Save as the new draft")
    expect(page.locator(".timeline li").last).to_contain_text("your edit")
    page.get_by_label("Feedback").fill("Vary the words.")
    press(page, "Revise")
    expect(page.locator(".prose")).to_contain_text("each village")
    expect(page.locator(".badge")).to_have_text("Passed")
    removed, added = ["lovely", "every", "town", "boat"], ["fine", "each", "village", "ship"]
    assert exported_word(page) == (True, removed, added)

    press(page, "Reuse the brief")
    expect(page.locator(".file-notes .hint")).to_contain_text("your own file")
    page.get_by_label("Text to improve").fill("Rice is a grain that is grown in water.")
    expect(page.locator(".file-notes .hint")).to_have_count(0)
    press(page, "Improve")
    expect(page.locator(".badge")).to_have_text("Passed")
    assert exported_word(page) == (False, [], [])


def test_warnings_and_errors_follow_the_language_switch(fake_server, serve, visit):
    server = serve(fake_server(writer=[""]).options, max_body_bytes=1_000_000)
    page = visit(server, locale="zh-CN")
    legacy = "本店下周一迁至新址，营业时间不变，欢迎各位读者继续光临。".encode("gbk") * 5
    page.locator("input[multiple]").set_input_files(
        {"name": "通知.txt", "mimeType": "", "buffer": legacy}
    )
    expect(page.locator(".sources .note")).to_contain_text("通知.txt 没有注明编码")
    open_file(page, "text", "big.txt", b"tea " * 5_000_000)
    expect(page.get_by_role("alert")).to_contain_text("big.txt 太大")
    page.get_by_label("写作要求").press_sequentially("Describe tea.")
    page.get_by_text("选项").click()
    page.get_by_label("最多修改次数").press_sequentially("1.5")
    press(page, "开始写作")
    expect(page.get_by_role("alert")).to_contain_text("“最多修改次数”应填整数。")
    page.get_by_label("最多修改次数").clear()

    press(page, "English")
    expect(page.locator(".sources .note")).to_contain_text(re.compile("通知.txt [a-z]"))
    press(page, "Write")
    expect(page.locator(".warnings")).to_contain_text("The Writer gave no draft")
    press(page, "中文")
    expect(page.locator(".warnings")).to_have_text(re.compile("^[^a-z]+$"))


def test_what_was_removed_from_a_reply_is_shown(fake_server, serve, visit):
    reply = "Sure! Here is the text:\n\nTea is old."
    server = serve(fake_server(writer=[reply]).options | {"critic_model": "none"})
    page = visit(server, server.run(), locale="zh-CN")
    expect(page.locator(".prose")).to_have_text("Tea is old.")
    expect(page.locator(".warnings")).to_contain_text(re.compile("[一-龥].*Here is the text"))
