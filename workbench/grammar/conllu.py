"""Dependencies in CoNLL-U, the format of Universal Dependencies' tools."""

from collections.abc import Sequence

from workbench.grammar.heads import Dependency
from workbench.grammar.model import is_punctuation
from workbench.grammar.sentences import Words


def conllu(words: Words, dependencies: Sequence[Dependency], sentence_id: str = "1") -> str:
    """One sentence, with its closing blank line. Without dependencies, its heads are left open."""
    lines = [f"# sent_id = {sentence_id}", f"# text = {' '.join(words)}"]
    for number, word in enumerate(words, 1):
        tag = head = relation = "_"
        if dependencies:
            own = dependencies[number - 1]
            tag, head = own.tag or "_", str(own.head)
            relation = "root" if not own.head else "punct" if is_punctuation(word) else "dep"
        lines.append(f"{number}\t{word}\t_\t_\t{tag}\t_\t{head}\t{relation}\t_\t_")
    return "\n".join(lines) + "\n\n"
