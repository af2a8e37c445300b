"""Sweeps, bookmarks and handouts."""
