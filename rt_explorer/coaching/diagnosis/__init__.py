"""What is wrong with a picture from someone else's tracer.

`diagnose` sets the case up, and `inquiry` works on it. It keeps an explanation, a few variants
of the right scene, and improves it in rounds: `search` tries the catalogue on a `probe` of
pixels, `fitting` and `regression` turn the continuous `knobs`, and `evidence` throws out whatever
does not predict her pixels. `omissions` asks whether an object is merely missing, and `locating`
describes the rest.
"""
