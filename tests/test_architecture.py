import ast
from pathlib import Path

import ragcore

# Each may import only from those before it.
LAYERS = [
    "errors", "limits", "paths", "network", "notes", "progress", "regex", "compiled", "text", "books", "lexicon", "encoders", "extract", "store", "ingest",
    "question", "search", "knowledge", "quotations", "safety", "llm", "settings", "answers", "agent", "library",
    "reports", "conversation", "mcp_server",
]  # fmt: skip
ROOT = Path(ragcore.__file__).parent


def imported_layers(path):
    depth = len(path.relative_to(ROOT).parts)
    for node in ast.walk(ast.parse(path.read_text("utf-8"))):
        if isinstance(node, ast.ImportFrom) and node.level == depth:
            names = [node.module.partition(".")[0]] if node.module else [alias.name for alias in node.names]
            yield from (name for name in names if name in LAYERS)


def test_imports_point_one_way():
    backwards = [
        (str(path.relative_to(ROOT)), imported)
        for path in ROOT.rglob("*.py")
        if path != ROOT / "__init__.py"
        for imported in imported_layers(path)
        if LAYERS.index(imported) > LAYERS.index(path.relative_to(ROOT).parts[0].removesuffix(".py"))
    ]
    assert backwards == []
