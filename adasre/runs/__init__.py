"""A run's folder: its record, extractors and answers, and what may be written where."""
