"""Live play. Every action takes one path: `sockets` validates, `referee` commits, and then players are told."""
