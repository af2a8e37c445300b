"""The ray tracer, a module for each lecture topic. Start with `trace`.

Kernels work on a packet of neighboring rays at once. A value is either one number for the whole
packet (a sphere's radius) or one number for each ray (t), held in the lanes of a SIMD register.
The whole packet takes a branch, `if any_of(mask)`, and `where(mask, a, b)` lets rays disagree.

Every kernel is also an ordinary Python function of NumPy arrays, so it can be called, and stepped
through, as it stands.
"""
