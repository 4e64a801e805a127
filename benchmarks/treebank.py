"""The treebank parsers and the tagger, beside NLTK, python-crfsuite and evalb in one run.

    python -m benchmarks.treebank TRAIN DEV [EVALB-FOLDER]

It needs `pip install python-crfsuite`. EVALB-FOLDER holds a built `evalb` and COLLINS.prm.
"""

import random
import re
import statistics
import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path

import nltk
import pycrfsuite
from nltk.tag.perceptron import PerceptronTagger

import workbench
from benchmarks.measuring import HEADING, row, run_cgw, seconds, timed
from workbench.engine.pcfg import pcfg_of
from workbench.support.process import set_up_process
from workbench.treebank import hashing
from workbench.treebank.unseen import shape

SHORT_SENTENCES, SHORT_WORDS = 6, range(6, 11)


def tagged(trees):
    return [[(n.children[0], n.label) for n in t.nodes() if n.is_preterminal] for t in trees]


def crf_features(words):
    """The same as cgw's tagger has."""
    low, shapes = (["", "", *map(read, words), "", ""] for read in (str.lower, shape))
    rows = []
    for i, word in enumerate(words, 2):
        own, before, after = low[i], low[i - 1], low[i + 1]
        values = [
            *("", word, own, shapes[i], own[-1:], own[-2:], own[-3:], own[-4:]),
            *(own[:1], own[:2], own[:3], f"{shapes[i]} {own[-2:]}", low[i - 2], before, after),
            *(low[i + 2], before[-2:], before[-3:], after[-2:], after[-3:]),
            *(f"{shapes[i - 1]} {shapes[i]}", f"{shapes[i]} {shapes[i + 1]}"),
            *(f"{before} {own}", f"{own} {after}"),
        ]
        rows.append([f"{number}={value}" for number, value in enumerate(values)])
    return rows


def crf_tagger(sentences, scratch):
    trainer = pycrfsuite.Trainer(params={"c2": 0.1, "max_iterations": 100}, verbose=False)
    for sentence in sentences:
        words, tags = zip(*sentence, strict=True)
        trainer.append(crf_features(words), tags)
    trainer.train(file := str(scratch / "crf"))
    (tagger := pycrfsuite.Tagger()).open(file)
    return lambda words: tagger.tag(crf_features(words))


def nltk_tagger(sentences, _):
    random.seed(0)
    (tagger := PerceptronTagger(load=False)).train(sentences)
    return lambda words: [tag for _, tag in tagger.tag(words)]


def own_tagger(sentences, _):
    return workbench.train_tagger(sentences).tag


def measure_tagger(train, sentences, dev, scratch):
    """Its accuracy, and its seconds to train and to tag. cgw starts each with no word cached."""
    made, words = [], [[word for word, _ in sentence] for sentence in dev]
    hashing._row.cache_clear()
    training = timed(lambda: made.append(train(sentences, scratch)))
    tagging = seconds(lambda: (hashing._row.cache_clear(), [*map(made[0], words)]), 5)
    found = [tag for sentence in words for tag in made[0](sentence)]
    wanted = [tag for sentence in dev for _, tag in sentence]
    return sum(map(str.__eq__, found, wanted)) / len(wanted), training, tagging


def viterbi_race(trees):
    """NLTK knows no unseen word, so the sentences are from the training trees."""
    grammar = workbench.induce(trees, unsmoothed=True)
    s1, symbol = grammar.team.s1, nltk.Nonterminal
    productions = [
        nltk.ProbabilisticProduction(
            symbol(lhs), rhs if s1.words_in((lhs, rhs)) else [*map(symbol, rhs)], prob=p
        )
        for (lhs, rhs), p in pcfg_of(s1).probability.items()
    ]
    peer = nltk.ViterbiParser(nltk.PCFG(symbol(s1.start), productions), max_time=None)
    short = [t.words() for t in trees if len(t.words()) in SHORT_WORDS][:SHORT_SENTENCES]
    found = []
    theirs = timed(lambda: found.extend(next(peer.parse(words)).logprob() for words in short))
    for words, log2_prob in zip(short, found, strict=True):
        assert abs(grammar.parse(words)[0].log2_prob - log2_prob) < 1e-6
    return seconds(lambda: [grammar.parse(words) for words in short], 5), theirs


