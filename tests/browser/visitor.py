"""What a person does on the play page."""

import asyncio
import os
from pathlib import Path

import pytest
from playwright.async_api import expect

AXE = Path(__file__).parents[2] / "node_modules" / "axe-core" / "axe.min.js"
PATIENCE_MS = 20_000
PHONE = {"viewport": {"width": 375, "height": 740}, "has_touch": True, "is_mobile": True}


class Visitor:
    def __init__(self, page, touch):
        self.page = page
        self.touch = touch
        self.taps = 0

    async def tap(self, locator):
        self.taps += 1
        await (locator.tap() if self.touch else locator.click())

    async def press(self, name):
        await self.tap(self.page.get_by_role("button", name=name).first)

    async def start_solo(self):
        await self.press("Play")
        await self.press("Play now")

    async def round(self, number):
        """Waits for the round, and returns its post."""
        await self.page.locator(f'.round[data-round="{number}"]').wait_for()
        return "".join(await self.page.locator(".round .board").all_text_contents())

    async def is_choosing(self):
        return await self.page.locator(".round.choose").count() > 0

    async def select(self, *words):
        for word in words:
            await self.tap(self.page.locator(".board").get_by_role("button", name=word, exact=True).first)

    async def mark(self, *words, type="Person", name=None, note=None):
        """Marks from the first word to the last as a new entity."""
        await self.select(*words)
        if name:
            await self.page.locator(".naming input").fill(name)
        await self.tap(self.page.locator(".types button", has_text=type))
        if note:
            await self.press(f"Say why: {words[0]}")
            await self.page.locator(".mentions li").last.get_by_role("textbox").fill(note)

    async def onward(self):
        await self.tap(self.page.locator(".onward button"))

    async def sees(self, selector, text):
        await expect(self.page.locator(selector).first).to_contain_text(text)

    async def check_access(self):
        """The screen passes axe-core in light and dark, and is no wider than the window."""
        if not AXE.exists():
            pytest.skip("needs axe-core: run `npm install`")
        page = self.page
        await page.wait_for_load_state()
        if not await page.evaluate("'axe' in window"):
            await page.evaluate(AXE.read_text("utf-8"))
        for scheme in ("dark", "light"):
            await page.emulate_media(color_scheme=scheme)
            found = await page.evaluate(
                "axe.run({ preload: false, resultTypes: ['violations'] }).then((result) => result.violations)"
            )
            assert [(each["id"], each["nodes"][0]["html"]) for each in found] == [], (page.url, scheme)
        assert await page.evaluate("document.documentElement.scrollWidth") <= page.viewport_size["width"], page.url

    async def examine(self, name):
        await self.check_access()
        await self.photograph(name)

    async def photograph(self, name):
        """With BYNAME_TEST_SHOTS set to a folder, saves the screen at both widths, light and dark."""
        if not (folder := os.environ.get("BYNAME_TEST_SHOTS")):
            return
        size = self.page.viewport_size
        for width in (375, 1280):
            await self.page.set_viewport_size({"width": width, "height": 800})
            for scheme in ("dark", "light"):
                await self.page.emulate_media(color_scheme=scheme)
                await self.page.screenshot(path=Path(folder) / f"{name}-{width}-{scheme}.png")
        await self.page.set_viewport_size(size)


async def meet(*visitors):
    await asyncio.gather(*(visitor.press("Play") for visitor in visitors))
    await asyncio.gather(*(visitor.round(0) for visitor in visitors))
