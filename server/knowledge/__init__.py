"""The knowledge base's pages: browsing, explaining a post, and the staff's forms."""
