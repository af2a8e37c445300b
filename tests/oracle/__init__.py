"""A slow, plain float64 tracer to judge the real one by. It shares no code with it."""
