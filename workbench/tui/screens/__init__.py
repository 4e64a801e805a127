"""Dialogs and full-screen views. They are imported after the first paint."""
