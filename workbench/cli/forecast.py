from workbench.cli.common import AsJson, Folder, load_from, print_json, say, working


def forecast(folder: Folder, as_json: AsJson = False) -> None:
    """Estimate the contest's three scores, and list what to practise."""
    grammar = load_from(folder)
    with working():
        found = grammar.forecast()
    if as_json:
        print_json(found.as_json())
    else:
        say(*found.lines())
