"""The command line. `main.COMMANDS` says where each command is."""
