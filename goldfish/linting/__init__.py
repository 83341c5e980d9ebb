"""The rules of the course, applied to real histories in any provider's format."""

from goldfish.messages.shape import Messages


def from_provider(fields: object, provider: str | None = None) -> Messages:
    """A provider's conversation as a new list in the course's shape: the inverse of `to_provider`.

    `fields` is a request body or a bare list, of dicts or of the SDK's own objects. With no
    `provider`, the format is detected as `lint` detects it. A message that is faulty, or that the
    shape cannot hold, raises InvalidMessages with its index.
    """
    # Imported here so that `import goldfish` does not pay for the readers.
    from goldfish.linting.convert import convert

    return convert(fields, provider)
