"""The log file of a job. It is the job's only output channel, so local and cluster jobs report in the same way."""

from pathlib import Path

from gogi.progress import JOB_LOG_VARIABLE


def redirect_to_log(command: str) -> str:
    """Return the shell command `command` with its output redirected to the log of its Snakemake rule."""
    return f"{JOB_LOG_VARIABLE}={{log:q}} {command} >>{{log:q}} 2>&1"


def define_download_function(command: str) -> str:
    """Return the shell function that the `download` rule calls. That rule's own text must never change.

    The rule pipes the function's output to the terminal, so the function writes to the log directly.
    """
    return f'gogi_download() {{ {command} "$@" >>"${JOB_LOG_VARIABLE}" 2>&1; }}'


class LogReader:
    """Reads the lines that a running job appends to the log at `path`."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._offset = 0

    def read_new_lines(self, include_partial: bool = False) -> list[str] | None:
        """Return the lines since the last call, or None if the log does not exist yet.

        An unterminated last line is left for a later call, unless `include_partial` is set.
        """
        try:
            with self.path.open("rb") as file:
                file.seek(self._offset)
                content = file.read()
        except OSError:
            return None
        if not include_partial:
            content = content[: content.rfind(b"\n") + 1]
        self._offset += len(content)
        return content.decode("utf-8", "replace").splitlines()
