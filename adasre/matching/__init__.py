"""The one chain that accepts a pair: shortlist, verify, decide."""
