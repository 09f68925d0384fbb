"""What all addresses share."""

import json
from collections.abc import Mapping
from typing import TypeVar

from fastapi import HTTPException
from fastapi.responses import Response

Entry = TypeVar("Entry")


def find(entries: Mapping[str, Entry], key: str) -> Entry:
    if key not in entries:
        raise HTTPException(404)
    return entries[key]


def as_json(**content: object) -> Response:
    """In ASCII, which can hold even half of a character from a damaged file."""
    return Response(json.dumps(content), media_type="application/json")


def as_title(typed: str) -> str:
    return " ".join(typed.replace("\0", "").split())[:100]
