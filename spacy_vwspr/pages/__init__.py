"""Findings as HTML. Nothing here scores, parses or reads a corpus."""
