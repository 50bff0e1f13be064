"""The page, end to end in Chromium. Every visit also proves that nothing loads from elsewhere.

Text is typed key by key: `fill()` presses none, and so cannot tell that a key is swallowed.
"""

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
from support.chat_server import Fail, KeepAlive, Say
from support.fake_server import answers, between, questions, score
from support.serving import HeldModel, serving

import redraft

BRIEF = 'Describe tea in at most 30 words. Do not use the word "lovely".'
FIRST = "🍵 Tea is a lovely drink. It came to Europe in 1610 by ship."
CLIPBOARD = ["clipboard-read", "clipboard-write"]
CHECKED = "Passed on checks alone"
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


def retype(field, text):
    expect(field).to_be_visible()  # a key press does not wait, and feedback is hidden during a run
    field.press("Control+a")
    field.press("Backspace")
    field.page.keyboard.type(text)


def tab_to(page, target):
    """Reach something as a person without a mouse does."""
    expect(target).to_be_visible()
    for _ in range(60):
        if target.evaluate("element => element === document.activeElement"):
            return
        page.keyboard.press("Tab")
    pytest.fail(f"Tab never reaches {target}")


def drop(page, selector, name, text, times=1):
    transfer = page.evaluate_handle(
        """([name, text, times]) => {
            const transfer = new DataTransfer();
            transfer.items.add(new File([text.repeat(times)], name));
            return transfer;
        }""",
        [name, text, times],
    )
    page.locator(selector).dispatch_event("drop", {"dataTransfer": transfer})


def another_tab(page):
    tab = page.context.new_page()
    tab.goto(page.url)
    return tab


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
    retype(page.get_by_label("Brief", exact=True), BRIEF)
    expect(items).to_have_text(["At most 30 words", "Does not use “lovely”"])

    press(page, "Drop: Does not use “lovely”")
    expect(page.locator(".checklist .dropped")).to_have_count(1)
    press(page, "Change: At most 30 words")
    retype(page.get_by_label("At least", exact=True), "40")
    press(page, "Replace")
    expect(page.get_by_role("alert")).to_contain_text("40 above")
    retype(page.get_by_label("At least", exact=True), "5")
    press(page, "Replace")
    expect(items.first).to_have_text("5 to 30 words")
    for line in ('Include the word "green".', "Sound calm."):
        retype(page.get_by_label("Add a requirement"), line)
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
    retype(page.get_by_label("Brief", exact=True), BRIEF)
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
    expect(page.locator(".badge")).to_have_text(CHECKED)
    expect(page.locator(".prose")).to_have_text("Tea was old.")


def test_an_edit_streams_into_its_place(serve, visit):
    server = serve(HeldModel("It is a |fine drink."))
    text = "🍵🍵 Tea is old. It is a lovely drink. It came by ship."
    page = visit(server, server.start(BRIEF, text=text), permissions=CLIPBOARD)
    expect(page.locator(".live .fresh")).to_have_text("It is a")
    expect(page.locator(".live")).to_have_text("🍵🍵 Tea is old. It is a It came by ship.")
    press(page, "Copy")
    expect(page.get_by_role("status")).to_have_text("Copied")
    assert page.evaluate("navigator.clipboard.readText()") == page.locator(".live").text_content()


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
    retype(page.get_by_label("Your edit"), "Tea is lovely.")
    expect(page.locator(".requirements .failed")).to_contain_text("lovely")
    retype(page.get_by_label("Feedback"), "Make it warmer.")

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
    expect(page.locator(".badge")).to_have_text(CHECKED)
    assert "Tea is lovely." in models.prompts("reviser")[0]


