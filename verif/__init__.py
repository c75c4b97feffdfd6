"""Checks of the core against independent references. docs/results/verification.md says what each one covers."""
