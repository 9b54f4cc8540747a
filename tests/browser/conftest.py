import shutil

import pytest
from playwright.async_api import async_playwright, expect

from tests.browser.visitor import PATIENCE_MS, Visitor

expect.set_options(timeout=PATIENCE_MS)


@pytest.fixture
async def visit(site):
    """Opens a page as a new visitor, or in another tab of an earlier one. Fails if any console is not empty."""
    if (chromium := shutil.which("chromium")) is None:
        pytest.skip("needs `chromium` on the PATH")
    complaints = []
    async with async_playwright() as playwright:
        browser = await playwright.chromium.launch(executable_path=chromium)

        async def visit(path, beside=None, **options):
            options = {"reduced_motion": "reduce", **options}
            page = await (beside.page.context if beside else await browser.new_context(**options)).new_page()
            page.set_default_timeout(PATIENCE_MS)
            page.on("console", lambda message: complaints.append(message.text))
            page.on("pageerror", lambda error: complaints.append(str(error)))
            await page.goto(site.url(path))
            return Visitor(page, touch=options.get("has_touch", False))

        yield visit
        await browser.close()
    assert complaints == []
