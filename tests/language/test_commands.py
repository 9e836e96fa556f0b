import json
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
from click.testing import CliRunner

from clausecheck.cli import main


def run(*arguments, text=None):
    return CliRunner().invoke(main, list(map(str, arguments)), input=text)


def tokens(output):
    blocks = output.removesuffix("\n\n").split("\n\n")
    return [" ".join(line.split("\t")[0] for line in block.split("\n")) for block in blocks]


def test_tag_splits_wrapped_text_into_sentences_and_tokens(tmp_path):
    path = tmp_path / "code.txt"
    text = "Gates\n\nGates shall be\n900mm wide. They cannot slide.\n"
    path.write_text(text, encoding="utf-8-sig", newline="\r\n")
    output = run("tag", path).stdout
    assert tokens(output) == ["Gates", "Gates shall be 900 mm wide .", "They can not slide ."]
    assert "\nshall\tMD\tB-D\tB-VP\n" in output


@pytest.mark.parametrize("mode", [[], ["--stream"]])
def test_tokenized_input_is_split_at_spaces_only(mode):
    output = run("tag", "--tokenized", *mode, text="\ufeff900mm  wide.\r\n \r\nsee 4.2").stdout
    assert tokens(output) == ["900mm wide.", "see 4.2"]


def test_stream_answers_before_the_next_word_is_sent():
    command = [sys.executable, "-c", "from clausecheck.cli import main; main()", "tag", "--stream"]
    pipe = subprocess.PIPE
    with subprocess.Popen(command, stdin=pipe, stdout=pipe) as job, ThreadPoolExecutor() as pool:
        try:
            for word, tag in ((b"The", b"DT"), (b"door", b"NN"), (b"shall", b"MD")):
                job.stdin.write(word + b" ")
                job.stdin.flush()
                assert pool.submit(job.stdout.readline).result(120).split()[:2] == [word, tag]
        finally:
            job.stdin.close()


def test_training_again_keeps_edited_corrections(recipe, tmp_path):
    folder, rule = tmp_path / "tagger", "pos: NN -> JJ if word[0] = clear\n"
    run("train", recipe(epochs=1), "-o", folder)
    (folder / "corrections.txt").write_text(rule, encoding="utf-8")
    for epochs in (2, 3):
        assert run("train", recipe(epochs=epochs), "-o", folder).exit_code == 0
    assert [path.read_text(encoding="utf-8") for path in folder.glob("*.kept-*")] == [rule]


@pytest.mark.parametrize("name", ["weights.safetensors", "checkpoint.safetensors", "outcome.json"])
def test_training_replaces_no_file_of_the_user(recipe, tmp_path, name):
    (tmp_path / name).write_bytes(b"mine")
    done = run("train", recipe(), "-o", tmp_path)
    assert (done.exit_code, name in done.stderr, (tmp_path / name).read_bytes()) == (
        2,
        True,
        b"mine",
    )


def test_training_does_not_replace_its_teacher(recipe, tmp_path):
    run("train", recipe(epochs=1), "-o", tmp_path / "first")
    (tmp_path / "text.txt").write_text("Doors shall be wide .", encoding="utf-8")
    taught = recipe(
        corpora='text = { files = ["text.txt"], teacher = "first" }', mix="{ text = 1 }"
    )
    assert "is an input too" in run("train", taught, "-o", tmp_path / "first").stderr


def test_train_then_evaluate_on_a_users_own_file(recipe, tmp_path):
    folder = tmp_path / "my tagger"
    assert f"--tagger {folder}" in run("train", recipe(), "-o", folder).stdout
    arguments = ("evaluate", tmp_path / "toy.conll", "--tagger", folder)
    assert json.loads(run(*arguments, "--json").stdout)["pos"]["confusion"]["MD"] == {"MD": 45}
    rows = [line.split() for line in run(*arguments).stdout.splitlines()]
    assert ["CR", "100.00", "100.00", "100.00", "90"] in rows
    assert ["toy", "100.00", "100.00", "100.00", "360"] in rows


@pytest.mark.parametrize(
    ("arguments", "text", "message"),
    [
        (["tag", "gone.txt"], "", "gone.txt: No such file"),
        (["tag"], " \n", "standard input: holds no text"),
        (["tag"], b"\xff\xfe", "standard input: is not UTF-8"),
        (["tag", "--tagger", "compcat"], "Doors", "compcat: not a tagger"),
        (["tag", "--stream", "--tagger", "compact"], "Doors", "compact: reads later words"),
        (["evaluate", "gone.conll"], "", "gone.conll: No such file"),
        (["train", "gone.toml", "-o", "out"], "", "gone.toml: No such file"),
    ],
)
def test_bad_input_gives_one_line_and_status_2(arguments, text, message):
    result = run(*arguments, text=text)
    assert (result.exit_code, result.stdout, result.stderr.count("\n")) == (2, "", 1)
    assert message in result.stderr
