"""What lets several workers run one game. The database is the truth: any note between workers may be lost."""
