web: python -m server.cli serve --host 0.0.0.0
