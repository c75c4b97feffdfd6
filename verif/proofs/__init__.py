"""Proofs about the generated Verilog. docs/results/proofs.md states them, and `python -m verif.proofs` runs them."""
