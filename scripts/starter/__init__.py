"""Builds the starter model. No label is read."""
