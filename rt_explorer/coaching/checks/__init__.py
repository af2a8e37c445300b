"""Checks of a student's own functions, a module for each kind."""
