"""The commands `sweep`, `report`, `balance` and `readings`."""

import typer

app = typer.Typer()
