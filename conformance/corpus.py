"""What the checks share: running a reference tool, and reading the corpus."""
import csv
import functools
import hashlib
import os
import re
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Optional

HERE = Path(__file__).resolve().parent
CORPUS = HERE / "corpus"
PUBLIC = os.environ.get("SPVKIT_PUBLIC_SHADERS") and os.path.abspath(os.environ["SPVKIT_PUBLIC_SHADERS"])
JOBS = min(os.cpu_count() or 1, 8)


@functools.cache
def oracles() -> Path:
    """The folder of the reference tools, which are installed on first use."""
    return Path(subprocess.check_output([HERE / "tools" / "setup"], text=True).strip())


def run(*command: object, input: Optional[bytes] = None, timeout: float = 60, **options) -> subprocess.CompletedProcess:
    """Runs a command and captures its output. A time-out gives the status 124."""
    words = [str(word) for word in command]
    try:
        return subprocess.run(words, input=input or b"", capture_output=True, timeout=timeout, **options)
    except subprocess.TimeoutExpired as late:
        return subprocess.CompletedProcess(words, 124, late.stdout or b"", b"timed out")


def tool(name: str, *args: object, **options) -> subprocess.CompletedProcess:
    return run(oracles() / name, *args, **options)


def complaint(result: subprocess.CompletedProcess) -> str:
    lines = result.stderr.decode(errors="replace").strip().splitlines() or [""]
    return f"exit {result.returncode}: {lines[0][:200]}"


def output(result: subprocess.CompletedProcess) -> bytes:
    """What a command printed. Stops the check if the command failed."""
    if result.returncode:
        sys.exit(f"{' '.join(result.args)}: {complaint(result)}")
    return result.stdout


def compiled(command: list[object], **options) -> bytes:
    """The module that a compiler writes when `-o FILE` is added to its command."""
    with tempfile.NamedTemporaryFile() as file:
        output(tool(*command, "-o", file.name, timeout=300, **options))
        return Path(file.name).read_bytes()


def manifest() -> list[dict[str, str]]:
    rows = []
    for name in ["manifest.tsv"] + ["public.tsv"] * bool(PUBLIC):
        with open(CORPUS / name, newline="") as file:
            rows += csv.DictReader(file, delimiter="\t")
    return rows


def others() -> list[dict[str, str]]:
    """The modules that the manifest leaves out, since they are invalid or need a target of their own."""
    with open(CORPUS / "others.tsv", newline="") as file:
        return list(csv.DictReader(file, delimiter="\t"))


def path_of(row: dict[str, str]) -> Path:
    name = row["path"]
    return Path(PUBLIC, name.removeprefix("public/")) if name.startswith("public/") else CORPUS / name


def steps(row: dict[str, str]) -> list[list[object]]:
    """The commands that build a module. The first ends in its source; each other takes the module so far."""
    first, *rest = (step.split() for step in row["build"].split("|"))
    return [[*first[:-1], path_of(row).with_name(first[-1])], *rest]


def glsl_command(row: dict[str, str]) -> Optional[list[object]]:
    """The glslang command that alone makes a module from GLSL, if there is one."""
    return steps(row)[0] if re.fullmatch(r"glslang [^|]*\.(comp|frag|vert)", row.get("build", "")) else None


def built(row: dict[str, str]) -> bytes:
    """Builds a module, or takes it from beside the tools if it was built from the same source before."""
    first, *rest = steps(row)
    kept = oracles().with_name("modules") / hashlib.sha256(row["build"].encode() + first[-1].read_bytes()).hexdigest()
    if not kept.exists():
        module = compiled(first)
        for step in rest:
            module = compiled([*step, "-"], input=module)
        kept.parent.mkdir(exist_ok=True)
        with tempfile.NamedTemporaryFile(dir=kept.parent, delete=False) as file:
            file.write(module)
        os.replace(file.name, kept)
    return kept.read_bytes()


def binary(row: dict[str, str]) -> bytes:
    if row.get("build"):
        return built(row)
    path = path_of(row)
    if path.suffix == ".spv":
        return path.read_bytes()
    # Assembly is for version 1.3 unless its name says otherwise.
    named = re.search(r"\.spv1(\d)\.", path.name)
    return output(tool("spirv-as", "--target-env", f"spv1.{named[1] if named else 3}", "-o", "-", path))
