"""From stored moves to labels, promotions, briefs and pending points. Runs outside the event loop's process.

All its state is in the database, so the server's job and a command may run at once: the first to commit a batch wins.
"""
