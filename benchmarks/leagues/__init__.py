"""The plain strategies and tricks of each text, a file each, for `benchmarks.league`."""
