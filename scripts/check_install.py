"""Install psyloom outside the checkout, as a user would, and run every demo with an empty model cache.

Usage: python scripts/check_install.py [REQUIREMENT]

By default it builds a wheel and installs that. REQUIREMENT may be another source, such as a git+file:// URL.
The demos run in a folder with a space and an accent in its name, under a locale that is not UTF-8.
"""

import os
import subprocess
import sys
import tempfile
import venv
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
# Few draws load the same code and data as many.
DEMOS = {"questionnaire": "--bootstrap 20", "corpus": "", "fluency": "--permutations 19", "distress": ""}
NOT_UTF_8 = {"LC_ALL": "C", "PYTHONCOERCECLOCALE": "0", "PYTHONUTF8": "0"}


def check(folder: Path, requirement: str | None) -> None:
    venv.create(folder / "venv")
    programs = folder / "venv" / ("Scripts" if os.name == "nt" else "bin")
    uv = [sys.executable, "-m", "uv", "--quiet", "--system-certs"]
    if requirement is None:
        subprocess.run([*uv, "build", "--wheel", "--out-dir", folder, ROOT], check=True)
        requirement = str(next(folder.glob("psyloom-*.whl")))
    install = ["pip", "install", "--python", programs / "python", "--constraint", ROOT / "constraints.txt"]
    subprocess.run([*uv, *install, requirement], check=True)
    work = folder / "my étude"
    work.mkdir()
    environment = os.environ | NOT_UTF_8 | {"PSYLOOM_CACHE": str(folder / "cache")}

    def run(*arguments: str) -> None:
        subprocess.run([programs / "psyloom", *arguments], cwd=work, env=environment, check=True)

    def demo(name: str) -> None:
        run("demo", name, *DEMOS[name].split(), "--out", name, "--quiet", "--jobs", "1")
        print(f"{name}: a report of {(work / name / 'report.html').stat().st_size:,} bytes", flush=True)

    with ThreadPoolExecutor(2) as pool:
        list(pool.map(demo, DEMOS))
    run("doctor")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        check(Path(scratch), sys.argv[1] if len(sys.argv) > 1 else None)
