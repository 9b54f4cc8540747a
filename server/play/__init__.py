"""Live play. Every action takes one path: `events` validates, `referee` commits, and then players are told."""
