from cardenvs.compiler.cache import *


def note_sources(function: object) -> None:
    """There is nothing to note: a driver's digest is taken from the functions themselves."""
