"""cgw's own bugs leave a traceback that a user can send."""

import platform
import tempfile
import traceback


def report_fault(error: BaseException) -> str:
    """Save the traceback, and give a message that says where."""
    text = f"Python {platform.python_version()} on {platform.platform()}\n"
    text += "".join(traceback.format_exception(error))
    apology = f"cgw hit a fault of its own ({type(error).__name__}). Your text is safe."
    try:
        with tempfile.NamedTemporaryFile(
            "w",
            encoding="utf-8",
            errors="replace",
            prefix="cgw-fault-",
            suffix=".txt",
            delete=False,
        ) as file:
            file.write(text)
    except OSError:
        return f"{apology} Please report this:\n{text}"
    return f"{apology} Please report it, with the file {file.name}"
