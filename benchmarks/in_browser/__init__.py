"""The parts of `benchmarks/browser.py`: what runs in the kernel, in the page, and between them."""
