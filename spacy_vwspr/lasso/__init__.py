"""The Data Shared Lasso."""
