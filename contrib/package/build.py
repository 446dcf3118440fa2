#!/usr/bin/env python3
# /// script
# requires-python = ">=3.11"
# dependencies = ["maturin==1.17.3", "wheel==0.48.0", "ziglang==0.17.1; sys_platform == 'linux'"]
# ///
"""Builds the wheel, the npm packages and the archive for this machine, all from one binary.

    uv run contrib/package/build.py

maturin compiles the binary and makes the wheel. The man pages and completions are written by the binary itself, so they
are added afterwards, and each platform is built on a machine that can run it.
"""

import argparse
import gzip
import hashlib
import json
import os
import shlex
import shutil
import subprocess
import sys
import tarfile
import tempfile
import tomllib
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
CRATE = tomllib.loads((ROOT / "Cargo.toml").read_text(encoding="utf-8"))["package"]
VERSION = CRATE["version"]
PROGRAM = "git-memory.exe" if sys.platform == "win32" else "git-memory"
NPM_NAME = "git-memory-cli"
LICENCES = ["LICENSE-APACHE", "LICENSE-MIT"]
# Each of Rust's targets that is released, with npm's name for it. The release workflow, install.sh and npm/git-memory
# name the same ones.
PLATFORMS = {
    "x86_64-unknown-linux-gnu": "linux-x64",
    "aarch64-unknown-linux-gnu": "linux-arm64",
    "x86_64-apple-darwin": "darwin-x64",
    "aarch64-apple-darwin": "darwin-arm64",
    "x86_64-pc-windows-msvc": "win32-x64",
}
COMPLETIONS = {
    "bash": "share/bash-completion/completions/git-memory",
    "fish": "share/fish/vendor_completions.d/git-memory.fish",
    "zsh": "share/zsh/site-functions/_git-memory",
}


def run(*command: str | Path) -> bytes:
    """Returns a command's output, and stops the build if it fails."""
    words = [str(word) for word in command]
    path = os.environ["PATH"]
    # A program that is named by its path must be the first of its name on PATH too. maturin looks for zig with
    # `python3 -m ziglang`, and git-memory writes its man pages beside the git-memory that git would run.
    if os.path.isabs(words[0]):
        path = os.path.dirname(words[0]) + os.pathsep + path
    try:
        return subprocess.run(words, cwd=ROOT, env={**os.environ, "PATH": path}, check=True, stdout=subprocess.PIPE).stdout
    except (OSError, subprocess.CalledProcessError) as error:
        sys.exit(f"`{shlex.join(words)}` failed: {error}")


def run_module(*command: str | Path) -> None:
    run(sys.executable, "-m", *command)


def copy(source: Path, target: Path) -> None:
    target.parent.mkdir(parents=True, exist_ok=True)
    shutil.copy(source, target)


def data_folder(wheel: Path) -> Path:
    """The part of an unpacked wheel whose files are installed outside site-packages."""
    (metadata,) = wheel.glob("*.dist-info")
    return metadata.with_suffix(".data")


def compile_wheel(profile: str, work: Path) -> Path:
    """Returns maturin's wheel, unpacked."""
    # With zig as the C compiler and the linker, the binary needs only glibc 2.17, whatever this machine has.
    old_linux = ["--zig", "--compatibility", "manylinux2014", "--auditwheel", "check"] if sys.platform == "linux" else []
    run_module("maturin", "build", "--profile", profile, "--out", work / "maturin", *old_linux)
    (packed,) = (work / "maturin").glob("*.whl")
    run_module("wheel", "unpack", packed, "--dest", work / "wheel")
    (wheel,) = (work / "wheel").iterdir()
    return wheel


def wheel_around(binary: Path, work: Path) -> Path:
    """The same for a binary that exists. On Linux its tag promises no version of glibc, so PyPI would refuse it."""
    wheel = work / "wheel"
    run_module("maturin", "pep517", "write-dist-info", "--metadata-directory", wheel, "--interpreter", sys.executable)
    copy(binary, data_folder(wheel) / "scripts" / PROGRAM)
    return wheel


def lay_out_prefix(binary: Path, prefix: Path) -> None:
    """Fills bin/ and share/ as they would be under /usr/local."""
    program = prefix / "bin" / PROGRAM
    copy(binary, program)
    said = run(program, "--version").decode().strip()
    if said != f"git-memory {VERSION}":
        sys.exit(f"The binary is {said}, but Cargo.toml has version {VERSION}. Build it again.")
    run(program, "man", "--install")
    if not (prefix / "share/man/man1/git-memory.1").is_file():
        sys.exit("`git-memory man --install` wrote no man pages beside the binary.")
    for shell, path in COMPLETIONS.items():
        (prefix / path).parent.mkdir(parents=True)
        (prefix / path).write_bytes(run(program, "completions", shell))


def pack_tar(folder: Path, top: str, file: Path) -> Path:
    """Packs a folder under the name `top`, with modes and owners that do not depend on this machine."""

    def normalize(member: tarfile.TarInfo) -> tarfile.TarInfo:
        member.mode = 0o755 if member.isdir() or Path(member.name).parent.name == "bin" else 0o644
        member.uid = member.gid = 0
        member.uname = member.gname = ""
        member.mtime = int(member.mtime)
        return member

    # This is gzip's own default. Python's is 9, which is much slower.
    with gzip.open(file, "wb", compresslevel=6) as stream, tarfile.open(fileobj=stream, mode="w") as archive:
        archive.add(folder, top, filter=normalize)
    return file


