"""Files of texts, out. Each format is one module with a `WRITER`."""

from corpus.formats.writers import conll, csv, doccano, huggingface, label_studio, native, prodigy, spacy
from corpus.formats.writers.writer import Writer

WRITERS: dict[str, Writer] = {
    "native": native.WRITER,
    "csv": csv.WRITER,
    "conll": conll.WRITER,
    "doccano": doccano.WRITER,
    "label-studio": label_studio.WRITER,
    "prodigy": prodigy.WRITER,
    "huggingface": huggingface.WRITER,
    "spacy": spacy.WRITER,
}

__all__ = ["WRITERS", "Writer"]
