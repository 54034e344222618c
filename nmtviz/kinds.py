"""Checks a value that was read from a file against a type annotation."""

from typing import Any, get_args, get_origin


def is_a(value: Any, kind: Any) -> bool:
    """A whole number passes for a float, but true and false pass for no number."""
    outer = get_origin(kind) or kind
    if type(value) is not outer:
        return kind is Any or (type(value), outer) == (int, float)
    items = value.values() if outer is dict else value if outer is list else ()
    return all(is_a(item, get_args(kind)[-1]) for item in items)
