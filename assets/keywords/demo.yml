# The demo uses the default keywords. Copy this file to write your own.
positive: [great, excellent, amazing, wonderful, fantastic, perfect, best, awesome]
negative: [terrible, awful, horrible, worst, bad, poor, disappointing, useless]
