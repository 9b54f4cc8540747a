import gzip
import json
import zipfile

import pytest

from corpus.errors import Refusal
from corpus.formats import open_texts, read_texts
from corpus.formats.readers import source as source_module
from corpus.records import Text


def lines(*rows):
    return "".join((row if isinstance(row, str) else json.dumps(row)) + "\n" for row in rows)


@pytest.fixture
def read(tmp_path):
    def read(content, name="upload", **options):
        (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        read.source, texts = open_texts(tmp_path / name, **options)
        return list(texts)

    return read


def thread(texts):
    return [(text.id, text.text, text.reply_to) for text in texts]


def marked(text):
    return [(text.text[mention.start : mention.end], mention.type) for mention in text.mentions]


TABLE = 'id,text,reply_to\n1,"Go, Leeds; go",\n2,"Café ""Oslo""",1\n'
TABLES = {
    "clean": TABLE,
    "semicolons": 'id;text;reply_to\n1;"Go, Leeds; go";\n2;"Café ""Oslo""";1\n',
    "tabs": 'id\ttext\treply_to\n1\tGo, Leeds; go\t\n2\tCafé "Oslo"\t1\n',
    "title": "Our posts, May\n\n" + TABLE,
    "padded title": "Text,,\n,,\n" + TABLE,
    "empty rows": TABLE.replace("\n", "\n\n,,\n"),
    "letter case": TABLE.replace("id,text,reply_to", "ID,Text,Reply To"),
    "pandas": TABLE.replace(",1\n", ",1.0\n"),
    "crlf": TABLE.replace("\n", "\r\n"),
    "utf-8 mark": TABLE.encode("utf-8-sig"),
    "utf-16": TABLE.encode("utf-16"),
    "gzip": gzip.compress(TABLE.encode(), mtime=0),
}


@pytest.mark.parametrize("name", ["upload", "posts.csv"])
@pytest.mark.parametrize("variant", TABLES)
def test_a_table_is_the_same_however_it_was_saved(read, variant, name):
    assert read(TABLES[variant], name) == [Text("1", "Go, Leeds; go"), Text("2", 'Café "Oslo"', "1")]


@pytest.mark.parametrize("header", ["who,words", "body,comment"])
def test_an_unclear_text_column_is_asked_for(read, header):
    first, second = header.split(",")
    with pytest.raises(Refusal, match=f"'{first}', '{second}'.*--text-column"):
        read(f"{header}\nAda,Hello\n")
    assert read(f"{header}\nAda,Hello\n", text_column=second.upper(), id_column=first) == [Text("Ada", "Hello")]


def test_our_own_columns_are_read_and_others_are_meta(read):
    spans = '"[{""start"":2,""end"":6,""type"":""LOC""}]"'
    one, two = read(f'id,text,mentions,meta,likes\n1,  Kyiv today ,{spans},"{{""a"":1}}",3\n2,\'=1+1,@ada,,\n')
    assert (one.text, marked(one), one.meta) == ("  Kyiv today ", [("Kyiv", "LOC")], {"a": 1, "likes": "3"})
    assert two == Text("2", "=1+1", meta={"mentions": "@ada"})


def test_commas_in_one_column_and_quotes_in_tabs_are_just_characters(read):
    assert [text.text for text in read("text\nGo, Leeds\nHi\n")] == ["Go, Leeds", "Hi"]
    assert read('id\ttext\n1\t"Go" she said\n') == [Text("1", '"Go" she said')]


def test_ids_that_a_spreadsheet_spoilt_lose_no_text(read):
    one, two = read("id,text\n1.23457E+18,One\n1.23457E+18,Two\n")
    assert one.id != two.id
    assert "rounded" in read.source.remarks()[0]


@pytest.mark.parametrize("content", ["text\nCafé\n", "Café\n", '{"text": "Café"}\n', '[{"text": "Café"}]'])
def test_another_encoding_is_never_garbled(read, content):
    with pytest.raises(Refusal, match="--encoding"):
        read(content.encode("cp1252"))
    assert read(content.encode("cp1252"), encoding="windows-1252")[0].text == "Café"


def test_bad_bytes_deep_in_a_first_record_are_not_taken_for_its_end(read):
    with pytest.raises(Refusal, match=r"line 300002.*--encoding"):
        read(b"[" + b"\n" * 300_000 + b'{"text":\n"Caf\xe9"}]')


@pytest.mark.parametrize(
    ("words", "start", "end", "name"),
    [
        ("🎉🎉 Oslo wins", 3, 7, "Oslo"),
        ("👩\u200d🚀 at NASA", 7, 11, "NASA"),
        ("Cafe\u0301 in Lyon", 9, 13, "Lyon"),
        ("Hi\r\nfrom Lima", 9, 13, "Lima"),
        ("  Kyiv today ", 2, 6, "Kyiv"),
        ("met Ada today", 3, 8, "Ada"),
        ("אני גר בחיפה עם Dana", 16, 20, "Dana"),
        ("我在北京工作", 2, 4, "北京"),
        ("#Oslo2030", 1, 5, "Oslo"),
        ("<img src=x onerror=alert(1)> AT&amp;T", 29, 37, "AT&amp;T"),
    ],
)
def test_hard_texts_keep_their_words_and_spans_in_each_format(read, words, start, end, name):
    first, last = (len(words[:offset].encode("utf-16-le")) // 2 for offset in (start, end))

    def task(start_at, end_at):
        value = {"start": start_at, "end": end_at, "text": words[start:end], "labels": ["X"]}
        return json.dumps([{"data": {"text": words}, "annotations": [{"result": [{"value": value}]}]}], indent=1)

    files = [
        ("native", lines({"text": words, "mentions": [{"start": start, "end": end, "type": "X"}]})),
        ("csv", f'text,mentions\n"{words}","[{{""start"":{start},""end"":{end},""type"":""X""}}]"\n'),
        ("doccano", lines({"text": words, "label": [[first, last, "X"]]})),
        ("doccano", lines({"text": words, "entities": [{"start_offset": first, "end_offset": last, "label": "X"}]})),
        ("prodigy", lines({"text": words, "spans": [{"start": start, "end": end, "label": "X"}]})),
        ("label-studio", task(start, end)),
        ("label-studio", task(first, last)),
    ]
    for format, content in files:
        [text] = read(content)
        assert (read.source.format, text.text, marked(text)) == (format, words, [(name, "X")])


ROWS = [{"id": 1234567890123456789 + n, "text": f"post ] {n}"} for n in range(9000)]


@pytest.mark.parametrize(
    "content",
    [
        lines(*ROWS),
        json.dumps(ROWS),
        json.dumps(ROWS, indent=2),
        json.dumps({"posts": ROWS}, indent=2),
        "\n".join(json.dumps(row, indent=2) for row in ROWS),
        json.dumps([{"ID": row["id"], "body": row["text"]} for row in ROWS]),
    ],
    ids=["lines", "array", "indented", "wrapped", "objects", "other keys"],
)
def test_json_in_any_layout(read, content):
    assert read(content) == [Text(str(row["id"]), row["text"]) for row in ROWS]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ('[{"text": "a"},\n{"text": "b"}', "line 2.*cut short"),
        ('[{"text": "a"},\n\n{"text": oops}]', "line 3.*broken"),
        ('[{"text": ' + "[" * 100_000, "nested too deeply"),
        ('[{"text": "a"}, 7]', "must be a JSON object"),
        ('id,text\n1,a\n2,"b\n', "line 3.*quotation marks"),
        ("id,text\n1,a\n1,a\n2,b,c\n", "line 4.*more cells"),
        (gzip.compress(b"some words\n" * 99, mtime=0)[:-9], "cut short"),
        (b"PK\x03\x04 and no more", "workbook"),
        (b"words\0\1\2", "not a file of texts"),
    ],
    ids=range(9),
)
def test_a_broken_file_is_refused_with_its_cause(read, content, cause):
    with pytest.raises(Refusal, match=cause):
        read(content)


