"""The background processes that run beside the server, and what keeps them alive."""
