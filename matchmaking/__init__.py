"""The lobby, pairing, and dealing texts and recorded partners."""
