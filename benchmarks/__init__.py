"""Speed and realism, measured beside each peer. Run `python -m benchmarks`."""
