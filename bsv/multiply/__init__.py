"""Generates, checks and measures the multipliers of bsv/multipliers (`make multiplier`)."""
