"""Explanations and the HTML report."""
