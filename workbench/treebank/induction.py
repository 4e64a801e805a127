"""A team folder whose weights are counts: of a treebank's rules, or from a file of counts."""

import re
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from pathlib import Path

from workbench.grammar.model import Production
from workbench.grammar.tree import Tree
from workbench.grammar.writing import append_lines, format_rule, is_valid_symbol
from workbench.learn.backoff import repair_changes
from workbench.support.progress import checkpoint
from workbench.team.backoff import MAIN_SYMBOL
from workbench.team.folder import Team
from workbench.team.layout import Layout
from workbench.team.settings import SETTINGS_FILE
from workbench.treebank.annotation import CHAIN, PARENT, unary_chain, with_history
from workbench.treebank.reader import fault
from workbench.treebank.unseen import RESERVED, WordClasses, as_written

_DEV_SENTENCES, _LONGEST_DEV_SENTENCE = 50, 25
_RARE_COUNT, _SPARE_COUNT, _LEAST_SPARE = 10, 0.5, 0.02
_COUNT_LINE = re.compile(r"\s*(\d{1,15}(?:\.\d+)?)\s+(NONTERMINAL|UNARYRULE|BINARYRULE|WORDTAG)\s")
_SYMBOLS_COUNTED = {"NONTERMINAL": 1, "UNARYRULE": 2, "BINARYRULE": 3}
_HEADING = "# Each weight is a count from the trees.\n1\tSTART\tS1\n"
_SETTINGS = "# Guess the tags of unseen words, and print trees as the treebank has them.\n"


def _label_names(nodes: Sequence[Tree]) -> dict[str, str]:
    """A label keeps its name unless a file cannot hold it, or it would be taken for a word."""
    said = [(w, node) for node in nodes for w in node.children if isinstance(w, str)]
    # Only `. → .` is read as a tag over its word, and so it cannot also be a phrase over a tag.
    self_tags = {word for word, node in said if node.children == (node.label,)}
    clashing = {word for word, node in said if node.children != (node.label,)} | RESERVED
    clashing |= {
        node.label
        for node in nodes
        if node.label in self_tags and node.production[1] == (node.label,) != node.children
    }

    def written(label: str) -> str:
        if "%" in label or CHAIN in label or not is_valid_symbol(label, shorthand=False):
            return "".join(f"%{byte:02X}" for byte in label.encode())
        return label + PARENT * (label in clashing)

    return {label: written(label) for label in {node.label for node in nodes}}


def induced(
    trees: Sequence[Tree], *, parents: bool, siblings: int | None, unsmoothed: bool
) -> dict[str, str]:
    """The texts of a new folder."""
    names = _label_names([node for tree in trees for node in tree.nodes()])
    phrases, tagged = Counter[Production](), Counter[tuple[str, str]]()
    pending: list[tuple[Tree, str]] = []

    def symbol(node: Tree | str, parent: Tree | None) -> str:
        if isinstance(node, str):
            return as_written(node)
        chain = [node] if unsmoothed else unary_chain(node)
        name = CHAIN.join(names[each.label] for each in chain)
        if parents and parent and not node.is_preterminal:
            name += PARENT + names[parent.label]
        pending.append((chain[-1], name))
        return name

    for done, tree in enumerate(trees):
        checkpoint("Counting rules", done, len(trees))
        phrases[MAIN_SYMBOL, (symbol(tree, None),)] += 1
        while pending:
            node, lhs = pending.pop()
            rhs = tuple(symbol(child, node) for child in node.children)
            if node.is_preterminal:
                tagged[lhs, rhs[0]] += 1
            else:
                phrases.update(with_history((lhs, rhs), siblings))
    sentences = [[*map(as_written, tree.words())] for tree in trees]
    return _folder(phrases, tagged if unsmoothed else _smoothed(tagged), sentences)


