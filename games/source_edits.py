"""The edits that a new version makes to an author's Python files. All else stays as written."""

import ast
from collections.abc import Collection, Iterator
from importlib.util import resolve_name

Edit = tuple[ast.stmt | ast.expr, str]
"""A node, and the text that takes its place."""

TAKE_A_MODULE_NAME = {"files", "get_data", "import_module", "open_text", "read_text"}


def with_version(code: bytes, version: int) -> bytes | None:
    """With that version in `GAME = Game(...)`, or None if the file makes no such call."""
    made = _assigned(ast.parse(code), "GAME")
    if not (isinstance(made, ast.Call) and _called(made) in ("Game", "replace") and made.keywords):
        return None
    given = {keyword.arg: keyword for keyword in made.keywords}
    if "version" in given:
        return _edited(code, [(given["version"].value, str(version))])
    last = given.get("kind", made.keywords[-1])
    indent = code.splitlines()[last.lineno - 1][: last.col_offset].decode()
    gap = f"\n{indent}" if indent.isspace() else " "
    return _edited(code, [(last.value, f"{_text_of(code, last.value)},{gap}version={version}")])


def with_version_replaced(code: bytes, version: int) -> bytes:
    """For a `GAME` that is made in some other way."""
    code = _with_import(code, "import dataclasses")
    return code + f"\nGAME = dataclasses.replace(GAME, version={version})\n".encode()


def with_earlier(code: bytes, name: str, *, relative: bool) -> bytes:
    """With the module of this name imported, and its game added to `EARLIER`."""
    code = _with_import(code, f"from . import {name}" if relative else f"import {name}")
    listed = _assigned(ast.parse(code), "EARLIER")
    if listed is None:
        return code + f"\nEARLIER = [{name}.GAME]\n".encode()
    if isinstance(listed, ast.List | ast.Tuple):
        items = [_text_of(code, item) for item in listed.elts]
    else:
        items = [f"*({_text_of(code, listed)})"]
    return _edited(code, [(listed, f"[{', '.join([*items, f'{name}.GAME'])}]")])


def without_earlier(code: bytes) -> bytes:
    """Without `EARLIER` and the imports that only it uses, so that a version can be deleted."""
    tree = ast.parse(code)
    listing = next((n for n in tree.body if _assigned(ast.Module([n], []), "EARLIER")), None)
    rest = [node for node in tree.body if node is not listing]
    used = {name for node in rest for name in _names_in(node)}
    if listing is None or "EARLIER" in used:
        return code
    unused = _names_in(listing) - used - {"GAME"}
    imports = [
        node
        for node in rest
        if isinstance(node, ast.Import | ast.ImportFrom)
        and {alias.asname or alias.name for alias in node.names} <= unused
    ]
    return _edited(code, [(node, "") for node in (listing, *imports)]).rstrip() + b"\n"


def _names_in(node: ast.AST) -> set[str]:
    return {inner.id for inner in ast.walk(node) if isinstance(inner, ast.Name)}


class Move:
    """A package's move into its own subpackage. The subpackages that `stay` are not moved."""

    def __init__(self, package: str, into: str, stay: Collection[str]) -> None:
        self.package, self.into, self.stay = package, into, stay

    def new_name(self, module: str) -> str:
        if not f"{module}.".startswith(f"{self.package}."):
            return module
        rest = module.removeprefix(self.package)
        stays = rest[1:].partition(".")[0] in self.stay
        return module if stays else f"{self.package}.{self.into}{rest}"

    def moved(self, code: bytes, folder: str) -> bytes:
        """A file of the package `folder`, with its imports leading to the files that moved too."""
        return _edited(code, list(self._edits(ast.parse(code), folder)))

    def _edits(self, tree: ast.Module, folder: str) -> Iterator[Edit]:
        for node in ast.walk(tree):
            if isinstance(node, ast.ImportFrom):
                yield from self._from_import(node, folder)
            elif isinstance(node, ast.Import):
                if any(self.new_name(alias.name) != alias.name for alias in node.names):
                    yield node, "; ".join(map(self._import, node.names))
            elif isinstance(node, ast.Call) and _called(node) in TAKE_A_MODULE_NAME:
                match node.args:
                    case [ast.Constant(str(name)), *_] if self.new_name(name) != name:
                        yield node.args[0], f'"{self.new_name(name)}"'

    def _from_import(self, node: ast.ImportFrom, folder: str) -> Iterator[Edit]:
        written = "." * node.level + (node.module or "")
        module = resolve_name(written, folder)
        # `from . import v1` names a subpackage that stays, though its package moves.
        wanted = [
            (self.new_name(f"{module}.{alias.name}").rpartition(".")[0], ast.unparse(alias))
            for alias in node.names
        ]
        if any(place != resolve_name(written, self.new_name(folder)) for place, _ in wanted):
            yield node, "; ".join(f"from {place} import {name}" for place, name in wanted)

    def _import(self, alias: ast.alias) -> str:
        statement = f"import {self.new_name(alias.name)}"
        if alias.asname:
            return f"{statement} as {alias.asname}"
        if self.new_name(alias.name) == alias.name:
            return statement
        return f"{statement}, {self.new_name(self.package)} as {self.package}"


def _assigned(tree: ast.Module, name: str) -> ast.expr | None:
    """The last value that the module gives this name."""
    for node in reversed(tree.body):
        match node:
            case ast.Assign([ast.Name(target)], value) | ast.AnnAssign(ast.Name(target), _, value):
                if target == name:
                    return value
    return None


def _called(call: ast.Call) -> str:
    """The function's own name, such as `Game` of `rules.Game[A, B, C](...)`."""
    return ast.unparse(call.func).partition("[")[0].rpartition(".")[2]


def _with_import(code: bytes, statement: str) -> bytes:
    """Adds it after the docstring and the imports that the file begins with."""
    lines, end = (code.rstrip(b"\n") + b"\n").splitlines(keepends=True), 0
    for node in ast.parse(code).body:
        is_docstring = isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)
        if not (is_docstring or isinstance(node, ast.Import | ast.ImportFrom)):
            break
        end = node.end_lineno or end
    return b"".join([*lines[:end], f"{statement}\n".encode(), *lines[end:]])


def _span(code: bytes, node: ast.stmt | ast.expr) -> slice:
    lines = code.splitlines(keepends=True)
    start = sum(map(len, lines[: node.lineno - 1])) + node.col_offset
    return slice(
        start, sum(map(len, lines[: (node.end_lineno or 1) - 1])) + (node.end_col_offset or 0)
    )


def _text_of(code: bytes, node: ast.expr) -> str:
    return code[_span(code, node)].decode()


def _edited(code: bytes, edits: list[Edit]) -> bytes:
    result = bytearray(code)
    for span, text in sorted(
        ((_span(code, node), text) for node, text in edits), key=lambda e: -e[0].start
    ):
        result[span] = text.encode()
    return bytes(result)
