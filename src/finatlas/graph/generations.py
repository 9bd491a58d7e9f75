"""Clear away the generations that are not the current one, and any Java process at work in them."""

import shutil
from contextlib import suppress
from pathlib import Path

from finatlas.graph import java
from finatlas.workspace.folder import Workspace
from finatlas.workspace.processes import end


def discard_old_generations(workspace: Workspace) -> None:
    """Only for the holder of the writer's lock."""
    for folder in _old(workspace):
        for process in java.programs_in(folder):
            end(process, patience=0)
        shutil.rmtree(folder, ignore_errors=True)


def recover(workspace: Workspace) -> None:
    """Clear up after a build that was killed. One that is still at work holds the lock, and is left alone."""
    if _old(workspace):
        with suppress(OSError), workspace.writer_lock().acquire(timeout=0):  # a Timeout is an OSError
            discard_old_generations(workspace)


def _old(workspace: Workspace) -> list[Path]:
    if not workspace.exists():  # so its folders are somebody else's
        return []
    current = workspace.catalogue().generation
    return [folder for folder in workspace.generations.glob("*") if current is None or folder.name != current.name]
