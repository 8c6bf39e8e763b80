import shutil

import pytest

from tests.support import missing

_WITHOUT_GPU = ["--disable-gpu", "--disable-software-rasterizer"]  # Emulating one is slow.


@pytest.fixture(scope="module")
def browser():
    from playwright.sync_api import Error, expect, sync_playwright

    expect.set_options(timeout=60_000)
    found = next(filter(None, map(shutil.which, ["chromium", "chromium-browser", "google-chrome"])), None)
    with sync_playwright() as playwright:
        try:
            browser = playwright.chromium.launch(executable_path=found, args=_WITHOUT_GPU)
        except Error:
            missing("no browser: install Chromium to run the browser tests")
        yield browser
        browser.close()


@pytest.fixture
def page(browser):
    page = browser.new_page(viewport={"width": 1280, "height": 1400})
    page.set_default_timeout(60_000)
    page.route(lambda url: not url.startswith(("http://127.0.0.1", "file:")), lambda route: route.abort())
    yield page
    page.close()
