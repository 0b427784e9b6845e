"""Table 4 and Figure 1 of Zeng & Song (2021), and the speed of the CNN."""
