# The default keywords: each label with its words or phrases.
positive: [great, excellent, amazing, wonderful, fantastic, perfect, best, awesome]
negative: [terrible, awful, horrible, worst, bad, poor, disappointing, useless]
