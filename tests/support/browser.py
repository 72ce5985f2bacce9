import shutil
from contextlib import contextmanager
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect, sync_playwright

# No name resolves, so neither a page nor Chromium itself can reach another host.
FLAGS = ["--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1", "--no-proxy-server"]

_NOTHING_IS_CUT = """[document.documentElement, ...document.querySelectorAll(".scrolls")]
    .every(box => box.scrollWidth <= box.clientWidth)"""


@contextmanager
def chromium():
    if not (program := shutil.which("chromium") or shutil.which("chromium-browser")):
        pytest.skip("Chromium is not installed.")
    expect.set_options(timeout=60_000)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=FLAGS)


class Visit:
    """A page in a fresh profile, with what it complained of and what it asked for."""

    def __init__(self, browser, width=1440):
        self.page = browser.new_context(viewport={"width": width, "height": 900}).new_page()
        self.page.set_default_timeout(60_000)
        self.errors, self.requests = [], []
        self.page.on("console", lambda m: m.type == "error" and self.errors.append(m.text))
        self.page.on("pageerror", lambda error: self.errors.append(str(error)))
        self.page.on("request", lambda request: self.requests.append(request.url))

    @property
    def hosts(self):
        return {urlsplit(url).hostname for url in self.requests} - {None}

    @property
    def text(self):
        return " ".join(self.page.inner_text("body").split())

    def fits(self, width):
        self.page.set_viewport_size({"width": width, "height": 900})
        return self.page.evaluate(_NOTHING_IS_CUT)
