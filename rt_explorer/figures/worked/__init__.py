"""A ray's arithmetic, as a lecturer would write it on the board: formula, numbers, result.

Results are read from the tracer's record. The numbers beside them only show how they came about.
"""
