"""Install Touchline in each way that users do, outside the checkout, and run the demo."""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

from support.real_data import ROOT

PINNED = ["--constraint", ROOT / "constraints.txt"]


def new_environment(folder, *requirements):
    """Returns its folder of programs."""
    subprocess.run([sys.executable, "-m", "venv", folder], check=True)
    install = [folder / "bin" / "pip", "install", "--quiet", "--no-compile", *PINNED]
    subprocess.run([*install, *requirements], check=True)
    return folder / "bin"


def run_demo(programs, folder):
    environment = os.environ | {"TOUCHLINE_HOME": str(folder / "home")}
    environment.pop("PYTHONPATH", None)
    try:
        for command in (["demo", "--teams", "4"], ["--demo", "report"]):
            subprocess.run(
                [programs / "touchline", *command], cwd=folder, env=environment, check=True
            )
    finally:
        subprocess.run([programs / "touchline", "db", "stop"], env=environment, check=False)


def main():
    with tempfile.TemporaryDirectory() as scratch:
        dist = Path(scratch, "dist")
        builder = new_environment(Path(scratch, "builder"), "build")
        build = [builder / "python", "-m", "build", "--sdist", "--wheel", "--outdir", dist, ROOT]
        subprocess.run(build, cwd=scratch, check=True, stdout=subprocess.DEVNULL)
        [wheel], [sdist] = dist.glob("*.whl"), dist.glob("*.tar.gz")
        for name, source in {"wheel": wheel, "sdist": sdist, "git": f"git+{ROOT.as_uri()}"}.items():
            folder = Path(scratch, name)
            run_demo(new_environment(folder / "venv", source), folder)
            print(f"The {name} install works.", flush=True)


if __name__ == "__main__":
    main()
