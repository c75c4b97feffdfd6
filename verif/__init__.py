"""Checks of the core against independent references. docs/verification.md says what each one covers."""
