"""What every page stands on: the guard, the sign-in cookie, error pages, uploads and static files."""
