import json
import sys
import urllib.error
import urllib.request
from pathlib import Path

import psutil
import pytest

from mixlab.workbook.lab import lab_arguments
from tests.browser import open_page, screenshot
from tests.lab import running_lab

DIRECT = urllib.request.build_opener(urllib.request.ProxyHandler({}))


@pytest.fixture(scope="module")
def lab(tmp_path_factory):
    with running_lab([sys.executable, "-m", "mixlab"], tmp_path_factory.mktemp("lab")) as link:
        yield link


def test_the_server_is_private_and_runs_our_kernel_whatever_the_users_settings(lab):
    address, token = lab
    with DIRECT.open(f"{address}/api/kernelspecs?token={token}") as response:
        assert "ipykernel_launcher" in json.load(response)["kernelspecs"]["python3"]["spec"]["argv"]
    with pytest.raises(urllib.error.HTTPError, match="403"):
        DIRECT.open(f"{address}/api/contents")
    servers = [p for p in psutil.Process().children(recursive=True) if p.status() != "zombie"]
    listening = [c.laddr for p in servers for c in p.net_connections() if c.status == "LISTEN"]
    assert {ip for ip, port in listening if address.endswith(f":{port}")} == {"127.0.0.1"}
    assert not any(token in " ".join(process.cmdline()) for process in servers)


def test_the_users_options_replace_ours():
    arguments = lab_arguments(Path("x"), "00", ["--ip", "::1", "--ServerApp.token=mine"])
    assert [a for a in arguments if "ip" in a.partition("=")[0] or "token" in a] == [
        "--ip",
        "--ServerApp.token=mine",
    ]


def run_all(page):
    page.locator(".jp-Notebook-ExecutionIndicator[data-status='idle']:visible").wait_for()
    page.get_by_role("menuitem", name="Run", exact=True).click()
    page.locator(".lm-Menu [data-command='runmenu:run-all']").click()


def scroll_to(page, target):
    """JupyterLab draws only the cells near the screen."""
    page.mouse.move(800, 500)
    page.locator(".jp-WindowedPanel-outer:visible").evaluate("panel => panel.scrollTop = 0")
    for step in range(600):
        if target.count():
            target.evaluate("element => element.scrollIntoView({block: 'center'})")
            return
        page.mouse.wheel(0, -30_000 if step % 40 == 39 else 500)
        page.wait_for_timeout(200)
    raise AssertionError(f"{target} never appeared")


@pytest.mark.needs_browser
def test_a_student_reads_lesson_1_and_passes_an_exercise(lab):
    from playwright.sync_api import expect

    expect.set_options(timeout=120_000)
    address, token = lab
    with open_page() as page:
        page.goto(f"{address}/?token={token}")
        expect(page.get_by_role("heading", name="0. Getting started").first).to_be_visible()
        screenshot(page, "lab-first-lesson")

        page.goto(f"{address}/lab/tree/lectures/01_cpg_islands.ipynb")
        expect(page.get_by_role("heading", name="1. CpG islands").first).to_be_visible()
        run_all(page)
        handle = page.locator(".noUi-handle:visible")
        scroll_to(page, handle)
        picture = page.locator(".widget-html-content img")
        before = picture.get_attribute("src")
        handle.drag_to(page.locator(".widget-readout"))
        expect(page.locator(".widget-readout")).to_have_text("350")
        expect(picture).not_to_have_attribute("src", before)
        screenshot(page, "lab-slider")

        page.goto(f"{address}/lab/tree/exercises/01_cpg_islands.ipynb")
        expect(page.get_by_role("heading", name="exercises").first).to_be_visible()
        run_all(page)
        answer = page.locator(".jp-CodeCell:visible", has_text="def cpg_ratio")
        verdict = page.locator(".jp-CodeCell:visible", has_text='check("cpg_ratio")')
        scroll_to(page, verdict.filter(has_text="Unanswered."))
        ratio = "return s.count('CG') * len(s) / s.count('C') / s.count('G')"
        for name, body, said in [
            ("wrong", ratio, "Not yet. Lower-case bases"),
            ("right", f"s = s.upper(); {ratio}", "Passed."),
        ]:
            editor = answer.locator(".cm-content")
            editor.click()
            # Unlike bare keystrokes, this cannot miss an editor that is slow to take the focus.
            editor.fill(f"def cpg_ratio(s):\n    {body}")
            expect(editor).to_contain_text(body)
            page.keyboard.press("Shift+Enter")
            page.keyboard.press("Shift+Enter")
            expect(verdict).to_contain_text(said)
            screenshot(page, f"lab-{name}-answer")
