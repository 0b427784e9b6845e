# From Table 2 of Zeng & Song (2021).
positive: [great, fantastic, awesome]
negative: [poor, worst, bad]
