"""The browser's pages, end to end in headless Chromium."""

import os
import re
import shutil
import subprocess

import pytest

from browsing import LIVE_SCRIPT, Server, add_script_project
from sdk import BIN, ROOT, copy_sdk, require, run

webdriver = pytest.importorskip("selenium.webdriver")
Service = pytest.importorskip("selenium.webdriver.chrome.service").Service
Actions = pytest.importorskip("selenium.webdriver.common.action_chains").ActionChains
ScrollOrigin = pytest.importorskip("selenium.webdriver.common.actions.wheel_input").ScrollOrigin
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
        self.wait_for("main button:enabled, main a", text).click()

    def run(self):
        self.wait_for("button.primary:enabled").click()

    def texts(self, selector):
        return [part.text for part in self.all(selector)]


@pytest.fixture(scope="module")
def page(tmp_path_factory):
    require("chromedriver", "chromium-driver")
    if subprocess.run(["chromedriver", "--version"], capture_output=True).returncode != 0:
        pytest.skip("chromedriver does not start; on Ubuntu it needs the snap chromium")
    sdk = copy_sdk(tmp_path_factory.mktemp("browser") / "sdk", ["template", "matrixMul", "sobelFilter"])
    options = webdriver.ChromeOptions()
    for flag in ["--headless", "--disable-dev-shm-usage", "--disable-background-networking",
                 "--window-size=1280,700"]:
        options.add_argument(flag)
    if os.geteuid() == 0:
        options.add_argument("--no-sandbox")  # Chromium has none for root
    service = Service(shutil.which("chromedriver"))
    with Server(sdk) as server, webdriver.Chrome(service=service, options=options) as driver:
        yield Page(driver, server)


def test_the_list_is_in_order_searchable_and_shows_a_fresh_copy(page):
    (page.server.sdk / "src/fresh").mkdir()
    (page.server.sdk / "src/fresh/Makefile").write_text("KIND := library\ninclude ../../common.mk\n")
    page.open("#/")
    page.wait_for(".card").find_element("xpath", "//body").send_keys("/")
    names = [heading.text for heading in page.all(".card h3")]
    assert names.index("fresh") < names.index("template") < names.index("matrixMul")
    assert page.texts("[aria-label=fresh] a") == ["Source"], "a library has nothing to run"
    page.driver.switch_to.active_element.send_keys("MATRI")
    page.wait_for(".found")
    assert page.texts(".card h3") == ["matrixMul"]


@pytest.mark.parametrize("query, selector, first", [
    ("how do I multiply matrices", ".card h3", "matrixMul"), ("outline an image", ".card h3", "sobelFilter"),
    ("occupancy", ".found a", "Group and grid size: Occupancy"),
    ("philox.h", ".found a[href*=source]", "shared/clkit/cl/philox.h")])
def test_search_takes_everyday_words_and_covers_the_guide_and_the_library(page, query, selector, first):
    page.open("#/?search=" + query)
    assert page.wait_for(selector).text == first


def test_back_returns_to_the_same_search_and_place(page):
    page.open("#/")
    page.wait_for("[type=search]").send_keys("local memory")
    page.wait_for(".found")
    place = page.driver.execute_script("scrollTo(0, 120); document.querySelector('.found a').click(); "
                                       "return scrollY")
    page.wait_for(".prose")
    page.driver.back()
    assert page.wait_for("[type=search]").get_property("value") == "local memory" and page.all(".found")
    assert page.driver.execute_script("return scrollY") == place > 0


def test_includes_and_the_library_lead_to_every_file(page):
    page.open("#/source/src/matrixMul/multiply.cl")
    page.wait_for(".code a", "clkit/cl/tiles.h").click()
    page.wait_for("h1", "shared/clkit/cl/tiles.h")
    page.wait_for("#library-link").click()
    page.wait_for(".folders")
    linked = page.driver.execute_script("return [...document.links].map((link) => link.hash)")
    library = {f"#/source/{path.relative_to(ROOT)}" for path in ROOT.glob("shared/**/*.*")}
    assert len(library) > 280 and library <= set(linked)


