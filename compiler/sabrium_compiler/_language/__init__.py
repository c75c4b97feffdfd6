"""The assembly language: from source text to a flat program."""
