"""Simulated players against the real server, over real sockets."""
