# Use with: --keywords five-stars
5: [excellent, amazing, perfect, best, wonderful]
4: [good, nice, solid, enjoyable, pretty good]
3: [okay, average, mediocre, decent, so so, not bad]
2: [disappointing, disappointed, poor, boring, not good]
1: [terrible, awful, worst, garbage, waste of money]
