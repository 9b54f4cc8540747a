"""The reasons to return: a summary for the game's screens, leaderboards and profiles."""
