"""Proofs by induction about the server's ports and job manager, and about the vault. The claims are in .sv files."""
