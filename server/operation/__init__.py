"""Running a server: health, metrics, logs, backups and moving house."""
