"""Findings as data."""
