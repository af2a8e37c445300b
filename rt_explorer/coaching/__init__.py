"""Help for a student whose own tracer draws the wrong picture."""
