"""Seeded random programs, which must mean the same on the model and on the RTL however they are laid out and run."""
