# Use with: --keywords three-classes
positive: [great, excellent, amazing, wonderful, fantastic, perfect, best, awesome]
neutral: [okay, ok, average, mediocre, decent, so so, not bad, not great, nothing special, mixed feelings]
negative: [terrible, awful, horrible, worst, bad, poor, disappointing, useless]
