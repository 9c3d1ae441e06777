"""Errors that a user can act on."""


class LoamError(Exception):
    """Something could not be done. The message names the cause and what to do next."""


class ConflictError(LoamError):
    """A file changed between our reading it and our writing it."""
