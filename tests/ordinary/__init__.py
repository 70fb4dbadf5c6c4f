"""A seeded generator of ordinary scenes, all of which must finish. Try `python3 -m tests.ordinary --help`."""
