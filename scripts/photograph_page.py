"""Rebuild docs/page.png, the manual's picture of the page. It needs chromium on the PATH, and the dev extra."""

import io
import shutil
import tempfile
from pathlib import Path

from PIL import Image
from playwright.sync_api import sync_playwright

import minebatch as mb

PICTURE = Path(__file__).parents[1] / "docs/page.png"


def main() -> None:
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as driver:
        path = Path(folder) / "game.html"
        steps = mb.play(preset="expert", board=63, guess="safest", explain=True, html=path)["steps"][0]
        first_count = 1 + [step.rule for step in steps].index("exact")
        browser = driver.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(viewport={"width": 1260, "height": 690}, offline=True)
        page.goto(f"{path.as_uri()}#{first_count}")
        picture = Image.open(io.BytesIO(page.screenshot()))
    picture.quantize(128, Image.Quantize.FASTOCTREE).save(PICTURE, optimize=True)


if __name__ == "__main__":
    main()
