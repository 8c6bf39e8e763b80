"""Downloads one file, following no redirect that leaves the allowed origins."""

import urllib.error
import urllib.request
from collections.abc import Collection
from http.client import HTTPException
from typing import Any

from autograder.errors import Unreadable
from autograder.files import MAX_FILE_BYTES, MB

TIMEOUT_SECONDS = 30


class _StayOnGitHub(urllib.request.HTTPRedirectHandler):
    def __init__(self, origins: Collection[str]) -> None:
        self._origins = origins

    def redirect_request(self, request: Any, stream: Any, code: int, message: str, headers: Any, address: str) -> Any:
        if not any(address.startswith(f"{origin}/") for origin in self._origins):
            raise Unreadable("leads away from GitHub, so it was not fetched.")
        return super().redirect_request(request, stream, code, message, headers, address)


def download(address: str, origins: Collection[str]) -> bytes:
    try:
        with urllib.request.build_opener(_StayOnGitHub(origins)).open(address, timeout=TIMEOUT_SECONDS) as response:
            data: bytes = response.read(MAX_FILE_BYTES + 1)
            is_cut_off = bool(response.length)
    except urllib.error.HTTPError as error:
        cause = "it is private or does not exist" if error.code == 404 else f"GitHub answered {error.code}"
        raise Unreadable(f"could not be fetched: {cause}.") from None
    except (OSError, HTTPException) as error:
        raise Unreadable(f"could not be fetched ({getattr(error, 'reason', error)}). Grade again to retry.") from None
    if len(data) > MAX_FILE_BYTES:
        raise Unreadable(f"is larger than the limit of {MAX_FILE_BYTES // MB} MB.")
    if is_cut_off:
        raise Unreadable("could not be fetched whole. Grade again to retry.")
    return data