def test_markup_in_a_draft_stays_text_when_shown_copied_and_exported(serve, visit):
    elsewhere = "http://elsewhere.invalid"
    text = (
        f"**Tea** <script>document.title = 'ran'</script> ![cup]({elsewhere}/cup.png) "
        f"<img src={elsewhere}/pot.png onerror=\"document.title = 'ran'\"> [more]({elsewhere})"
    )
    server = serve(redraft.ScriptedModel([text]))
    run = server.run('<b>Tea</b>. Include "script".', sources=[{"name": "<i>a</i>", "text": text}])
    page = visit(server, run, permissions=CLIPBOARD)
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
    retype(page.get_by_role("textbox", name="Access token"), "wrong")
    page.keyboard.press("Enter")
    expect(page.get_by_text("That token was refused.")).to_be_visible()
    retype(page.get_by_role("textbox", name="Access token"), "sesame")
    page.keyboard.press("Enter")

    page.get_by_role("link", name="Earlier runs").click()
    expect(page.locator(".runs a")).to_have_text(["Describe rice.", "Describe tea."])
    page.on("dialog", lambda dialog: dialog.accept())
    retype(page.get_by_role("searchbox"), "rice")
    expect(page.locator(".runs a")).to_have_text(["Describe rice."])
    press(page, "Delete: Describe rice.")
    expect(page.get_by_text("No run has those words.")).to_be_visible()
    retype(page.get_by_role("searchbox"), "")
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

    retype(page.get_by_label("写作要求"), "写一则通知，不超过50字，不要使用“激动”。")
    expect(page.locator(".checklist .what")).to_have_text(["不超过 50 字", "不使用“激动”"])
    assert fits() and brightness() < 60
    press(page, "开始写作")
    expect(page.locator(".badge")).to_have_text(re.compile("通过.*检查|检查.*通过"))
    expect(page.locator(".reason")).to_have_text("检查全部通过，此前有 1 项未通过")
    press(page, "改动")
    expect(page.locator(".change > *")).to_have_text(["激动", "高兴"])
    assert fits()

    press(page, "深色主题")
    press(page, "English")
    page.reload()
    expect(page.locator(".badge")).to_have_text(CHECKED)
    expect(page.locator("html")).to_have_attribute("lang", "en")
    assert fits() and brightness() > 200


def test_a_lost_answer_starts_one_run_and_a_broken_stream_is_taken_up(serve, visit):
    model = HeldModel("Tea is |old.")
    server = serve(model)
    page = visit(server)
    page.route("**/api/runs", lambda route: (route.fetch(), route.abort()), times=1)
    page.route("**/events", lambda route: route.abort(), times=1)
    retype(page.get_by_label("Brief", exact=True), BRIEF)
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
    retype(page.get_by_label("Brief", exact=True), BRIEF)
    open_file(page, "text", "tea.docx", word_file(text))
    expect(page.locator(".file-notes .hint")).to_contain_text("your own file")
    retype(page.get_by_label("Text to improve"), text.replace("town", "village"))

    page.reload()
    press(page, "Improve")
    expect(page.locator(".badge")).to_have_text(CHECKED)
    assert exported_word(page) == (True, ["lovely", "town"], ["fine", "village"])
    press(page, "Edit")
    for key in ("Control+End", *["Backspace"] * len("boat.")):
        page.get_by_label("Your edit").press(key)
    page.keyboard.type("ship.")
    press(page, "Save as the new draft")
    expect(page.locator(".timeline li").last).to_contain_text("your edit")
    retype(page.get_by_label("Feedback"), "Vary the words.")
    press(page, "Revise")
    expect(page.locator(".prose")).to_contain_text("each village")
    expect(page.locator(".badge")).to_have_text(CHECKED)
    removed, added = ["lovely", "every", "town", "boat"], ["fine", "each", "village", "ship"]
    assert exported_word(page) == (True, removed, added)

    press(page, "Reuse the brief")
    expect(page.locator(".file-notes .hint")).to_contain_text("your own file")
    retype(page.get_by_label("Text to improve"), "Rice is a grain that is grown in water.")
    expect(page.locator(".file-notes .hint")).to_have_count(0)
    press(page, "Improve")
    expect(page.locator(".badge")).to_have_text(CHECKED)
    assert exported_word(page) == (False, [], [])


