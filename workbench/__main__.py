"""`python -m workbench` is `cgw`, for where that command is not on the path."""

from workbench.cli.main import main

if __name__ == "__main__":
    main()
