"""The generated cell: packs code and its modules into one line, unpacks it, and compares two releases."""

import ast
import base64
import bz2
import json
import re

from autograder import __version__
from autograder.course.tutored import OWN_TEXT_IDS
from autograder.notebooks.cells import Json
from autograder.notebooks.generated import GENERATED_END, GENERATED_START
from autograder.release.bundle import Bundle

# Under another name, so that an installed copy of the package is left alone.
_OUR_IMPORT = re.compile(r"(?m)^(\s*from )autograder\b")
_PACKED = re.compile(r'(?m)^exec\(_bz2\.decompress\(_base64\.b85decode\("([^"]+)"\)\)\)$')

# Any Python 3 can read this much, so an old one gets as far as the message.
_LOADER = """\


def _course_install(name, sources, needs_widgets=False):
    import sys
    from importlib.util import find_spec, spec_from_loader

    class Problem(Exception):
        def _render_traceback_(self):
            return [str(self)]

    if sys.version_info < (3, 10):
        raise Problem(
            "This notebook needs Python 3.10 or newer, and this is Python %d.%d. "
            "Choose a newer kernel, or open the notebook in Colab." % sys.version_info[:2]
        )
    if needs_widgets and not find_spec("ipywidgets"):
        raise Problem(
            "The board needs the package ipywidgets, which this Python lacks. No mark depends on it. "
            "To get it, run  %pip install ipywidgets  in a new cell, reload the page, and run this cell again."
        )

    class Finder:
        course_package = name

        def find_spec(self, module, path=None, target=None):
            if module in sources:
                return spec_from_loader(module, self, is_package=True)

        def create_module(self, spec):
            return None

        def exec_module(self, module):
            module.__package__ = module.__name__.rpartition(".")[0]
            exec(compile(sources[module.__name__], module.__name__, "exec"), vars(module))

    for module in sources:
        sys.modules.pop(module, None)
    sys.meta_path[:] = [Finder(), *(f for f in sys.meta_path if getattr(f, "course_package", "") != name)]
"""


def generated_cell(title: str, purpose: str, package: str, code: str, bundle: Bundle, packs_code: bool = False) -> str:
    """A cell that runs `code`, with the bundle's modules under the name `package`.

    An author's code is not packed, since nbgrader has yet to take its solutions and hidden tests out.
    """
    code = _OUR_IMPORT.sub(rf"\1{package}", code)
    renamed = {
        package + name.removeprefix("autograder"): _OUR_IMPORT.sub(rf"\1{package}", text)
        for name, text in bundle.sources.items()
    }
    table = "".join(
        f"    {name!r}: {json.dumps(text, ensure_ascii=False)},\n" for name, text in sorted(renamed.items())
    )
    install = f'_course_install("{package}", {{\n{table}}}, {bundle.needs_widgets})'
    program = "\n".join([_LOADER, install, code if packs_code else ""])
    packed = base64.b85encode(bz2.compress(program.encode())).decode()  # bz2 packs a fifth smaller than zlib.
    lines = [
        f"#@title {title}",
        GENERATED_START,
        f"# {purpose}",
        "# It installs nothing. Its long line is the course's code, packed so that this notebook is one file.",
        f"# Version {__version__}",
        "import base64 as _base64, bz2 as _bz2",
        f'exec(_bz2.decompress(_base64.b85decode("{packed}")))',
        *([] if packs_code else [code]),
        GENERATED_END,
    ]
    return "\n".join(lines)


def unpacked(source: str) -> str:
    """The cell's source with its packed line decompressed. A cell without such a line is returned unchanged."""
    return _PACKED.sub(lambda line: bz2.decompress(base64.b85decode(line[1])).decode(), source)


def modules_in(statement: ast.stmt) -> dict[str, str] | None:
    """The sources that a statement of an unpacked cell installs, if it is the one that does."""
    match statement:
        case ast.Expr(ast.Call(ast.Name("_course_install"), [_, table, *_])):
            return dict(ast.literal_eval(table))
    return None


def same_release(one: bytes, other: bytes) -> bool:
    """Whether two releases match outside this package's inlined code, so that an upgrade makes neither stale."""
    try:
        return release_content(one) == release_content(other)
    except (
        ValueError,
        SyntaxError,
        LookupError,
        TypeError,
        AttributeError,
        OSError,
    ):  # It is damaged, or was edited.
        return False


def release_content(released: bytes) -> list[object]:
    """A released notebook's cells, without this package's inlined code and its own instructions."""
    return [_cell_content(cell) for cell in json.loads(released)["cells"]]


def _cell_content(cell: Json) -> object:
    source = "".join(cell["source"])
    if cell.get("id") in OWN_TEXT_IDS:
        return cell["id"]
    if GENERATED_START not in source:
        return cell
    statements = [node for node in ast.parse(unpacked(source)).body if not _is_ours(node)]
    return cell["id"], source.partition("\n")[0], list(map(_statement_content, statements))


def _is_ours(statement: ast.stmt) -> bool:
    match statement:
        case ast.FunctionDef("_course_install") | ast.ImportFrom(names=[ast.alias(asname="_course_start")]):
            return True
        case ast.Import([ast.alias(asname="_base64"), _]):
            return True
    return False


def _statement_content(statement: ast.stmt) -> object:
    if (modules := modules_in(statement)) is not None:
        return {name: text for name, text in modules.items() if ".assignment." in name}
    match statement:
        case ast.Expr(ast.Call(ast.Name("_course_start"), arguments)):  # Its options are this package's.
            return list(map(ast.dump, arguments))
    return ast.dump(statement)