def test_a_compressed_file_may_not_unpack_without_end(read, monkeypatch):
    monkeypatch.setattr(source_module, "LARGEST_UNPACKED", 1000)
    with pytest.raises(Refusal, match="unpacks to over"):
        read(gzip.compress(b"some words\n" * 999))


def test_plain_lines_may_look_a_little_like_other_things(read):
    posts = ["[BREAKING] Oslo, at last", " Hi, Ada ", '"Go" {Leeds}, go']
    assert [text.text for text in read("\r\n\r\n".join(posts))] == posts


def test_skipped_texts_are_told_even_to_callers_who_do_not_ask(tmp_path, caplog):
    (tmp_path / "in").write_text(lines({"text": "a"}, {"text": " "}, {"text": None}))
    assert len(list(read_texts(tmp_path / "in"))) == 1
    assert "skipped 2 with no text (first at line 2)" in caplog.text


def test_x_v2_keeps_parents_and_long_texts_and_counts_errors(read):
    parent = {"id": "1", "text": "AT&amp;T in Ohio &amp;lt;3"}
    reply = {"id": "2", "text": "cut…", "note_tweet": {"text": "whole"}}
    reply["referenced_tweets"] = [{"type": "replied_to", "id": "1"}]
    retweet = {"id": "3", "text": "RT @a: AT…", "referenced_tweets": [{"type": "retweeted", "id": "1"}]}
    page = {"data": [reply, retweet], "includes": {"tweets": [parent, {"id": "9", "text": "quoted"}]}}
    expected = [("1", "AT&T in Ohio &lt;3", None), ("2", "whole", "1"), ("3", "RT @a: AT&T in Ohio &lt;3", None)]
    assert thread(read(lines({"errors": [{"title": "disconnect"}]}, page, '{"data": {"id'))) == expected
    assert read.source.skipped.total() == 2
    assert thread(read(json.dumps(page | {"padding": ["x"] * 50_000}, indent=1))) == expected
    flat = reply | {"referenced_tweets": [parent | {"type": "replied_to"}]}
    assert thread(read(lines(flat))) == expected[:2]


