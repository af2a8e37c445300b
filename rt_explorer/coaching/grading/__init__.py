"""A whole class: every student's picture of every scene."""
