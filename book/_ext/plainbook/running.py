"""Run a page's Python in a Jupyter kernel, as the site's build and a reader do."""

from collections.abc import Iterable
from pathlib import Path

from jupyter_client.manager import AsyncKernelManager
from nbclient import NotebookClient
from nbclient.exceptions import CellExecutionError, CellTimeoutError, DeadKernelError
from nbformat import NotebookNode
from nbformat.v4 import new_code_cell, new_notebook

from plainbook import PageError
from plainbook.markup import Cell

PATIENCE = 1200  # seconds for a cell


class EncryptedKernels(AsyncKernelManager):
    """Encrypt the traffic with a kernel, which otherwise warns at every start."""

    def _transport_encryption_default(self) -> str:
        return "auto"


def outputs(page: Path, cells: Iterable[Cell], folder: Path) -> list[list[NotebookNode]]:
    """Run some cells of a page in a new kernel in `folder`, and return what each one shows."""
    python = [new_code_cell(cell.text, metadata={"tags": cell.tags}) for cell in cells]
    client = NotebookClient(
        new_notebook(cells=python),
        kernel_name="python3",
        kernel_manager_class=EncryptedKernels,
        timeout=PATIENCE,
    )
    try:
        return [cell.outputs for cell in client.execute(cwd=folder).cells]
    except (CellExecutionError, CellTimeoutError, DeadKernelError) as error:
        raise PageError(f"{page} does not run:\n{error}") from None
