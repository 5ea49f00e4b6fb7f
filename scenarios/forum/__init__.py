"""Slavers hunt a gang's wounded through a Roman crowd."""

from .rules import Forum

__all__ = ["Forum"]
