from bench.features import coverage


def test_every_page_call_event_and_command_is_timed():
    assert coverage.untimed() == []


def test_a_feature_without_a_row_is_named(monkeypatch):
    gone = ("GET /admin", "POST /api/tag", "byname kb export", "socket report")
    monkeypatch.setattr(coverage, "ROWS", [row for row in coverage.ROWS if not row.what.startswith(gone)])
    assert coverage.untimed() == list(gone)
