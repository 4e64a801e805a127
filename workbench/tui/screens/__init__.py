"""Dialogs and full-screen views. The dialogs named here load on first use."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from workbench.tui.screens.dialogs import Picker, Prompt, Question

__all__ = ["Picker", "Prompt", "Question"]


def __getattr__(name: str) -> object:
    if name not in __all__:
        raise AttributeError(name)
    return getattr(import_module(f"{__name__}.dialogs"), name)
