"""Texts, mentions, tokens and file formats."""
