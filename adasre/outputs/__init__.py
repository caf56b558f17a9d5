"""Matches as tables, as a report, and in other tools' formats."""
