"""The first value at which the rays that a student printed depart from the tracer's."""