def test_warnings_and_errors_follow_the_language_switch(fake_server, serve, visit):
    server = serve(fake_server(writer=[""]).options, max_body_bytes=1_000_000)
    page = visit(server, locale="zh-CN")
    legacy = "本店下周一迁至新址，营业时间不变，欢迎各位读者继续光临。".encode("gbk") * 5
    page.locator("input[multiple]").set_input_files(
        {"name": "通知.txt", "mimeType": "", "buffer": legacy}
    )
    expect(page.locator(".sources .note")).to_contain_text("通知.txt 没有注明编码")
    open_file(page, "text", "big.txt", b"tea " * 260_000)
    expect(page.get_by_role("alert")).to_contain_text("big.txt 太大")
    page.get_by_label("写作要求").press_sequentially("Describe tea.")
    page.get_by_text("选项").click()
    page.get_by_label("最多修改次数").press_sequentially("1.5")
    press(page, "开始写作")
    expect(page.get_by_role("alert")).to_contain_text("“最多修改次数”应填整数。")
    retype(page.get_by_label("最多修改次数"), "")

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


def test_the_whole_job_is_done_by_keyboard_alone(fake_server, serve, visit):
    warmer = "Tea is a dear drink. It came to Europe in 1610 by boat."
    server = serve(fake_server(writer=[BETTER[2:]], reviser=[warmer]).options)
    page = visit(server)
    keys = page.keyboard

    def use(role, name, key="Enter"):
        tab_to(page, page.get_by_role(role, name=name, exact=True))
        keys.press(key)

    expect(page.get_by_label("Brief", exact=True)).to_be_focused()
    keys.type("Describe tea in at most 30 words.")
    use("button", "Change: At most 30 words")
    for key in ("5", "Tab", "2", "0", "Enter"):
        keys.press(key)
    expect(page.locator(".checklist .what")).to_have_text(["5 to 20 words"])
    tab_to(page, page.get_by_text("Options"))
    keys.press("Enter")
    use("checkbox", "Wait for my approval before finishing", "Space")
    use("button", "Write")

    tab_to(page, page.get_by_label("Feedback"))
    keys.type("Be warm.")
    keys.press("Control+Enter")
    expect(page.locator(".prose")).to_have_text(warmer)
    expect(page.locator(".badge")).to_have_text("Your turn")
    use("button", "Changes")
    use("checkbox", "Replace “fine” with “dear”", "ArrowRight")
    keys.press("Space")
    use("button", "Accept")
    expect(page.locator(".prose")).to_have_text(warmer.replace("boat", "ship"))
    expect(page.locator(".why")).to_have_text("You accepted draft 2.")
    run = shown_run(page, server)
    assert (run["stop_reason"], run["text"]) == ("accepted", warmer.replace("boat", "ship"))

    tab_to(page, page.get_by_text("Export"))
    keys.press("Enter")
    with page.expect_download() as download:
        use("button", "This draft (.md)")
    assert download.value.path().read_text(encoding="utf-8").strip() == run["text"]


def test_a_run_starts_with_all_that_is_on_show_and_nothing_else(fake_server, serve, visit):
    models = fake_server(writer=["Tea is old."])
    server = serve(models.options)
    page = visit(server)
    items, alert = page.locator(".checklist .what"), page.get_by_role("alert")
    retype(page.get_by_label("Brief", exact=True), "At most 30 words.")
    retype(page.get_by_label("Add a requirement"), 'Avoid "hot" and "wet".\n')
    press(page, "Drop: Does not use “hot”")
    expect(page.locator(".checklist li:not(.dropped) .what").last).to_have_text(
        "Does not use “wet”"
    )
    press(page, "Change: Does not use “wet”")
    retype(page.get_by_label("At most", exact=True), "\n")
    expect(alert).to_contain_text("Give a number")
    page.keyboard.type("0")
    expect(alert).to_be_empty()
    retype(page.get_by_label("Wording"), "\n")
    expect(alert).to_contain_text("Type the wording to look for.")
    page.keyboard.press("Escape")

    page.route("**/page/checklist", lambda route: route.abort(), times=1)
    press(page, "Drop: At most 30 words")
    expect(alert).to_contain_text("The server does not answer.")
    press(page, "Change: Does not use “wet”")
    page.keyboard.type("damp")

    held = []
    page.route("**/page/document?*", lambda route: held.append(route))
    with page.expect_request("**/page/document?*"):
        drop(page, ".sources", "notes.txt", "Tea came by ship.")
    press(page, "Write")
    expect(page.get_by_text("Reading notes.txt…")).to_be_visible()
    assert not server.get("/api/runs").json()["runs"]
    held[0].continue_()
    run = shown_run(page, server)
    wanted = {"At most 30 words", "Does not use “damp”"}
    assert wanted == {
        r["description"] for r in run["requirements"] if r["quote"] and r["by"] == "check"
    }
    assert "Tea came by ship." in models.prompts("writer")[0]

    press(page, "Reuse the brief")
    kept = page.locator(".checklist li:not(.dropped) .what")
    expect(kept).to_have_text(["At most 30 words", "Does not use “damp”"])
    expect(page.locator(".checklist .dropped")).to_have_count(1)
    page.get_by_label("Brief", exact=True).press("Control+a")
    page.keyboard.type('Avoid "hot".')
    expect(items).to_have_text(["Does not use “hot”"])
    expect(page.locator(".checklist .dropped")).to_have_count(0)


