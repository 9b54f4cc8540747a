"""The rules: rounds, the match, wire messages and what each player may see."""
