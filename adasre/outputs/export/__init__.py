"""The graph in other tools' formats."""
