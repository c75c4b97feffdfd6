"""A simulated RISC-V system, on which firmware runs the C library beside PQClean."""
