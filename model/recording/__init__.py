"""Recordings: one SQLite file of plain data, written as the run goes."""