def test_x_v1_and_the_archive(read):
    post = {"id_str": "2", "text": "cut…", "in_reply_to_status_id_str": "1"}
    streamed = lines({"limit": {"track": 5}}, post | {"extended_tweet": {"full_text": "A &amp; B"}})
    assert thread(read(streamed)) == [("2", "A & B", "1")]
    assert read.source.skipped.total() == 1
    archive = "window.YTD.tweets.part0 = " + json.dumps([{"tweet": post | {"full_text": "A &amp; B"}}], indent=2)
    assert thread(read(archive)) == [("2", "A & B", "1")]


def test_mastodon_gives_words_not_html(read):
    html = '<p>Hi <a href="x">@<span>ada</span></a><br>A &amp;amp; B</p><p>Bye</p>'
    status = {"id": "2", "content": html, "in_reply_to_id": "1", "account": {"acct": "bo"}}
    boost, picture = status | {"id": "3", "content": "", "reblog": status}, status | {"id": "4", "content": ""}
    assert thread(read(json.dumps([boost, picture]))) == [("2", "Hi @ada\nA &amp; B\n\nBye", "1")]
    assert read.source.skipped.total() == 1


def test_bluesky_feeds_threads_and_events(read):
    one, two = (f"at://did:a/app.bsky.feed.post/{n}" for n in (1, 2))
    parent = {"uri": one, "record": {"text": "Oslo"}}
    reply = {"uri": two, "record": {"text": "Yes", "reply": {"parent": {"uri": one}}}}
    expected = [(one, "Oslo", None), (two, "Yes", one)]
    assert thread(read(lines({"feed": [{"post": reply, "reply": {"root": parent, "parent": parent}}]}))) == expected
    assert thread(read(lines({"thread": {"post": parent, "replies": [{"post": reply}]}}))) == expected
    commit = {"collection": "app.bsky.feed.post", "rkey": "2", "record": reply["record"]}
    assert thread(read(lines({"did": "did:a", "commit": commit}))) == expected[1:]


