"""Files to scenes and back, a module for each format."""
