"""The replay page, in Chromium from the PATH."""

import shutil
from itertools import count

import pytest

import cardenvs
from cardenvs.render import page as pages
from tests.agents.test_cli import run
from tests.common.helpers import positions

NASTY = "</script><img src=x onerror=alert(1)>$data"


@pytest.fixture(scope="module")
def browser():
    playwright = pytest.importorskip("playwright.sync_api")
    with playwright.sync_playwright() as driver:
        flags = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]
        chromium = driver.chromium.launch(executable_path=shutil.which("chromium"), args=flags)
        yield chromium
        chromium.close()


def cards_in(markup):
    return [part.partition('"')[0] for part in markup.split('href="#cardenvs-')[1:]]


@pytest.mark.slow
def test_the_page_steps_through_a_game_in_every_view(default_game, browser, tmp_path):
    tables = []
    seed = next(n for n in count(2) if len(list(positions(default_game.table(n), n))) > 5)
    for table in positions(default_game.table(seed), seed):
        table.names, table.note = [NASTY, *table.names[1:]], NASTY
        tables.append(table.copy())
        if len(tables) > 50:
            break
    tables[-1].save(tmp_path / "game.json")
    outcome = run(["replay", str(tmp_path / "game.json"), "--html", str(tmp_path / "game.html")])
    assert outcome.exit_code == 0

    page, trouble, requests = browser.new_page(offline=True), [], []
    for event in ("pageerror", "dialog", "console"):
        page.on(event, lambda what: trouble.append(what))
    page.on("request", lambda request: requests.append(request.url))
    page.goto(address := (tmp_path / "game.html").as_uri())

    def assert_shows(move, seat):
        assert page.inner_text("#count") == f"Move {move} of {len(tables) - 1}"
        expected = tables[move].picture(seat).svg().partition("</defs>")[2]
        assert cards_in(page.inner_html("#scene")) == cards_in(expected)

    assert_shows(0, None)
    for key in ("ArrowLeft", "ArrowRight", "ArrowRight", "ArrowRight", "ArrowLeft", "ArrowDown"):
        page.keyboard.press(key)
    assert_shows(2, 0)
    page.click("text=Seat 1 >> nth=-1")
    page.fill("#slider", "4")
    assert_shows(4, 1)
    page.keyboard.press("ArrowLeft")  # the slider has the focus, and must not step as well
    assert_shows(3, 1)
    page.keyboard.press("End")
    page.click("text=All cards >> nth=-1")
    assert_shows(len(tables) - 1, None)

    assert page.text_content("#note") == page.text_content("[data-view='1']") == NASTY
    assert (page.locator("img").count(), trouble, requests) == (0, [], [address])


def test_a_game_too_long_for_a_page_can_be_taken_by_round(tmp_path, monkeypatch):
    *_, table = positions(cardenvs.load("schafkopf", rounds=3).table(0))
    monkeypatch.setattr(pages, "MAX_MOVES", max(len(table.history) - 1, 1))
    with pytest.raises(ValueError, match=r"a page holds at most .* pick one round"):
        table.save_html(tmp_path / "game.html")
    table.save_html(tmp_path / "game.html", round=2)
    text = (tmp_path / "game.html").read_text("utf-8")
    assert [f"round {number} of 3" in text for number in (1, 2, 3)] == [False, True, False]
