"""What every other part uses: array types, errors, limits, settings and the kernel compiler."""
