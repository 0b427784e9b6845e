"""A corpus's verdicts by aspect, group and period, and the differences that are not chance."""