def test_unsent_work_belongs_to_its_tab_and_outlives_it(fake_server, serve, visit):
    server = serve(fake_server(writer=["Rice is old."]).options)
    page = visit(server)
    page.on("dialog", lambda dialog: dialog.accept())
    brief = page.get_by_label("Brief", exact=True)
    retype(brief, "Tea.")
    drop(page, "#brief", "other.txt", "Coffee.")
    press(page, "Undo")
    drop(page, "body", "post.txt", "Tea is old.")
    drop(page, ".sources", "log.txt", "tea ", times=1_500_000)
    page.get_by_text("log.txt", exact=True).click()
    expect(page.locator(".sources")).to_contain_text("too long to edit here")

    other = another_tab(page)
    expect(other.get_by_label("Brief", exact=True)).to_have_value("")
    other.keyboard.type("Rice.")
    press(other, "Write")
    assert shown_run(other, server)["brief"] == "Rice."
    page.reload()
    expect(brief).to_have_value("Tea.")

    page.goto("about:blank")
    later = page.context.new_page()
    later.goto(server.url)
    expect(later.get_by_label("Text to improve")).to_have_value("Tea is old.")
    expect(later.locator(".sources")).to_contain_text(re.compile("All [56],...,... characters"))


def test_each_bad_file_is_reported_clear_of_the_start_button(fake_server, serve, visit):
    page = visit(serve(fake_server().options), viewport={"width": 340, "height": 600})
    page.locator("input[multiple]").set_input_files(
        [{"name": name, "mimeType": "", "buffer": b"%PDF-1.4 torn"} for name in ("a.pdf", "b.pdf")]
    )
    alert = page.get_by_role("alert")
    expect(alert.locator("p")).to_contain_text(["a.pdf", "b.pdf"])
    page.get_by_role("button", name="Write").click(trial=True)  # nothing covers it
    drop(page, ".sources", "c.txt", "Tea.")
    expect(alert).to_be_empty()


def test_what_is_on_show_is_what_is_exported_revised_and_accepted(fake_server, serve, visit):
    first = "Tea is a lovely drink that is sold in every town. It came to Europe by boat."
    second = first.replace("lovely", "fine").replace("boat", "ship")
    models = fake_server(writer=[first], reviser=[second, second.replace("town", "city")])
    server = serve(models.options)
    page = visit(server, server.run(review=True))
    retype(page.get_by_label("Feedback"), "Vary.")
    stale = another_tab(page)
    expect(stale.locator(".prose")).to_have_text(first)
    press(page, "Revise")
    expect(page.locator(".prose")).to_have_text(second)
    expect(page.locator(".badge")).to_have_text("Your turn")
    press(stale, "Accept")
    expect(stale.get_by_role("alert")).to_contain_text("changed in another tab")
    expect(stale.locator(".prose")).to_have_text(second)

    press(page, "Changes")
    page.get_by_role("checkbox", name="Replace “boat” with “ship”").click()
    press(page, "Text")
    expect(page.locator(".prose")).to_have_text(second.replace("ship", "boat"))
    assert exported_word(page) == (False, ["lovely"], ["fine"])
    retype(page.get_by_label("Feedback"), "More.")
    press(page, "Revise")
    expect(page.locator(".prose")).to_contain_text("city")
    assert second.replace("ship", "boat") in models.prompts("reviser")[-1]

    expect(page.locator(".badge")).to_have_text("Your turn")
    page.get_by_role("button", name="Draft 0").click()
    expect(page.locator(".prose")).to_have_text(first)
    press(page, "Accept")
    expect(page.locator(".why")).to_have_text("You accepted draft 4.")
    assert shown_run(page, server)["text"] == first


