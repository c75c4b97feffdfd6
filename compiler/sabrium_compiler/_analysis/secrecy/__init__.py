"""The constant-time check. docs/program/constant-time.md has its rules."""
