"""The C library of the shipped schemes, and the generator of its calls."""