def test_retries_hangs_and_a_spent_budget_are_told_and_can_be_left(fake_server, serve, visit):
    costly = Say("Tea is lovely.", usage=(900, 200))
    models = fake_server(writer=[Fail(500), KeepAlive(), costly], reviser=["Tea is fine."])
    server = serve(models.options | {"budget_tokens": 1000})
    page = visit(server, server.start(BRIEF))
    expect(page.locator(".why")).to_contain_text("Trying again (try 2)")
    clock = page.locator(".spent .time")
    expect(clock).not_to_have_text(clock.inner_text())
    press(page, "Stop")
    press(page, "Resume")
    press(page, "Go on with a new budget")
    expect(page.locator(".prose")).to_have_text("Tea is fine.")
    expect(page.locator(".timeline .origin").first).to_have_text("first draft")


def test_claims_fields_and_notes_stand_beside_the_text(fake_server, serve, visit):
    source = "Annual report.\n\nIt was a good year. Revenue rose to £4 million. Costs were flat."
    draft = "Subject: Our year\n\nRevenue rose to £4 million. Revenue doubled in Spain."
    asked = questions(("Report the year", "Does it report the year?"))
    review = {
        "claims": [
            {"id": 1, "quotes": ["Revenue rose to £4 million."], "verdict": "supported"},
            {"id": 2, "quotes": [], "verdict": "unsupported", "reason": "No country is named."},
        ],
        "notes": [{"kind": "vague", "quote": "Our year", "fix": "Name the result."}],
    }
    critic = [asked, answers("yes", "yes") | review]
    server = serve(fake_server(writer=[draft], critic=critic).options)
    sources = [{"name": "report.pdf", "text": source, "pages": [0, 16]}]
    checks = [{"count": "characters", "max": 50, "within": {"unit": "field", "name": "subject"}}]
    run = server.run("Report the year.", sources=sources, checks=checks, max_revisions=0)
    page = visit(server, run, permissions=CLIPBOARD)
    card = page.get_by_label("Source passage")
    page.get_by_role("button", name="Supported: Revenue rose").press("Enter")
    expect(card.locator("blockquote")).to_contain_text("good year. Revenue rose to £4 million.")
    expect(card.locator("figcaption")).to_have_text("report.pdf, page 2")
    page.keyboard.press("Escape")
    expect(card).to_have_count(0)
    page.locator(".prose").get_by_role("button", name="Not in the sources: Revenue doubled").click()
    expect(card).to_contain_text("Not in the sources")
    expect(page.locator("mark.noted")).to_have_text("Our year")
    expect(page.locator(".notes")).to_contain_text("Name the result.")
    press(page, "Copy: subject")
    expect(page.get_by_role("status")).to_have_text("Copied")
    assert page.evaluate("navigator.clipboard.readText()") == "Our year"


def test_feedback_becomes_a_rule_only_with_consent(fake_server, serve, visit, tmp_path):
    recipe = tmp_path / "house.toml"
    recipe.write_text("# Our style\n")
    models = fake_server(writer=[FIRST], reviser=[BETTER])
    server = serve(models.options | {"recipe": str(recipe)})
    feedback = 'Do not use the word "lovely".'
    first = server.run()["run_id"]
    fork = server.post(f"/api/runs/{first}/feedback?wait=100", json={"feedback": feedback}).json()
    page = visit(server, fork)
    expect(page.locator(".requirements .met")).to_contain_text("From your feedback")
    press(page, f"Remember as a rule: {feedback}")
    expect(page.get_by_role("dialog")).to_contain_text("Does not use “lovely”")
    page.keyboard.press("Escape")
    assert recipe.read_text() == "# Our style\n"
    press(page, f"Remember as a rule: {feedback}")
    press(page, "Add the rule")
    expect(page.get_by_role("status")).to_contain_text("now part of “house”")
    page.get_by_role("link", name="New").click()
    expect(page.locator(".checklist li")).to_contain_text(re.compile("lovely.*house style"))
