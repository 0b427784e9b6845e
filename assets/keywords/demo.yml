# Keywords for film reviews. Copy this file to write your own.
positive: [great, excellent, wonderful, brilliant, best]
negative: [awful, terrible, boring, worst, bad, waste of time]
