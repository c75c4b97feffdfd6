"""Writes the BSV packages, the C headers, the Python modules and the reference pages from the descriptions."""

from collections.abc import Iterator
from pathlib import Path

from . import bluespec, constants, reference
from .description import address_maps, encodings

ROOT = Path(__file__).resolve().parents[2]
_NOTICE = "Generated from host/registers/{} by `make generate`. Do not edit."


def _register_files() -> dict[str, Iterator[str]]:
    notice, header = _NOTICE.format("registers.rdl"), "sabrium_registers.h"
    (top,) = address_maps("registers.rdl", "sabrium")
    names = constants.register_groups(top), encodings(top)
    summary = f"The register map, in the names of {header}."
    return {
        "bsv/isa/RegisterMap.bsv": bluespec.register_package(notice, top),
        f"host/driver/include/{header}": constants.c_header(notice, header, *names),
        "host/sabrium/_registers.py": constants.python_module(notice, summary, *names),
        "docs/hardware/registers.md": reference.register_page(notice, top),
    }


def _queue_files() -> dict[str, Iterator[str]]:
    notice, header = _NOTICE.format("queue.rdl"), "sabrium_queue_map.h"
    top, *records = address_maps("queue.rdl", "queue", "descriptor", "completion")
    names = constants.queue_groups(top, records), encodings(top, *records)
    summary = f"The job queue's registers and records, in the names of {header}."
    return {
        "bsv/isa/QueueMap.bsv": bluespec.queue_package(notice, top, records),
        f"host/driver/include/{header}": constants.c_header(notice, header, *names),
        "host/sabrium/_queue_map.py": constants.python_module(notice, summary, *names),
        "docs/hardware/queue-formats.md": reference.formats_page(notice, "job queue", top, records),
    }


def _vault_files() -> dict[str, Iterator[str]]:
    notice, header = _NOTICE.format("vault.rdl"), "sabrium_vault_map.h"
    top, manifest = address_maps("vault.rdl", "vault", "manifest")
    names = constants.vault_groups(top, manifest), encodings(top)
    summary = f"The vault's registers and manifest, in the names of {header}."
    return {
        "bsv/isa/VaultMap.bsv": bluespec.vault_package(notice, top, manifest),
        f"host/driver/include/{header}": constants.c_header(notice, header, *names),
        "host/sabrium/_vault_map.py": constants.python_module(notice, summary, *names),
        "docs/hardware/vault-formats.md": reference.formats_page(notice, "vault", top, [manifest]),
    }


def _spi_files() -> dict[str, Iterator[str]]:
    notice, header = _NOTICE.format("spi.rdl"), "sabrium_spi_format.h"
    (top,) = address_maps("spi.rdl", "spi")
    return {
        "bsv/isa/SpiFormat.bsv": bluespec.spi_package(notice, top),
        f"host/driver/include/{header}": constants.c_header(notice, header, constants.spi_groups(top), encodings(top)),
    }


def generated_files() -> dict[Path, str]:
    files = _register_files() | _queue_files() | _vault_files() | _spi_files()
    return {ROOT / name: "\n".join(lines) + "\n" for name, lines in files.items()}


if __name__ == "__main__":
    for path, text in generated_files().items():
        path.write_text(text, encoding="utf-8")
