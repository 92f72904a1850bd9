"""The browser's pages, end to end in headless Chromium."""

import os
import shutil
import subprocess

import pytest

from browsing import Server, add_script_project
from sdk import BIN, ROOT, copy_sdk, require, run

webdriver = pytest.importorskip("selenium.webdriver")
Service = pytest.importorskip("selenium.webdriver.chrome.service").Service
Wait = pytest.importorskip("selenium.webdriver.support.wait").WebDriverWait

pytestmark = pytest.mark.xdist_group("browser")


class Page:
    def __init__(self, driver, server):
        self.driver, self.server = driver, server

    def open(self, route):
        self.driver.get("about:blank")
        self.driver.get(self.server.address + route)

    def all(self, selector):
        return self.driver.find_elements("css selector", selector)

    def wait_for(self, selector, text=""):
        script = ("return [...document.querySelectorAll(arguments[0])]"
                  ".find((e) => e.textContent.includes(arguments[1]))")
        return Wait(self.driver, 120, 0.05).until(lambda page: page.execute_script(script, selector, text))

    def press(self, text):
        self.wait_for("button:enabled, a", text).click()


@pytest.fixture(scope="module")
def page(tmp_path_factory):
    require("chromedriver", "chromium-driver")
    if subprocess.run(["chromedriver", "--version"], capture_output=True).returncode != 0:
        pytest.skip("chromedriver does not start; on Ubuntu it needs the snap chromium")
    sdk = copy_sdk(tmp_path_factory.mktemp("browser") / "sdk", ["template", "matrixMul"])
    options = webdriver.ChromeOptions()
    for flag in ["--headless", "--disable-dev-shm-usage", "--disable-background-networking",
                 "--window-size=1280,900"]:
        options.add_argument(flag)
    if os.geteuid() == 0:
        options.add_argument("--no-sandbox")  # Chromium has none for root
    service = Service(shutil.which("chromedriver"))
    with Server(sdk) as server, webdriver.Chrome(service=service, options=options) as driver:
        yield Page(driver, server)


def test_the_list_is_in_order_searchable_and_shows_a_fresh_copy(page):
    (page.server.sdk / "src/fresh").mkdir()
    page.open("#/")
    page.wait_for(".card").find_element("xpath", "//body").send_keys("/")
    names = [heading.text for heading in page.all(".card h3")]
    assert names.index("fresh") < names.index("template") < names.index("matrixMul")
    page.driver.switch_to.active_element.send_keys("MATRI")
    assert [heading.text for heading in page.all(".card:not([hidden]) h3")] == ["matrixMul"]


def test_source_is_highlighted_with_line_links(page):
    page.open("#/source/src/matrixMul/main.cpp")
    page.press("multiply.cl")
    page.wait_for(".code .hljs-keyword", "kernel")
    page.wait_for("#L12").click()
    assert page.wait_for(".marked").text == "12" and page.driver.current_url.endswith("multiply.cl?L12")


def test_a_paper_has_its_figures_and_tables(page):
    page.open("#/")
    page.press("White paper")
    image = page.wait_for(".prose img")
    Wait(page.driver, 20).until(lambda _: image.get_property("naturalWidth") > 0)
    assert page.all(".prose table")


def test_a_readme_and_a_program_are_shown_as_text(page):
    markup = "<img src=x onerror=alert(1)><b>bold</b>"
    add_script_project(page.server.sdk, "markup", f"echo '{markup}'")
    (page.server.sdk / "src/markup/README.md").write_text(
        f"# markup\n\n{markup}\n\n[link](javascript:alert(1)) ![far](http://example.test/a.png)\n")
    page.open("#/read/src/markup/README.md")
    assert markup in page.wait_for(".prose").text
    assert not page.all("main img, main b, .prose a")
    page.press("Run")
    page.wait_for("button.primary:enabled").click()
    page.wait_for(".console", markup)


def test_a_run_shows_its_verdict_chart_and_timeline(page):
    page.open("#/run/src/template")
    page.wait_for("summary").click()
    page.wait_for("[name=quick]").click()
    page.wait_for("button.primary:enabled").click()
    page.wait_for(".verdict.passed")
    assert "PASSED" in page.wait_for(".console").text
    assert "scale" in page.wait_for(".bars").text and page.all("canvas")


def test_an_upload_reaches_the_run_and_frames_play(page):
    add_script_project(page.server.sdk, "frames", "")
    (page.server.sdk / "src/frames/program").write_text(
        '#!/bin/sh\n[ "$1" = --help ] && exec echo "  --input=FILE  a picture"\n'
        'for n in 2 10; do cp "${1#--input=}" frame$n.svg; done\n')
    page.open("#/run/src/frames")
    page.wait_for("[name=input]").send_keys(str(ROOT / "tools/browser/page/icon.svg"))
    page.wait_for("button.primary:enabled").click()
    page.wait_for("figcaption", "2 frames")
    page.wait_for("figure img[alt='frame10.svg']")


def test_a_run_streams_and_can_be_stopped(page):
    add_script_project(page.server.sdk, "hangs", "echo so far; exec sleep 300")
    page.open("#/run/src/hangs")
    page.wait_for("button.primary:enabled").click()
    page.wait_for(".console", "so far")
    page.press("Stop")
    page.wait_for(".verdict.stopped")


def test_a_new_project_builds_and_its_errors_link_to_their_line(page):
    page.open("#/source/src/template/main.cpp")
    page.press("New project")
    page.wait_for("dialog input").send_keys("template\n")
    page.wait_for("dialog .problem", "exists already")
    page.wait_for("dialog input").send_keys("2\n")
    page.wait_for("h1", "template2")
    page.wait_for(".verdict", "Ready")

    kernel, = page.server.sdk.glob("src/template2/*.cl")
    kernel.write_text("// one\n// two\nnonsense\n" + kernel.read_text())
    page.wait_for("button.primary:enabled").click()
    page.wait_for(".verdict.failed")
    page.wait_for(".console a", f"{kernel.name}:3").click()
    assert page.wait_for(".marked").text == "3"


def test_devices_shows_the_doctors_report(page):
    page.open("#/devices")
    page.wait_for(".console", "ran the test kernel")
    page.wait_for(".console", "FLOP/s")


def test_the_static_site_opens_from_disk_without_run(page, tmp_path):
    run(BIN / "clkit-browser", f"--site={tmp_path}", cwd=page.server.sdk)
    page.driver.get((tmp_path / "index.html").as_uri())
    page.wait_for(".card")
    assert "Run" not in [link.text for link in page.all("a")]
    page.press("White paper")
    image = page.wait_for(".prose img")
    Wait(page.driver, 20).until(lambda _: image.get_property("naturalWidth") > 0)
    page.press("Source")
    page.wait_for(".code", "clkit::gemm")
