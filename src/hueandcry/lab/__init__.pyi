from .sweeping import sweep as sweep