def test_a_paper_leads_to_its_kernels_and_the_guide_is_in_order(page):
    page.open("#/read/src/matrixMul/README.md")
    assert "Making a kernel fast: First find the bound" in page.wait_for(".side").text
    assert "guide/model.md" in page.wait_for(".prose a.term", "work-item").get_property("href")
    page.wait_for(".prose a", "blocked").click()
    line = int(page.wait_for(".marked").text)
    assert "void multiply_blocked" in (ROOT / "src/matrixMul/multiply.cl").read_text().splitlines()[line - 1]
    pane = page.wait_for(".code")
    assert pane.get_property("scrollWidth") == pane.get_property("clientWidth")

    page.wait_for("#guide-link").click()
    page.wait_for(".turns", "Next: The execution")
    assert page.texts(".side a")[1:] == page.texts(".prose td a")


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
    page.run()
    page.wait_for(".console", markup)


def test_a_run_shows_its_verdict_chart_and_timeline(page):
    page.open("#/run/src/template")
    page.wait_for("details:not([hidden]) summary").click()
    page.wait_for("[name=quick]").click()
    page.run()
    page.wait_for(".verdict.passed")
    assert "PASSED" in page.wait_for(".console").text
    assert "scale" in page.wait_for(".bars").text and page.all("canvas")
    shares = page.wait_for(".bars", "1 call").text
    assert sum(map(float, re.findall(r"([\d.]+)% ·", shares))) == pytest.approx(100, abs=0.5)
    assert "scale.cl" not in shares


def test_an_upload_reaches_the_run_and_frames_play(page, tmp_path):
    add_script_project(page.server.sdk, "frames", 'for n in 2 10; do cp "${1#--input=}" frame$n.svg; done',
                       options="  --input=FILE  a picture")
    picture = shutil.copy(ROOT / "tools/browser/page/icon.svg", tmp_path)
    page.open("#/run/src/frames")
    page.wait_for("[name=input]").send_keys(picture)
    page.run()
    page.wait_for("figcaption", "2 frames")
    page.wait_for("figure img[alt='frame10.svg']")
    assert page.all("figure a[download^=frame]") and page.all("a[download$='.tar']")

    os.utime(picture, (1e9, 1e9))
    page.run()
    page.wait_for(".verdict", "icon.svg has changed or gone since you chose it")
    page.wait_for("[name=input]").send_keys(picture)
    page.run()
    page.wait_for(".verdict.passed")


def test_a_run_and_its_form_outlast_a_visit_a_reload_and_a_lost_connection(page):
    trace = r'{"traceEvents":[\n{"ph":"M","tid":1,"name":"thread_name","args":{"name":"q"}},\n{"ph":"X","t'
    script = f"printf '{trace}' >trace.json; echo so far $1; exec sleep 300"
    add_script_project(page.server.sdk, "hangs", script, options="  --word=NAME  any")
    page.open("#/run/src/hangs")
    page.wait_for("[name=word]").send_keys("kept")
    page.run()
    page.wait_for(".console", "so far --word=kept")
    page.press("Source")
    page.wait_for(".code")
    page.driver.refresh()
    page.wait_for("#running a", "hangs").click()
    page.wait_for(".console", "so far --word=kept")
    assert page.wait_for("[name=word]").get_property("value") == "kept"

    page.driver.set_network_conditions(offline=True, latency=0, throughput=0)
    page.wait_for("#running", "does not answer")
    page.press("Stop")
    page.driver.delete_network_conditions()
    page.wait_for(".verdict.stopped")
    page.wait_for(".files", "trace.json")
    assert "JSON" not in page.wait_for("main").text


