"""Texts and labels on their way in and out. These block, so pages reach them by running a command."""
