"""New team folders: from cgw's grammars, from a course's starter, or from NLTK's notation."""

from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from workbench.support.errors import InputError
from workbench.support.files import create_folder, read_exact, read_text, require_unused
from workbench.support.wording import counted
from workbench.team.folder import Team, load_team, team_of_texts
from workbench.team.layout import SENTENCE_FILES, THREE_FILES, WORD_FILES
from workbench.team.origins import RECORD_FILE, first_record
from workbench.team.settings import SETTINGS_FILE, read_settings, settings_texts
from workbench.team.shipped import (
    CHECKLIST_FILES,
    FAULTS_FILE,
    dev_sentences,
    exercise_words,
    grammar_texts,
)
from workbench.team.word_table import TABLE_FILE, table_text_in

REFEREE_FOLDER = "referee"


def require_no_grammar(root: Path) -> None:
    if grammars := sorted(path.name for path in root.glob("*.gr")):
        raise InputError(
            f"{root} already holds {grammars[0]}, and cgw never overwrites. "
            f"Open it with: cgw {root}   or choose another folder."
        )


def git_settings(root: Path) -> dict[str, str]:
    """So that git joins two teammates' marks and records."""
    return {} if (root / ".gitattributes").exists() else {".gitattributes": "*.jsonl merge=union\n"}


def _record(root: Path, starter: Team, source: str) -> dict[str, str]:
    if (root / RECORD_FILE).exists():
        return {}
    level = read_settings(root).get("help", starter.layout.help)
    starter = replace(starter, layout=replace(starter.layout, help=level))
    return {RECORD_FILE: first_record(starter, f"made from {source}")}


def new_folder(root: Path, source: str = "starter") -> list[str]:
    """Write a team folder, and return the names of its new files."""
    require_no_grammar(root)
    present = {path.name for path in root.iterdir()} if root.is_dir() else set()
    texts = dict(grammar := grammar_texts(source))
    # An instructor may have handed out sentences or a word list already.
    if present.isdisjoint(SENTENCE_FILES):
        texts["dev.sen"] = dev_sentences()
    if present.isdisjoint(WORD_FILES):
        texts["allowed_words.txt"] = "\n".join(exercise_words()) + "\n"
    write_starter(root, texts, team_of_texts(grammar), source)
    return list(texts)


def write_starter(root: Path, texts: dict[str, str], starter: Team, source: str) -> None:
    create_folder(root, texts | git_settings(root) | _record(root, starter, source))


def copy_starter(source: Path, root: Path) -> list[str]:
    """Only what cgw reads is copied, so a solution that lies beside it stays behind."""
    if not source.is_dir():
        raise InputError(
            f"There is no folder {source}. After --from, write starter, english, or the folder "
            "that your course handed out. If that is a zip, unpack it first."
        )
    require_no_grammar(root)
    texts = _texts_of(source, with_referee=True) | git_settings(root)
    record = _record(root, load_team(source), source.resolve().name)
    folders = {parent for name in texts for parent in (root / name).parents}
    made = sorted(folder for folder in folders if not folder.exists())
    try:
        for folder in made:
            folder.mkdir()
        create_folder(root, texts | record)
    except BaseException:
        for folder in reversed(made):
            with suppress(OSError):
                folder.rmdir()
        raise
    tops = (name.split("/")[0] + "/" * ("/" in name) for name in texts)
    return [name for name in dict.fromkeys(tops) if not name.startswith(".")]


def _inside(name: str) -> str:
    """A file from elsewhere moves into the folder, so that the copy stands by itself."""
    path = Path(name)
    return path.name if path.anchor or ".." in path.parts else path.as_posix()


def _texts_of(source: Path, *, with_referee: bool) -> dict[str, str]:
    try:
        layout = load_team(source).layout
    except InputError as error:
        raise InputError(f"{source} cannot be copied until this is mended:\n{error}") from None
    texts = {_inside(name): read_exact(source / name).text for name in layout.files}
    if len(texts) < len(set(layout.files)):
        raise InputError(f"{source / SETTINGS_FILE} names two files alike. Rename one of them.")
    if table := table_text_in(source):
        texts[TABLE_FILE] = table
    if not (source / SETTINGS_FILE).exists():
        return texts
    import tomlkit

    settings = tomlkit.parse(read_text(source / SETTINGS_FILE))
    for key, value in settings.unwrap().items():
        if key in ("grammar", "s1", "sentences", "words"):
            moved = list(map(_inside, value)) if isinstance(value, list) else _inside(value)
            if moved != value:
                settings[key] = moved
    if referee := layout.own_referee:
        if with_referee:
            own = _texts_of(referee, with_referee=False)
            extras = (referee / name for name in (*CHECKLIST_FILES, FAULTS_FILE))
            own |= {path.name: read_exact(path).text for path in extras if path.is_file()}
            texts |= {f"{REFEREE_FOLDER}/{name}": text for name, text in own.items()}
        settings["referee"] = REFEREE_FOLDER if with_referee else "none"
    return texts | {SETTINGS_FILE: tomlkit.dumps(settings)}


def import_nltk(file: Path, out: Path) -> list[str]:
    """Returns a report."""
    from workbench.grammar.nltk.reader import translate

    if file.is_dir():
        raise InputError(f"{file} is a folder. Give the .cfg or .pcfg file that is in it.")
    require_unused(out)
    text, start, rules, notes = translate(read_text(file), str(file))
    create_folder(out, {THREE_FILES[0]: text} | settings_texts(start))
    return [*notes, f"Wrote {counted(rules, 'rule')}, starting from {start}, to {out}."]
