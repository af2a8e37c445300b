"""Scenes to arrays, and arrays to frames and ray trees."""
