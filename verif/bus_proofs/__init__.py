"""Proofs by induction about the server build's bus ports and job manager. The claims are in the .sv files."""
