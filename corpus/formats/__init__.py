"""Files of texts, in and out."""

from corpus.formats.native import write_records as write_texts
from corpus.formats.readers import READERS, open_texts, read_texts

__all__ = ["READERS", "open_texts", "read_texts", "write_texts"]
