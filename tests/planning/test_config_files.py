"""A config as editors save it gives the same settings, or a message that names the line."""

import pytest
import yaml
from commands import call
from shipped import ROOT

from goodsim.cli.configs import read_config
from goodsim.support.errors import InputError

TEXT = "datasets:\n  mine:\n    label: Été\n    files: {no: a.txt, 1: b.txt}\n"
BOMB = "a0: &a0 [1]\n" + "".join(f"a{n + 1}: &a{n + 1} [{f'*a{n}, ' * 9}]\n" for n in range(9))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
def test_encodings_and_line_ends_change_nothing_and_keys_stay_text(tmp_path, encoding, end):
    (tmp_path / "c.yaml").write_bytes(TEXT.replace("\n", end).encode(encoding))
    expected = {"label": "Été", "files": {"no": "a.txt", "1": "b.txt"}}
    assert read_config(tmp_path / "c.yaml") == {"datasets": {"mine": expected}}


def test_accents_in_a_label_are_composed(tmp_path):
    (tmp_path / "c.yaml").write_text("label: e\u0301", encoding="utf-8")
    assert read_config(tmp_path / "c.yaml") == {"label": "é"}


def test_the_shipped_config_reads_as_plain_yaml_reads_it():
    assert read_config(ROOT / "config.yaml") == yaml.safe_load((ROOT / "config.yaml").read_bytes())


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (TEXT.replace("    label", "\tlabel"), "line 3.*Indent with spaces"),
        (TEXT.replace("label: ", "label:\u00a0"), "line 3.*no-break space"),
        (TEXT + TEXT, 'line 5: "datasets" is given twice'),
        (f"```yaml\n{TEXT}```", "line 1: it is not valid YAML"),
        ("a: !!python/name:os.getcwd", "not valid YAML"),
        ("# nothing yet\n", "holds no settings"),
        ("a: " + "[" * 5000, "past the limit"),
        ("a: &a [*a]", "past the limit"),
        (BOMB, "past the limit"),
    ],
    ids=lambda value: value[:20],
)
def test_a_faulty_config_is_refused_with_its_cause(tmp_path, text, message):
    (tmp_path / "c.yaml").write_text(text, encoding="utf-8")
    with pytest.raises(InputError, match=message):
        read_config(tmp_path / "c.yaml")
    assert "c.yaml" in call("run", "--configfile", tmp_path / "c.yaml", succeeds=False).err
