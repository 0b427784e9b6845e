"""Whole jobs, from a user's file to a result. The CLI and the project both call these."""
