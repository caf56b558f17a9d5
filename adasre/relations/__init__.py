"""From seeds, answers and settings to the relations that a run learns."""
