import os
import shutil

import pytest
from page_reader import Reader

from propagen.tasks.report.building import make_report

QUIET = [
    "--headless",
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]


@pytest.fixture(scope="session")
def browser():
    names = ("chromium", "chromium-browser", "google-chrome")
    program = next(filter(None, map(shutil.which, names)), None)
    driver = shutil.which("chromedriver")
    if not (program and driver):
        pytest.skip("needs Chromium and ChromeDriver")
    webdriver = pytest.importorskip("selenium.webdriver")
    options = webdriver.ChromeOptions()
    options.binary_location = program
    is_root = hasattr(os, "geteuid") and os.geteuid() == 0
    for argument in QUIET + ["--no-sandbox"] * is_root:
        options.add_argument(argument)
    options.set_capability(
        "goog:loggingPrefs", {"browser": "ALL", "performance": "ALL"}
    )
    with webdriver.Chrome(options, webdriver.ChromeService(driver)) as started:
        yield started


@pytest.fixture
def open_report(browser, tmp_path):
    """Opens a report as a file. It must request nothing, and log no error."""
    path = tmp_path / "report.html"
    reader = Reader(browser)

    def opened(*arguments, width=1300, **options):
        path.write_text(make_report(*arguments, **options).html, encoding="utf-8")
        reader.open(path, width)
        return reader

    yield opened
    assert reader.requests() <= {path.as_uri()}
    assert browser.get_log("browser") == []
