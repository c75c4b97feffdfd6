"""Writers of the files that derive from the instruction set's description."""
