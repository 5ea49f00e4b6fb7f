"""What wargames played on a table have in common: the tape, the bases, the dice."""
