"""Files of texts, in and out."""

from corpus.formats.native import read_texts
from corpus.formats.native import write_records as write_texts

__all__ = ["read_texts", "write_texts"]
