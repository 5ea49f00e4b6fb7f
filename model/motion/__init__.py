"""Carrying out orders: measured moves on a table, or a flowing crowd and its traffic."""
