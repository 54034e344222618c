"""Data goes one way: text, pieces, model, search, results, figures, page."""

import ast
import subprocess
import sys

import pytest
from support import TOP


def modules(pattern):
    paths = (path.relative_to(TOP).with_suffix("") for path in TOP.glob(f"nmtviz/{pattern}.py"))
    return [".".join(path.parts).removesuffix(".__init__") for path in paths]


@pytest.mark.parametrize(
    ("patterns", "banned"),
    [
        (["figures/*", "results", "corpus/*"], {"torch", "streamlit"}),
        (["training/*", "evaluation", "translator", "cli/*"], {"streamlit", "plotly"}),
    ],
)
def test_what_a_layer_pulls_in(patterns, banned):
    names = ", ".join(name for pattern in patterns for name in modules(pattern))
    script = f"import sys, {names}; print(*sys.modules)"
    loaded = subprocess.run(
        [sys.executable, "-c", script], cwd=TOP, capture_output=True, text=True, check=True
    )
    assert not banned & set(loaded.stdout.split())


def test_only_the_ui_imports_streamlit_and_nothing_unpickles():
    for path in TOP.glob("nmtviz/**/*.py"):
        source, imported = path.read_text(encoding="utf-8"), set()
        for node in ast.walk(ast.parse(source)):
            if isinstance(node, ast.Import | ast.ImportFrom):
                names = (
                    [node.module]
                    if isinstance(node, ast.ImportFrom)
                    else [a.name for a in node.names]
                )
                imported |= {name.partition(".")[0] for name in names}
        assert "streamlit" not in imported or "ui" in path.relative_to(TOP).parts, path
        assert "pickle" not in imported
        assert " torch.load(" not in source
