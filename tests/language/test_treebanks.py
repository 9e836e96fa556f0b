import gzip

from training.treebanks import read_conllu, read_trees


def zipped(path, text):
    path.write_bytes(gzip.compress(text.encode()))
    return path


def test_trees_become_our_tokens_tags_and_lowest_phrases(tmp_path):
    tree = (
        "( (S (NP-SBJ (-NONE- *)) (VP (VB Go) (PP-DIR (IN to) (NP (DT the) "
        "(NML (NN fire) (HYPH -) (NN escape)) (NN door)))) (. .)))"
    )
    (example,) = read_trees(zipped(tmp_path / "trees.gz", f"letter\t{tree}\n"))
    assert example.words == ("Go", "to", "the", "fire-escape", "door", ".")
    assert example.labels["pos"] == ("VB", "TO", "DT", "JJ", "NN", ".")
    assert example.labels["phrases"] == ("B-VP", "B-PP", "B-NP", "I-NP", "I-NP", "B-S")


def test_only_a_hyphen_without_spaces_joins_words(tmp_path):
    glued = "SpaceAfter=No"
    words = [("Note", "NN", "_"), ("-", "HYPH", "_"), ("set", "NN", glued), ("-", "HYPH", glued)]
    rows = [
        f"{number}\t{word}\t_\t_\t{tag}\t_\t_\t_\t_\t{space}\n"
        for number, (word, tag, space) in enumerate([*words, ("backs", "NNS", "_")], 1)
    ]
    (example,) = read_conllu(zipped(tmp_path / "web.gz", "".join(rows)))
    assert (example.words, example.labels["pos"]) == (
        ("Note", "-", "set-backs"),
        ("NN", ":", "NNS"),
    )