def test_the_form_follows_the_options_and_older_runs_stay(page):
    wrong = "seq 200; echo 'Check sum: WRONG (element 3 is 5)'; seq 200; exit 1"
    add_script_project(page.server.sdk, "changes", wrong, options="  --old=N  a number")
    page.open("#/run/src/changes")
    page.wait_for("[name=old]")
    page.run()
    assert page.wait_for(".verdict.failed").text == "Wrong result\nCheck sum: WRONG (element 3 is 5)"

    add_script_project(page.server.sdk, "changes", "true", options="  --new=N  a number")
    page.driver.execute_script("dispatchEvent(new Event('focus'))")
    page.wait_for("[name=new]")
    page.run()
    page.wait_for(".verdict.passed")
    page.wait_for(".results option", "failed").click()
    page.wait_for(".verdict", "element 3 is 5")


def test_live_shows_frames_and_texts_and_sends_input(page):
    add_script_project(page.server.sdk, "moves", LIVE_SCRIPT)
    (page.server.sdk / "src/moves/k.cl").write_text("// For a clkit::Viewer.\nwrong\n")
    page.open("#/source/src/moves/k.cl")
    page.press("Live")
    screen = page.wait_for(".screen canvas:not([hidden])")
    page.wait_for(".live", "<b>drag</b> to turn")
    page.wait_for(".status", "58 frames/s")

    Actions(page.driver).drag_and_drop_by_offset(screen, screen.size["width"] // 4, 0).perform()
    Actions(page.driver).scroll_from_origin(ScrollOrigin.from_element(screen), 0, -100).perform()
    screen.send_keys(" es")
    page.wait_for(".sliders input").send_keys(webdriver.Keys.RIGHT)
    lines = [line.split()[1:] for line in page.wait_for(".console", "got set radius 5").text.splitlines()]
    moves = [[float(word) for word in line[1:]] for line in lines if line[:1] in (["drag"], ["zoom"])]
    assert moves[0] == pytest.approx([0.5, 0.5, 0, 0], abs=0.01)
    assert moves[-2] == pytest.approx([0.75, 0.5, 0.25, 0], abs=0.01)
    assert moves[-1] == pytest.approx([0.5, 0.5, 1], abs=0.01)

    page.wait_for(".live button", "Play")
    page.wait_for(".files", "live-0001.txt")
    assert page.wait_for(".screen .error", "<b>no</b>").is_displayed() and page.all(".error a[href$=L2]")
    page.press("Reset")
    page.wait_for(".sliders output", "2")
    assert not page.wait_for(".screen .error").is_displayed()
    page.wait_for("#running button").click()
    page.wait_for(".verdict", "Ended")
    assert screen.is_displayed()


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
    page.run()
    page.wait_for(".verdict.failed")
    page.wait_for(".console a", f"{kernel.name}:3").click()
    assert page.wait_for(".marked").text == "3"
    page.driver.back()
    page.wait_for(".verdict.failed", f"{kernel.name}:3")

    page.open("#/")
    assert "template2" in page.wait_for(".level", "Your projects").text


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


def test_the_static_site_has_no_dead_link_and_nothing_of_a_deleted_project(page, tmp_path):
    sdk = page.server.sdk
    shutil.copytree(ROOT / "src/nbody", sdk / "src/gone")
    run(BIN / "clkit-browser", f"--site={tmp_path}", cwd=sdk)
    assert (tmp_path / "files/src/gone/picture.png").exists()
    shutil.rmtree(sdk / "src/gone")
    run(BIN / "clkit-browser", f"--site={tmp_path}", cwd=sdk)
    assert not list(tmp_path.rglob("gone"))

    # Most samples are missing from this SDK, so their links must be text. No other link may be.
    page.driver.get((tmp_path / "index.html").as_uri() + "#/read/docs/samples.md")
    assert "nbody" in page.wait_for(".prose").text and "nbody" not in page.texts(".prose td a")
    assert page.driver.execute_script("""
        return Object.entries(staticSite.texts).filter(([path]) => path.endsWith(".md"))
          .flatMap(([path, html]) =>
            [...html.matchAll(/<a href="(.*?)"/g)].map((match) => resolve(match[1], path)?.path))
          .filter((path) => path && !path.startsWith("src/") && !fileRoute(staticSite.catalogue, path))
        """) == []
