"""The commands `serve`."""

import typer

app = typer.Typer()
