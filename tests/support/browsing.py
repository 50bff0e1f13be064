"""Headless Chromium on the page, watched for errors and for requests to anywhere else."""

from contextlib import contextmanager

from playwright.sync_api import expect, sync_playwright
from support.programs import program

_PATIENCE_MS = 60_000
_FLAGS = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-gpu",
    "--disable-quic",
    "--disable-sync",
    "--no-first-run",
]


@contextmanager
def chromium():
    path = program("chromium")
    expect.set_options(timeout=_PATIENCE_MS)
    with (
        sync_playwright() as playwright,
        playwright.chromium.launch(executable_path=path, args=_FLAGS) as browser,
    ):
        yield browser


@contextmanager
def visiting(browser, server, place="", **options):
    """A page with empty storage. Leaving it fails if a script broke or reached for another site."""
    faults = []

    def note_request(request):
        if not request.url.startswith((f"{server.url}/", "blob:")):
            faults.append(request.url)

    def note_message(message):
        if "Content Security Policy" in message.text:
            faults.append(message.text)

    with browser.new_context(**{"locale": "en-GB"} | options) as context:
        context.set_default_timeout(_PATIENCE_MS)
        context.on("request", note_request)
        context.on("console", note_message)
        context.on("weberror", lambda event: faults.append(event.error.stack))
        page = context.new_page()
        page.goto(f"{server.url}/#/{place}")
        yield page
    assert not faults
