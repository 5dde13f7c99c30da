import json

from click.testing import CliRunner

from coursecrawl.cli import main


def classify(*arguments, stdin=None):
    return CliRunner().invoke(main, ["classify", *arguments], input=stdin)


def test_the_answer_comes_with_its_reasons(home):
    assert '11 (高二), from "二年级 in 高中"' in classify("高中数学二年级").stdout


def test_each_input_line_gets_one_json_line(home):
    result = classify("--json", "--language", "vi", stdin="\ufeffToán 7\r\n\r\nVăn 9\r\n".encode())
    answers = [json.loads(line) for line in result.stdout.splitlines()]
    assert [(one["grades"], one["subjects"]) for one in answers] == [([7], ["math"]), ([], []), ([9], ["vietnamese"])]


def test_the_home_dictionaries_and_the_school_system_count(home):
    (home.dictionaries / "mine.yaml").write_text("subject: {锦囊: math}", "utf-8")
    answer = json.loads(classify("--json", "--school-system", "cn-54", "初一锦囊").stdout)
    assert (answer["grades"], answer["subjects"]) == ([6], ["math"])


def test_input_in_another_encoding_is_refused(home):
    result = classify(stdin="三年级".encode("gbk"))
    assert result.exit_code == 1
    assert "UTF-8" in result.stderr
