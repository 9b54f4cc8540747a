"""The knowledge base: entities, aliases, search and hints."""
