"""What a user can see of the command. A release's record and the tests both look through here."""

import re
from collections.abc import Iterator


def flags_in(help_text: str) -> Iterator[str]:
    """Each flag, and `--flag=word` for each word that it offers."""
    for flag, words in re.findall(r"^ +(?:-\w, )?(--[\w-]+) ?(\S*)", help_text, re.MULTILINE):
        yield flag
        if "|" in words:
            yield from (f"{flag}={word}" for word in words.split("|"))


def keys_in(value: object, path: str = "") -> Iterator[str]:
    """The path of each JSON value, with its kind."""
    if isinstance(value, dict):
        for key, member in value.items():
            yield from keys_in(member, f"{path}.{key}")
    elif isinstance(value, list):
        yield f"{path}: array"
        for item in value:
            yield from keys_in(item, f"{path}[]")
    elif isinstance(value, bool):
        yield f"{path}: boolean"
    elif value is not None:
        yield f"{path}: {'string' if isinstance(value, str) else 'number'}"
    if path:
        yield path


def content_of(text: str) -> list[str]:
    """A text file's lines, less Matrix Market's comments."""
    return [line for line in text.splitlines() if not re.match(r"%(?!%)", line)]
