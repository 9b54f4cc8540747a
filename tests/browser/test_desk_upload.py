"""The import page, when its requests reach a machine that does not hold the upload."""

import os
import shutil

from tests.browser.test_desk_study import sit_down
from tests.cluster.test_relay import until


async def test_an_import_needs_no_sticky_routing_and_leaves_no_files(site, visit, monkeypatch):
    disk = site.folder / "tmp"
    abandoned, in_use = (disk / f"byname-upload-1-{name}" for name in ("abandoned", "in-use"))
    for folder in (abandoned, in_use):
        folder.mkdir(parents=True)
        (folder / "posts.txt").write_text("A post")
    for path in (abandoned / "posts.txt", abandoned, in_use):
        os.utime(path, (0, 0))
    project = site.project([])
    with monkeypatch.context() as patch:
        patch.setenv("TMPDIR", str(disk))
        site.serve()
    await until(lambda: not abandoned.exists())
    assert in_use.exists()

    table = site.folder / "posts.csv"
    table.write_text("id,text,other\na,Ada met Bob,Cy left\n")
    ada = await sit_down(site, visit, project, "/import")
    await ada.page.get_by_label("File", exact=True).set_input_files(table)
    await ada.sees("#preview", "Ada met Bob")
    for folder in disk.iterdir():
        shutil.rmtree(folder)
    await ada.page.locator("#text-column").select_option("other")
    await ada.sees("#preview", "Cy left")
    await ada.page.get_by_role("button", name="Import", exact=True).click()
    await ada.sees("#counts", "Added 1 text")
    assert [text["text"] for text in site.export("--all")] == ["Cy left"]
    await until(lambda: not list(disk.glob("byname-upload-*")))
