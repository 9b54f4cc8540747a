"""Guests, passwords, sign-ins and one-time links."""
