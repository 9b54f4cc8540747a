"""Times every feature through each interface, on a small and a large generated project."""
