"""The error that a user can act on."""


class AdasreError(Exception):
    """Names the fault, the value and the remedy. The command line prints it without a traceback."""
