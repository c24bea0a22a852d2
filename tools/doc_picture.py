"""Draw the table and the replay page that the docs show. The page needs Chromium on the PATH."""

import shutil
from pathlib import Path
from tempfile import TemporaryDirectory

from playwright.sync_api import sync_playwright

import cardagents
import cardenvs

DOCS = Path(__file__).parents[1] / "docs"

if __name__ == "__main__":
    game = cardenvs.load("schafkopf")
    table, agent = game.table(seed=1), cardagents.make("heuristic", game)
    while not table.done:
        if len(table.history) == 15:
            table.picture(table.player).save(DOCS / "table.png")
        table.play(agent.act(table))
    with TemporaryDirectory() as folder, sync_playwright() as driver:
        table.save_html(path := Path(folder) / "game.html", analyse="pretrained-v1")
        flags = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]
        browser = driver.chromium.launch(executable_path=shutil.which("chromium"), args=flags)
        page = browser.new_page(viewport={"width": 1280, "height": 850}, offline=True)
        page.goto(path.as_uri())
        page.click("#jump")
        page.screenshot(path=DOCS / "replay.png")