def by_evalb(folder, gold, parses, scratch):
    """Recall, precision and exact matches up to 40 words, as it prints them."""
    for name, trees in (("gold", gold), ("parses", parses)):
        (scratch / name).write_text("".join(f"{tree}\n" for tree in trees), "utf-8")
    command = [folder / "evalb", "-p", folder / "COLLINS.prm", scratch / "gold", scratch / "parses"]
    short = subprocess.run(command, capture_output=True, text=True).stdout.partition("len<=40")[2]
    return re.findall(r"(?:Recall|Precision|Complete match) += +(\S+)", short)


def accuracy_table(parsers, dev, evalb, scratch):
    print("| Parser | Precision | Recall | F1 | Exact | Tags | No parse | Seconds | evalb |")
    print("|---|--:|--:|--:|--:|--:|--:|--:|---|")
    for name, parser in parsers.items():
        found = []
        spent = timed(lambda: found.append(workbench.evaluate(parser, dev).up_to_40))  # noqa: B023
        (short,), verdict = found, "not run"
        if evalb:
            best = [parser.parse(tree.words()) for tree in dev]
            trees = [each[0].tree if isinstance(each, workbench.Parses) else each for each in best]
            ours = [f"{100 * x:.2f}" for x in (short.recall, short.precision, short.exact)]
            verdict = "same" if by_evalb(evalb, dev, trees, scratch) == ours else "DIFFERS"
        shares = short.precision, short.recall, short.f1, short.exact, short.tagging
        figures = " | ".join(f"{100 * each:.1f}" for each in shares)
        print(f"| {name} | {figures} | {short.failed} | {spent:.1f} | {verdict} |", flush=True)


def scaling(trees, scratch):
    """All the trees against the mean of their ten tenths, which hold the same sentences."""
    parts = [*(trees[k::10] for k in range(10)), trees]
    files = [scratch / f"part-{number}" for number in range(len(parts))]
    for file, some in zip(files, parts, strict=True):
        file.write_text("".join(f"{tree}\n" for tree in some), "utf-8")
    works = {
        "`induce` in Python": (workbench.induce, parts),
        "`train` in Python": (partial(workbench.train, report=None), parts),
        "`cgw train`": (lambda file: run_cgw(sys.executable, "train", file, f"{file}.m"), files),
    }
    for name, (work, inputs) in works.items():
        *tenths, large = (timed(partial(work, each)) for each in inputs)
        small = statistics.mean(tenths)
        row(f"{name}, on ten times the trees", large, small, large / small, "≤ 12", "s")


def main(train_file, dev_file, evalb, scratch):
    run_cgw(sys.executable, "train", dev_file, scratch / "warm")  # Fills Numba's cache.
    peaks = []
    whole = timed(lambda: peaks.append(run_cgw(sys.executable, "train", train_file, scratch / "m")))
    train, dev = workbench.read_trees(train_file), workbench.read_trees(dev_file)
    parsers = {
        "`induce --unsmoothed`": workbench.induce(train, unsmoothed=True),
        "`induce`": workbench.induce(train),
        "`induce --parents --siblings 1`": workbench.induce(train, parents=True, siblings=1),
        "`train`": workbench.load_model(scratch / "m"),
    }
    accuracy_table(parsers, dev, evalb, scratch)

    trainers = {"cgw": own_tagger, "NLTK": nltk_tagger, "python-crfsuite": crf_tagger}
    taggers = {
        n: measure_tagger(t, tagged(train), tagged(dev), scratch) for n, t in trainers.items()
    }
    print("\nTagging accuracy:", ", ".join(f"{n} {t[0]:.2%}" for n, t in taggers.items()))
    print(f"\n{HEADING}")
    ours = taggers.pop("cgw")
    for name, theirs in taggers.items():
        for at, work, target, unit in ((1, "Training", "≥ 3", "s"), (2, "Tagging", "≥ 2", "ms")):
            title = f"{work}: times faster than {name}'s tagger"
            row(title, ours[at], theirs[at], theirs[at] / ours[at], target, unit)
    peer = taggers["NLTK"][1]
    row("`cgw train`, against training NLTK's tagger", whole, peer, whole / peer, "≤ 4", "s")
    row("Its memory, against 2 GB", peaks[0], 2000, peaks[0] / 2000, "≤ 1", "MB")
    own, peer = viterbi_race(train)
    row("Parsing: times faster than NLTK's `ViterbiParser`", own, peer, peer / own, "≥ 500")
    scaling(train, scratch)


if __name__ == "__main__":
    set_up_process()
    with tempfile.TemporaryDirectory() as scratch:
        train, dev, *evalb = map(Path, sys.argv[1:])
        main(train, dev, evalb[0] if evalb else None, Path(scratch))
