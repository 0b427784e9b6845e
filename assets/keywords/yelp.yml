# From Table 2 of Zeng & Song (2021).
positive: [terrific, amazing, awesome]
negative: [horrible, worst, bad]
