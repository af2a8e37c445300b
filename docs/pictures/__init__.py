"""Makes the manual's pictures. `__main__.py` says how to run it."""
