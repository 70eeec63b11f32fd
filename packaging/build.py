"""Build dist/haversack, a folder that needs no Python; check it; and pack it for release."""

import platform
import shutil
import subprocess
import sys
from pathlib import Path

HERE = Path(__file__).resolve().parent
ROOT = HERE.parent
BUILT = ROOT / "dist" / "haversack"


def main():
    subprocess.run(
        [sys.executable, "-m", "PyInstaller", "--noconfirm", "--log-level=WARN", HERE / "haversack.spec"],
        check=True,
        cwd=ROOT,
    )
    if sys.platform == "linux":
        icon = ROOT / "resources" / "haversack_resources" / "icons" / "haversack.png"
        for extra in (HERE / "haversack.desktop", HERE / "add-to-menu.sh", icon):
            shutil.copy(extra, BUILT)
    # A broken build still exits 0, so the program is run.
    subprocess.run([sys.executable, HERE / "check_program.py", BUILT / "haversack"], check=True)
    name = BUILT.with_name(f"haversack-{platform.system()}-{platform.machine()}".lower())
    print(shutil.make_archive(str(name), "zip" if sys.platform == "win32" else "gztar", BUILT.parent, BUILT.name))


if __name__ == "__main__":
    main()
