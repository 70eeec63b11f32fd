"""Make the Linux folder smaller, with binutils."""

import re
import struct
import subprocess
import tempfile
from pathlib import Path

# Qt asks ICU to sort, change case, convert text and name time zones. It has its own data for numbers and dates, and
# Python reads Haversack's files. So these go: legacy encodings, word breaking, and all but English for each language.
_UNUSED_ICU_DATA = re.compile(
    r"(brkitr|curr|lang|rbnf|region|translit|unit)/.*|.*\.(cnv|spp|cfu)|unames\.icu"
    r"|(zone/|coll/)?(?!en[._])[a-z]{2,3}(_[A-Z0-9]\w*)?\.res"
)


def _icu_items(data):
    """ICU's archive is a header, a count, a table of offsets to names and to contents, and then those."""
    (start,) = struct.unpack_from("=H", data)
    header, body = data[:start], data[start:]
    (count,) = struct.unpack_from("=I", body)
    table = list(struct.iter_unpack("=II", body[4 : 4 + 8 * count]))
    ends = [at for _, at in table[1:]] + [len(body)]
    return header, {body[name : body.index(0, name)]: body[at:end] for (name, at), end in zip(table, ends, strict=True)}


def _icu_archive(header, items):
    names_at = 4 + 8 * len(items)
    contents_at = names_at + sum(len(name) + 1 for name in items)
    padding = bytes(-(len(header) + contents_at) % 16)
    contents_at += len(padding)
    table = struct.pack("=I", len(items))
    for name, content in items.items():
        table += struct.pack("=II", names_at, contents_at)
        names_at, contents_at = names_at + len(name) + 1, contents_at + len(content)
    return header + table + b"".join(name + b"\0" for name in items) + padding + b"".join(items.values())


def trim_icu_data(library):
    """The library holds one symbol, which is the archive."""
    symbol = f"icudt{library.suffix[1:]}_dat"
    with tempfile.TemporaryDirectory() as folder:
        archive = Path(folder) / "icu.dat"
        subprocess.run(["objcopy", "-O", "binary", "--only-section=.rodata", library, archive], check=True)
        header, items = _icu_items(archive.read_bytes())
        if header[12:16] != b"CmnD":
            raise SystemExit(f"{library} isn't laid out as expected.")
        kept = {
            name: item for name, item in items.items() if not _UNUSED_ICU_DATA.fullmatch(name.decode().split("/", 1)[1])
        }
        archive.write_bytes(_icu_archive(header, kept))
        source = (
            f'.section .rodata\n.balign 16\n.globl {symbol}\n.type {symbol}, %object\n{symbol}:\n.incbin "icu.dat"\n'
        )
        subprocess.run(["as", "--noexecstack", "-o", "icu.o"], input=source, text=True, cwd=folder, check=True)
        subprocess.run(["ld", "-shared", "-soname", library.name, "-o", library, "icu.o"], cwd=folder, check=True)


def _needs(binary):
    listing = subprocess.run(["objdump", "-p", binary], capture_output=True, text=True, check=True).stdout
    return set(re.findall(r"NEEDED\s+(\S+)", listing))


def _strip(library):
    """strip can misalign a library whose headers were patched to find others in its wheel. That one is left whole."""
    stripped = library.with_name("stripped")
    subprocess.run(["strip", "--strip-unneeded", "-o", stripped, library], check=True)
    listing = subprocess.run(["objdump", "-p", stripped], capture_output=True, text=True, check=True).stdout
    loads = re.findall(r"LOAD off\s+(\w+) vaddr (\w+).*align 2\*\*(\d+)", listing)
    is_aligned = all((int(at, 16) - int(address, 16)) % 2 ** int(power) == 0 for at, address, power in loads)
    if is_aligned and stripped.stat().st_size < library.stat().st_size:
        stripped.replace(library)
    stripped.unlink(missing_ok=True)


def shrink(inside):
    trim_icu_data(next(inside.glob("PySide6/Qt/lib/libicudata.so.*")))
    for path in inside.rglob("*.so*"):
        if path.is_file() and not path.is_symlink():
            _strip(path)


def missing_libraries(inside):
    """Parts of Qt that a plugin or library needs, and that were left out."""
    binaries = [path for path in inside.rglob("*.so*") if path.is_file()]
    needed = {name for path in binaries for name in _needs(path) if name.startswith(("libQt", "libicu"))}
    return sorted(needed - {path.name for path in binaries})
