"""The exceptions that the library's errors become."""


class Error(Exception):
    """Anything that trompe raises."""


class InputError(Error, ValueError):
    """An argument or a file is wrong."""


class UnavailableError(Error, OSError):
    """Something from outside, such as a model's weights, is not to be had."""