def pack_archive(prefix: Path, target: str, out: Path) -> Path:
    for name in ["README.md", *LICENCES]:
        copy(ROOT / name, prefix / name)
    shutil.copytree(ROOT / "docs", prefix / "docs")
    # From this, install.sh can tell whether a checkout holds the same code as the release.
    (prefix / "source-id").write_bytes(run("sh", "install.sh", "--source-id"))
    name = f"git-memory-v{VERSION}-{target}"
    return pack_tar(prefix, name, out / f"{name}.tar.gz")


def pack_wheel(wheel: Path, prefix: Path, out: Path) -> Path:
    shutil.copytree(prefix / "share/man", data_folder(wheel) / "data/share/man")
    run_module("wheel", "pack", wheel, "--dest-dir", out)
    (file,) = out.glob("*.whl")
    return file


def pack_npm(folder: Path, fields: dict[str, object], repository: str | None, out: Path) -> Path:
    """`npm pack` is not used, since on Windows it cannot mark a file as executable."""
    manifest = {"name": folder.name, "version": VERSION, "license": CRATE["license"], **fields}
    if repository:
        manifest["repository"] = {"type": "git", "url": f"git+{repository}.git"}
    (folder / "package.json").write_text(json.dumps(manifest, indent=2) + "\n", encoding="utf-8")
    for name in LICENCES:
        copy(ROOT / name, folder / name)
    return pack_tar(folder, "package", out / f"{folder.name}-{VERSION}.tgz")


def lay_out_npm_binary(prefix: Path, platform: str, folder: Path) -> dict[str, object]:
    """Fills the package of one platform, and returns its own fields of package.json."""
    copy(prefix / "bin" / PROGRAM, folder / "bin" / PROGRAM)
    system, processor = platform.split("-")
    fields: dict[str, object] = {
        "description": f"The binary of {NPM_NAME} for {platform}",
        "os": [system],
        "cpu": [processor],
    }
    if system == "linux":
        fields["libc"] = ["glibc"]
    return fields


def lay_out_npm_launcher(prefix: Path, folder: Path) -> dict[str, object]:
    """The same for the package that people install."""
    copy(ROOT / "contrib/package/npm/git-memory", folder / "bin/git-memory")
    copy(ROOT / "README.md", folder / "README.md")
    shutil.copytree(prefix / "share/man/man1", folder / "man")
    return {
        "description": CRATE["description"],
        "keywords": CRATE["keywords"],
        "bin": {"git-memory": "bin/git-memory"},
        "man": sorted(f"man/{page.name}" for page in (folder / "man").iterdir()),
        "optionalDependencies": {f"{NPM_NAME}-{platform}": VERSION for platform in PLATFORMS.values()},
    }


def stamp_install_script(repository: str | None, out: Path) -> Path:
    """Away from a checkout, the script can learn its version and its address in no other way."""
    script = (ROOT / "install.sh").read_text(encoding="utf-8")
    for name, value in {"stamped_version": VERSION, "stamped_repository": repository or ""}.items():
        empty = f"\n{name}=''\n"
        if empty not in script:
            sys.exit(f"install.sh has no line {empty.strip()}.")
        script = script.replace(empty, f"\n{name}={shlex.quote(value)}\n")
    file = out / "install.sh"
    file.write_bytes(script.encode())
    file.chmod(0o755)
    return file


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    source = parser.add_mutually_exclusive_group()
    source.add_argument("--profile", default="dist", help="the Cargo profile to compile with (default: dist)")
    source.add_argument("--binary", type=Path, help="pack this binary, and compile nothing")
    parser.add_argument("--out", type=Path, default=ROOT / "target/packages", help="default: target/packages")
    parser.add_argument("--repository", metavar="URL", help="the repository's web address, for install.sh and npm")
    parser.add_argument("--max-megabytes", type=float, default=20, help="fail if a package is larger (default: 20)")
    arguments = parser.parse_args()
    if arguments.binary and not arguments.binary.is_file():
        parser.error(f"{arguments.binary} is not a file")
    return arguments


def main() -> None:
    arguments = parse_arguments()
    target = run("rustc", "--print", "host-tuple").decode().strip()
    if target not in PLATFORMS:
        sys.exit(f"There are no packages for {target}, only for {', '.join(PLATFORMS)}.")
    checksums = []

    def accept(file: Path) -> None:
        megabytes = file.stat().st_size / 1e6
        if megabytes > arguments.max_megabytes:
            sys.exit(f"{file.name} has {megabytes:.1f} MB, which is over the limit of {arguments.max_megabytes:g} MB.")
        print(f"{megabytes:5.1f} MB  {file.name}")
        checksums.append(f"{hashlib.sha256(file.read_bytes()).hexdigest()}  {file.name}\n")

    with tempfile.TemporaryDirectory() as temporary:
        work = Path(temporary)
        prefix, out = work / "prefix", work / "out"
        out.mkdir()
        wheel = wheel_around(arguments.binary, work) if arguments.binary else compile_wheel(arguments.profile, work)
        lay_out_prefix(data_folder(wheel) / "scripts" / PROGRAM, prefix)

        accept(pack_archive(prefix, target, out))
        accept(pack_wheel(wheel, prefix, out))
        folder = work / f"{NPM_NAME}-{PLATFORMS[target]}"
        accept(pack_npm(folder, lay_out_npm_binary(prefix, PLATFORMS[target], folder), arguments.repository, out))
        folder = work / NPM_NAME
        accept(pack_npm(folder, lay_out_npm_launcher(prefix, folder), arguments.repository, out))
        accept(stamp_install_script(arguments.repository, out))
        (out / "SHA256SUMS").write_bytes("".join(checksums).encode())
        # Nothing reaches the folder of packages unless all of them passed.
        for file in out.iterdir():
            copy(file, arguments.out / file.name)
    print(f"The packages are in {arguments.out}.")


if __name__ == "__main__":
    main()
