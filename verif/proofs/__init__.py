"""Proofs about the generated Verilog. docs/proofs.md states them, and `python -m verif.proofs` runs them."""
