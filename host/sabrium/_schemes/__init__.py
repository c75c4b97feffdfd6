"""The shipped schemes and their keys, run through a session."""
