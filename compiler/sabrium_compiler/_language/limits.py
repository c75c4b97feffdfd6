"""What the assembler refuses, so that no input keeps it busy for more than a few seconds."""

SOURCE_BYTES = 128 * 1024  # of all files together
LINE_CHARACTERS = 4096
EXPRESSION_DEPTH = 64
NESTING_DEPTH = 64  # of blocks, macro calls and includes together
EXPANSION_STEPS = 200_000  # statements, loop turns and terms of expressions
STEPS_PER_INCLUDE = 50
BYTES_PER_STEP = 64  # of literal bytes that a function gives
STEPS_PER_RING = 200
PROGRAMS_COUNTED = 4  # a program that does not fit is expanded up to this many times the room, to report its size
ARRAY_DIMENSIONS = 8
INTEGER_BITS = 128
DECLASSIFICATIONS = 1024  # each operand of each expansion is one, or one for each of its slots
