"""Errors that a user can mend. The command line prints them without a traceback."""


class InputError(ValueError):
    """Bad input. The message names the place, the cause and the way out."""


class Caution(str):
    """A notice of something that the user probably did not want, which is shown apart from the routine ones."""


class TooLargeError(InputError, MemoryError):
    """Work refused before it starts, because it cannot fit."""


class NotInstalledError(InputError):
    """A method needs an optional package."""


class MemoryLimitError(TooLargeError):
    """Work that would fit if the process had more memory."""
