"""An update never runs an old compiled kernel."""

import ast
import subprocess
import sys

from textviz.paths import HOME

DECORATORS = ("compiled", "compiled_loosely", "subroutine")
KERNEL = """
from constants import STEP
from textviz.jit import compiled

@compiled
def advance(x):
    return x + STEP

print(advance(1), len(advance.stats.cache_hits))
"""


def test_a_kernel_is_compiled_again_only_when_its_folder_changes(tmp_path):
    (tmp_path / "kernel.py").write_text(KERNEL)

    def run(step):
        (tmp_path / "constants.py").write_text(f"STEP = {step}")
        return subprocess.check_output([sys.executable, tmp_path / "kernel.py"], text=True).split()

    assert [run(1), run(1), run(10)] == [["2", "0"], ["2", "1"], ["11", "0"]]


def test_kernels_use_nothing_from_other_folders():
    kernels = 0
    for path in (HOME / "textviz").rglob("*.py"):
        tree, package = ast.parse(path.read_text("utf-8")), ".".join(path.relative_to(HOME).parent.parts)
        foreign = {
            name.asname or name.name
            for node in tree.body
            if isinstance(node, ast.ImportFrom) and node.module.startswith("textviz")
            if package not in (node.module, node.module.rpartition(".")[0]) and node.module != "textviz.jit"
            for name in node.names
        }
        for node in ast.walk(tree):
            if any(ast.unparse(x) in DECORATORS for x in getattr(node, "decorator_list", [])):
                kernels += 1
                used = {x.id for line in node.body for x in ast.walk(line) if isinstance(x, ast.Name)}
                assert not used & foreign, f"{path.name}: {node.name}"
    assert kernels > 30