def test_conll_with_ids_hashtags_and_other_schemes(read):
    one, two = read("# id = a b\n#\tO\n北\tB-LOC\n京\tI-LOC\n#Oslo\tB-LOC\n\n# id = 2\nHi\t_\n")
    assert (one.id, marked(one), two) == ("a b", [("北 京", "LOC"), ("#Oslo", "LOC")], Text("2", "Hi"))
    [text] = read("-DOCSTART- -X- O\n\nEU NNP I-ORG\nAda NNP I-PER\n# SYM O\nBo NNP S-PER\nCy NNP S-PER\n")
    assert marked(text) == [("EU", "ORG"), ("Ada", "PER"), ("Bo", "PER"), ("Cy", "PER")]


def test_work_that_was_cancelled_or_rejected_is_no_label(read):
    span = {"start": 0, "end": 3, "label": "X"}
    cancelled = {"was_cancelled": True, "result": [{"value": span | {"labels": ["X"]}}]}
    assert read(lines({"id": 7, "data": {"words": "Ada"}, "annotations": [cancelled]})) == [Text("7", "Ada")]
    assert read(lines({"text": "Ada", "spans": [span], "answer": "reject"}))[0].mentions is None


def test_labels_are_found_after_many_texts_without_any(read):
    texts = read(lines(*ROWS[:50], {"text": "Ada", "label": [[0, 3, "PER"]]}))
    assert marked(texts[-1]) == [("Ada", "PER")]


def workbook(path, cells):
    """`cells` is the XML of the rows."""
    office = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
    link = '<Relationships><Relationship Id="r" Type="' + office + '/{}" Target="{}"/></Relationships>'
    with zipfile.ZipFile(path, "w") as book:
        book.writestr("_rels/.rels", link.format("officeDocument", "xl/workbook.xml"))
        book.writestr("xl/_rels/workbook.xml.rels", link.format("worksheet", "worksheets/sheet1.xml"))
        sheets = '<sheets><sheet name="Posts" sheetId="1" r:id="r"/></sheets>'
        book.writestr("xl/workbook.xml", f'<workbook xmlns:r="{office}">{sheets}</workbook>')
        book.writestr("xl/worksheets/sheet1.xml", f"<worksheet><sheetData><row>{cells}</row></sheetData></worksheet>")
    return path


def cell(place, value):
    if isinstance(value, int):
        return f'<c r="{place}"><v>{value}</v></c>'
    return f'<c r="{place}" t="inlineStr"><is><t>{value}</t></is></c>'


def test_a_workbook_is_read_like_a_table(tmp_path):
    cells = {"A1": "Our posts", "A3": "ID", "B3": "Text", "C3": "likes", "A4": 7, "B4": "Café", "C4": 3}
    path = workbook(tmp_path / "upload", "".join(cell(*each) for each in cells.items()))
    assert list(read_texts(path)) == [Text("7", "Café", meta={"likes": "3"})]
    assert list(read_texts(workbook(path, ""))) == []
    with pytest.raises(Refusal, match="too big"):
        list(read_texts(workbook(path, cell("A1", "text") + cell("Z1000000", "stray"))))


def test_our_export_for_datasets_comes_back_without_its_fillers(read):
    row = {"id": "1", "text": "Ada", "reply_to": "", "status": "", "tokens": ["Ada"], "ner_tags": None}
    assert read(lines(row | {"mentions": None, "meta": '{"a":1}'})) == [Text("1", "Ada", meta={"a": 1})]


def test_a_handles_own_sigil_is_no_mention_in_conll(tmp_path):
    (tmp_path / "in.conll").write_text("@\tB-ORG\nnasa\tB-ORG\nin\tO\n@\tB-LOC\nOslo\tI-LOC\n")
    [text] = read_texts(tmp_path / "in.conll")
    assert [text.text[mention.start : mention.end] for mention in text.mentions] == ["nasa", "@ Oslo"]
