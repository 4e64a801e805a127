def contest() -> None:
    """Not yet."""
