"""Saved experiments, lessons, and weights in and out."""
