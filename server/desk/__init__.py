"""The researcher's desk: running a study from the browser."""
