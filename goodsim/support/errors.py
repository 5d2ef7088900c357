"""Errors that a user can mend. The command line prints them without a traceback."""


class InputError(ValueError):
    """Bad input. The message names the place, the cause and the way out."""


class TooLargeError(InputError, MemoryError):
    """Work refused before it starts, because it cannot fit."""


class MemoryLimitError(TooLargeError):
    """Work that would fit if the process had more memory."""
