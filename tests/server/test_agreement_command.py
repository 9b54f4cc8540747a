import json

KYIV = {"start": 0, "end": 4, "type": "LOC"}
TEXTS = [{"id": "1", "text": "Kyiv is far"}, {"id": "2", "text": "Kyiv again"}]


def answer(text_id, player, *mentions, **more):
    return {"text_id": text_id, "player": player, "mentions": list(mentions), **more}


def run(site, answers, *options, texts=TEXTS, check=True):
    for name, rows in (("texts.jsonl", texts), ("answers.jsonl", answers)):
        (site.folder / name).write_text("".join(json.dumps(row) + "\n" for row in rows), "utf-8")
    return site.run("agreement", "texts.jsonl", "answers.jsonl", *options, check=check)


def test_the_blind_sample_comes_first_then_the_least_agreeing(site):
    answers = [answer("1", player, KYIV, blind=True) for player in ("ann", "bob")]
    answers += [answer("2", "ann", KYIV, hints=[KYIV]), answer("2", "zed"), answer("2", "bob", partial=True)]
    report = run(site, answers).stdout
    assert report.startswith("Blind sample: 1 text, 2 answers\n")
    parts = ["All answers (assisted): 2 texts", "1 partial answer,", "zed", "ann", "bob", "2: Kyiv again", "1: Kyiv is"]
    assert sorted(parts, key=report.index) == parts
    run(site, answers, "--json", "-o", "out.json")
    figures = json.loads((site.folder / "out.json").read_text())
    assert figures["blind"]["kappa"] == {"value": 1, "interval": "undefined"}
    assert figures["all"]["texts"][1]["players"] == {"ann": 0, "zed": 0}
    assert figures["left_out"] == {"votes": 0, "partial": 1, "same_voice": 0}


def test_undefined_is_spelled_out(site):
    answers = [answer("1", "ann", KYIV)]
    report = run(site, answers).stdout
    assert report.count("undefined") == 11
    assert "assisted" not in report
    printed = run(site, answers, "--json").stdout
    assert "null" not in printed and "NaN" not in printed
    figures = json.loads(printed)
    assert "blind" not in figures
    assert [text["kappa"] for text in figures["all"]["texts"]] == ["undefined", "undefined"]


def test_no_control_character_reaches_the_terminal(site):
    odd = "\x1b[2J\r\x07\x7f\x9b\u202e"
    texts, answers = [{"id": odd, "text": f"Kyiv {odd} far"}], [answer(odd, odd, KYIV), answer(odd, "bob")]
    for options in ([], ["--json"]):
        assert run(site, answers, *options, texts=texts).stdout.replace("\n", "").isprintable()


def test_an_answer_to_an_unknown_text_is_refused(site):
    done = run(site, [answer("9", "ann")], check=False)
    assert done.returncode and "answers.jsonl" in done.stderr and not done.stdout