def _smoothed(tagged: Mapping[tuple[str, str], float]) -> dict[tuple[str, str], float]:
    """A rare word may well have a tag that it was not seen with."""
    classes, weights, totals = WordClasses(tagged), dict(tagged), defaultdict[str, float](float)
    for (_, word), count in tagged.items():
        totals[word] += count
    for word in (w for w, total in totals.items() if total < _RARE_COUNT and (w, w) not in tagged):
        for tag, share in classes.shares[classes.of(word)].items():
            if _SPARE_COUNT * share >= _LEAST_SPARE:
                weights.setdefault((tag, word), round(_SPARE_COUNT * share, 2))
    return weights


def is_count_file(text: str) -> bool:
    return bool(_COUNT_LINE.search(text, 0, 1_000))


def from_counts(file: str, text: str) -> dict[str, str]:
    """Each line is a count, its kind and its symbols, as Columbia's count_cfg_freq.py prints."""
    counted: list[tuple[Tree, float]] = []
    for number, line in enumerate(text.split("\n"), 1):
        if not line.strip() or line.lstrip().startswith("#"):
            continue
        found, symbols = _COUNT_LINE.match(line), line.split()[2:]
        if found and found[2] == "WORDTAG":
            raise fault(file, number, "These counts are a tagger's. Give the counts of a grammar.")
        if not found or len(symbols) != _SYMBOLS_COUNTED[found[2]]:
            forms = "2 NONTERMINAL NP, 1 UNARYRULE NP Mira or 2 BINARYRULE S NP VP"
            raise fault(file, number, f"This is no count of a rule. Write it like {forms}")
        children = symbols[1:] if found[2] == "UNARYRULE" else [Tree(s, ()) for s in symbols[1:]]
        counted += [(Tree(symbols[0], tuple(children)), float(found[1]))] * bool(children)
    names = _label_names([node for rule, _ in counted for node in rule.nodes()])
    phrases, tagged = (
        defaultdict[Production, float](float),
        defaultdict[tuple[str, str], float](float),
    )
    as_root = defaultdict[str, float](float)  # A symbol is the root wherever it is not a child.
    for rule, count in counted:
        lhs, rhs = names[rule.label], rule.production[1]
        as_root[lhs] += count
        if rule.is_preterminal:
            tagged[lhs, as_written(rhs[0])] += count
        else:
            phrases[lhs, tuple(names[child] for child in rhs)] += count
            for child in rhs:
                as_root[names[child]] -= count
    if not tagged or max(as_root.values()) <= 0 or min(as_root.values()) < -1e-6:
        cause = "These counts do not add up to whole trees, so it is unclear where one begins."
        raise fault(file, 0, f"{cause} Give all the UNARYRULE and BINARYRULE lines.")
    phrases |= {(MAIN_SYMBOL, (root,)): count for root, count in as_root.items() if count > 1e-6}
    return _folder(phrases, tagged, [])


def _folder(
    phrases: Mapping[Production, float],
    tagged: Mapping[tuple[str, str], float],
    sentences: list[list[str]],
) -> dict[str, str]:
    def lines(weights: Mapping[Production, float]) -> list[str]:
        order = sorted(weights, key=lambda each: (each[0] != "S1", each[0], -weights[each], each))
        return [format_rule(weights[each], each) for each in order]

    longest = max(_LONGEST_DEV_SENTENCE, min(map(len, sentences), default=0))
    short = dict.fromkeys(" ".join(each) for each in sentences if len(each) <= longest)
    words = {word for _, word in tagged}.union(*sentences)
    texts = {
        "S1.gr": append_lines(_HEADING, lines(phrases)),
        "Vocab.gr": append_lines("", lines({(t, (w,)): n for (t, w), n in tagged.items()})),
        "dev.sen": append_lines("", list(short)[:_DEV_SENTENCES]),
        "allowed_words.txt": append_lines("", sorted(words)),
        SETTINGS_FILE: f"{_SETTINGS}treebank = true\n",
    }
    return texts | repair_changes(team_of(texts))


def team_of(texts: Mapping[str, str]) -> Team:
    """Of such a folder, before it is written."""
    files = tuple(name for name in texts if name.endswith(".gr"))
    layout = Layout(Path(), files, None, None, "dev.sen", "allowed_words.txt", treebank=True)
    return Team(layout, texts)
