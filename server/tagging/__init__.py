"""Teaching a project's tagger, and running it: in a process beside the server, and for `byname tag`."""
