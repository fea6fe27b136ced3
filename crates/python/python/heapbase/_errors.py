"""The exceptions, and which of them each code gets."""


class Error(Exception):
    """The base of heapbase's exceptions.

    Attributes:
        code: A stable name for the cause, such as "outside_table".
        generate: The `heapbase generate` command that makes the missing or damaged table, or None.
        index: The number of the bad row of a batch, or None.
    """

    __module__ = "heapbase"

    code: str = ""
    generate: str | None = None
    index: int | None = None


class PositionError(Error, ValueError):
    """What was given is no position of the game."""

    __module__ = "heapbase"


class NotCoveredError(Error, LookupError):
    """No table at hand holds the position."""

    __module__ = "heapbase"


class BadTableError(Error):
    """The file is damaged or wrong, is not a table, needs a later heapbase, or changed while it was open."""

    __module__ = "heapbase"


class FileError(Error, OSError):
    """A file or folder could not be read or written."""

    __module__ = "heapbase"


class RequestError(Error, ValueError):
    """The request makes no sense, or is past a limit."""

    __module__ = "heapbase"


class UnknownError(RequestError):
    """A search or a proof ended with the answer still open. More `seconds` may settle it.

    Attributes:
        cause: Why `prove` has no proof: "out_of_reach", "no_automaton", "out_of_room" or "tested".
        tested_to: The height to which a conjecture that could not be proved was tested, or None.
    """

    __module__ = "heapbase"

    cause: str | None = None
    tested_to: int | None = None


class RefutedError(Error):
    """A conjecture is false.

    Attributes:
        counterexample: The least position for which it fails.
        outcome: That position's true outcome.
    """

    __module__ = "heapbase"

    counterexample: tuple[int, ...] = ()
    outcome: str = ""


class _TooLargeError(RequestError, MemoryError):
    """The result would not fit in memory."""


_CLASSES: dict[str, type[Error]] = {
    "bad_position": PositionError,
    "line_too_long": PositionError,
    "rising_row": PositionError,
    "no_table": NotCoveredError,
    "outside_table": NotCoveredError,
    "changed": BadTableError,
    "damaged": BadTableError,
    "not_a_table": BadTableError,
    "unsupported": BadTableError,
    "wrong_value": BadTableError,
    "io": FileError,
    "unknown": UnknownError,
    "refuted": RefutedError,
}


def exception(code: str, message: str, generate: str | None) -> Error:
    """The exception for a failure of the compiled module."""
    error = _CLASSES.get(code, RequestError)(message)
    error.code, error.generate = code, generate
    return error


def no_room(message: str) -> Error:
    """The exception for a result that would not fit in memory."""
    error = _TooLargeError(message)
    error.code = "too_large"
    return error


def in_row(error: Error, index: int) -> Error:
    """`error`, as that of row `index` of a batch."""
    error.args, error.index = (f"row {index}: {error}",), index
    return error
