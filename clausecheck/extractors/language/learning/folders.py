"""The folder that receives a tagger. Training replaces only what an earlier training wrote."""

import hashlib
from collections.abc import Iterable
from pathlib import Path

from safetensors import SafetensorError, safe_open

from clausecheck.errors import InputError
from clausecheck.extractors.language.tagger import BLUEPRINT, CORRECTIONS, WEIGHTS
from clausecheck.keeping import set_aside

CHECKPOINT, OUTCOME = "checkpoint.safetensors", "outcome.json"
_FILES = (CHECKPOINT, OUTCOME, BLUEPRINT, WEIGHTS, CORRECTIONS)


def refuse_losses(folder: Path, inputs: Iterable[Path], *, finished_before: bool) -> None:
    """`inputs` are the recipe, its corpora and the taggers that it learns from."""
    targets = {folder.resolve(), *((folder / name).resolve() for name in _FILES)}
    for path in inputs:
        if path.resolve() in targets:
            raise InputError(path, "is an input too, and would be lost; choose another folder")
    if finished_before or _is_checkpoint(folder / CHECKPOINT):
        return
    for path in (folder / name for name in _FILES):
        if path.exists():
            raise InputError(path, "exists, and no training here wrote it; choose another folder")


def corrections_hash(folder: Path) -> str:
    return hashlib.sha256((folder / CORRECTIONS).read_bytes()).hexdigest()


def keep_edited_corrections(folder: Path, learned_hash: str) -> None:
    path = folder / CORRECTIONS
    if path.is_file() and path.stat().st_size and corrections_hash(folder) != learned_hash:
        set_aside(path)


def _is_checkpoint(path: Path) -> bool:
    try:
        with safe_open(path, "pt") as file:
            return "history" in (file.metadata() or {})
    except (OSError, SafetensorError):
        return False
