import bz2
import csv
import gzip
import io
import json

import msgspec
import pytest

from corpus.errors import Refusal
from corpus.formats.entities import read_entity_file
from corpus.formats.entity_table import write_entity_table
from corpus.records import Alias, Entity

CAFE = Entity("Café Müller", "org", None, "a troupe, in Wuppertal", aliases=["CM", "Müller"])
TABLE = 'name,type,description,aliases\nCafé Müller,org,"a troupe, in Wuppertal",CM|Müller\n'


@pytest.fixture
def read(tmp_path):
    def read(content, *arguments, **options):
        (tmp_path / "kb").write_bytes(content.encode() if isinstance(content, str) else content)
        return list(read_entity_file(tmp_path / "kb", *arguments, **options))

    return read


@pytest.mark.parametrize(
    "content",
    [
        TABLE,
        TABLE.encode("utf-8-sig"),
        TABLE.encode("utf-16"),
        gzip.compress(TABLE.encode(), mtime=0),
        f"```csv\n{TABLE}```\n",
        msgspec.json.format(msgspec.json.encode([CAFE])),
        "Name\n\n;;\n ALIASES ;Name;Entity Type;Description\r\n;;;\r\nCM|Müller;Café Müller;org;a troupe, in Wuppertal",
        "no\tlabel\ttype\tdescription\taliases\n1\t Café Müller \torg\ta troupe, in Wuppertal\tCM; Müller\t\t\n",
        '\n{"Name": "Café Müller", "type": "org", "url": null, "description": "a troupe, in Wuppertal", '
        '"aliases": ["CM", "Müller"]}\n',
    ],
)
def test_files_as_people_save_them(read, content):
    assert read(content) == [CAFE]


def test_options_settle_what_is_unclear(read):
    assert read(TABLE.encode("cp1252"), "windows-1252") == [CAFE]
    assert read(TABLE.replace("CM|Müller", '"CM, Müller"'), alias_separator=",") == [CAFE]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (TABLE.encode("cp1252"), "line 2: .*--encoding"),
        ("who,what\nAda,PER\n", "'who', 'what'.*\"name\""),
        ("name,what\nAda,PER\n", "'name', 'what'.*\"type\""),
        ("name,Name,type\nAda,Bo,PER\n", "two of the columns"),
        ("name,type\nAda,PER\nParis, Texas,LOC\n", "line 3: more cells"),
        ('name,type\n"Ada,PER\nBo,PER\n', "line 2: .*quotation"),
        ('name,aliases\nAda,"A, B"\n', "line 2: .*--alias-separator"),
        ("name,type\n,PER\n", "line 2: .*name"),
        ('{"name": "Ada"}\n{"name": "Bo", "url": "javascript:alert(1)"}', "line 2: .*https://"),
        ('{"name": "Ada", "wikidata": "Ada"}', "line 1: .*Q90"),
        ('{"text": "A post"}', 'line 1: .*no "name"'),
        ('[\n{"type": "item", "id": "Q1", "labels": {', "line 2: .*one whole item"),
        (gzip.compress(TABLE.encode(), mtime=0)[:-12], "cut short"),
    ],
)
def test_a_mistake_names_its_line_and_cure(read, content, message):
    with pytest.raises(Refusal, match=message):
        read(content)


def item(id, labels, *classes, **more):
    snaks = [{"datavalue": {"value": {"numeric-id": number}}} if number else {} for number in classes]
    labels = {language: {"language": language, "value": value} for language, value in labels.items()}
    claims = {"P31": [{"mainsnak": snak} for snak in snaks]} if snaks else []
    return json.dumps({"type": "item", "id": id, "labels": labels, "descriptions": [], "claims": claims, **more})


ITEMS = [
    item("Q1", {"mul": "Ada Lovelace"}, None, 5, aliases={"mul": [{"value": "Ada"}], "fr": [{"value": "Comtesse"}]}),
    item("Q2", {"en": "Vienna", "fr": "Vienne"}, 43229, 515),
    item("Q3", {"en": "joy"}),
    item("Q4", {"de": "Freude"}),
    item("Q6", {"en": "Vienna"}, 4167410),
    item("P7", {"en": "father"}),
]
DUMP = "[\n" + ",\n".join(ITEMS) + "\n]\n"


@pytest.mark.parametrize(
    "content",
    [
        DUMP,
        msgspec.json.format(DUMP),
        DUMP.replace("\n", ""),
        "\n".join(ITEMS),
        gzip.compress(DUMP.encode(), mtime=0),
        bz2.compress(DUMP.encode()),
    ],
)
def test_a_wikidata_dump_keeps_a_label_in_no_one_language(read, content):
    assert read(content) == [
        Entity("Ada Lovelace", "PERSON", wikidata="Q1", aliases=["Ada"]),
        Entity("Vienna", "LOCATION", wikidata="Q2"),
        Entity("joy", "OTHER", wikidata="Q3"),
    ]


def test_a_dump_by_language_and_class(read):
    assert [entity.name for entity in read(DUMP, language="fr-CA")] == ["Ada Lovelace", "Vienne"]
    assert [entity.name for entity in read(DUMP, classes={"Q515", "Q99"})] == ["Vienna"]


def test_markup_stays_text_in_a_spreadsheet_and_comes_back(read):
    alias = Alias("@ada", ["-1", "'=quoted"], ["1234567890123456789"])
    entity, out = Entity("=1+1", "OTHER", "e1", "<img src=x onerror=alert(1)>", aliases=[alias]), io.BytesIO()
    write_entity_table([entity], out)
    _, row = csv.reader(io.StringIO(out.getvalue().decode()))
    assert not any(cell.startswith(tuple("=+-@")) for cell in row)
    assert read(out.getvalue()) == [entity]
