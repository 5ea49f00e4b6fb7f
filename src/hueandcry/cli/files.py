"""The commands `new`, `check` and `export`."""

import typer

app = typer.Typer()
