"""JSON, decoded straight into typed structures."""

import json
import re
from typing import Any, TypeVar

import msgspec

from touchline.etl.feed import FeedError

T = TypeVar("T")


def as_utf8(data: bytes, errors: str = "strict") -> bytes:
    """JSON in any Unicode encoding, as UTF-8. `errors` is as in `bytes.decode`."""
    encoding = json.detect_encoding(data)
    try:
        return data if encoding == "utf-8" else data.decode(encoding, errors).encode()
    except UnicodeError as error:
        raise FeedError(f"is not valid {encoding}: {error}") from None


def json_keys(head: bytes) -> set[str]:
    """The keys, at any depth, in the first bytes of a JSON file. They tell feeds apart."""
    return {key.decode() for key in re.findall(rb'"(\w+)"\s*:', head)}


def is_object(data: bytes) -> bool:
    """Whether this JSON is an object, and not an array."""
    return bool(re.match(rb"\s*\{", data))


def parse_json(data: bytes, shape: type[T], place: str = "") -> T:
    """Decode UTF-8 JSON into the type `shape`. A number may come as a string.

    If it does not fit, the FeedError gives `place` and the path to the bad field.
    """
    try:
        return msgspec.json.decode(data, type=shape, strict=False)
    except msgspec.ValidationError as error:
        raise _invalid(error, place) from None
    except msgspec.DecodeError as error:
        raise FeedError(f"is cut short or is not well-formed JSON: {error}", place) from None
    except UnicodeError:
        raise FeedError("is not UTF-8, as JSON must be", place) from None
    except RecursionError:
        raise FeedError("is nested too deeply", place) from None


def parse_embedded_json(text: str, start: int) -> Any:
    """Decode the JSON value that begins at `start` in `text`, such as one in a page's script."""
    try:
        return json.JSONDecoder().raw_decode(text, start)[0]
    except ValueError as error:
        raise FeedError(f"is cut short or is not well-formed JSON: {error}") from None
    except RecursionError:
        raise FeedError("is nested too deeply") from None


def convert(parsed: object, shape: type[T], place: str = "") -> T:
    """As `parse_json`, for dicts and lists that are already parsed."""
    try:
        return msgspec.convert(parsed, shape, strict=False)
    except msgspec.ValidationError as error:
        raise _invalid(error, place) from None


def _invalid(error: msgspec.ValidationError, place: str) -> FeedError:
    cause, _, path = str(error).partition(" - at ")
    return FeedError(cause, ", ".join(filter(None, [place, path.strip("`")])))
