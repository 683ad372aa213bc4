import os
import shutil
import subprocess
import sys
import zipfile

from textviz.paths import HOME


def test_a_wheel_runs_outside_the_checkout(tmp_path, needs):
    uv = os.environ.get("UV") or shutil.which("uv")
    needs(uv, "uv, to build the wheel")
    subprocess.run([uv, "build", "--quiet", "--wheel", "--out-dir", tmp_path, HOME], check=True)
    zipfile.ZipFile(next(tmp_path.glob("*.whl"))).extractall(tmp_path / "site")
    home = tmp_path / "site" / "textviz" / "dashboard"
    for name in ("app.py", "pages/topics.py", "pages/parts/style.css", ".streamlit/config.toml"):
        assert (home / name).is_file()
    code = "import textviz as tv, textviz.paths as p; print(p.HOME, len(tv.sample('nine_titles')))"
    environment = os.environ | {"PYTHONPATH": str(tmp_path / "site")}
    printed = subprocess.check_output([sys.executable, "-c", code], cwd=tmp_path, env=environment, text=True)
    assert printed == f"{home} 9\n"


def test_help_imports_nothing_heavy():
    code = "import sys, textviz.cli\ntry: textviz.cli.main(['--help'])\nfinally: print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not {"numpy", "pandas", "streamlit"} & set(loaded)


def test_a_project_and_its_exhibits_need_no_compiler_or_solver_until_they_compute():
    code = "import sys, textviz.project.file, textviz.exhibits as x\n"
    code += "list(map(x.exhibit_class, ['topics', 'tone']))\nprint(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not {"numba", "scipy.stats", "scipy.optimize", "sklearn"} & set(loaded)
