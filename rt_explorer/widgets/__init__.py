"""The explorer. Its state and render loop work without a browser."""
