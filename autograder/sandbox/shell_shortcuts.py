"""Spares a shell work that cannot change what a cell does."""

import os
import re
import zlib
from typing import Any

from ipykernel.compiler import get_tmp_directory

_MAY_BE_MAGIC = re.compile(r"(?m)^[^\S\n]*[%!?,;/]|=[\s\\]*[%!]|\?\s*(#|\\|$)")


def take_shortcuts(shell: Any) -> None:
    """Each cell would be tokenised in search of magics, compiled in search of `await`, and hashed in pure Python."""
    manager = shell.input_transformer_manager
    translate, should_await = manager.do_token_transforms, shell.should_run_async
    manager.do_token_transforms = lambda lines: translate(lines) if may_be_magic(lines) else lines
    shell.should_run_async = lambda source, **options: may_await(source) and should_await(source, **options)
    shell.compile.get_code_name = lambda source, *_: _file_name(source)


def may_be_magic(lines: list[str]) -> bool:
    return bool(_MAY_BE_MAGIC.search("\n".join(lines)))


def may_await(source: str) -> bool:
    return "await" in source or "async" in source


def _file_name(source: str) -> str:
    return os.path.join(get_tmp_directory(), f"{zlib.crc32(source.encode(errors='replace'))}.py")
