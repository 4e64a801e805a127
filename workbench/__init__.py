"""cgw: a workbench for Competitive Grammar Writing. Start with `workbench.load(FOLDER)`."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from workbench.api import *  # noqa: F403
else:

    def __getattr__(name):
        """The API loads on first use, because every command and the app import this package."""
        if name == "__all__" or (not name.startswith("_") and name in __dir__()):
            return getattr(import_module("workbench.api"), name)
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")

    def __dir__():
        return import_module("workbench.api").__all__
