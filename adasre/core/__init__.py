"""What every other part speaks of: instances, relations, errors, limits, progress and runners."""
