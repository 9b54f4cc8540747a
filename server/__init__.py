"""Pages, sockets, accounts, background jobs, simulation runs and the command line."""
