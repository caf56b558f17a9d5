import pytest

from adasre.core.errors import AdasreError
from adasre.methods.registry import METHODS, configure
from adasre.training.sweep_space import Dimension, load_space, method_of


def written(tmp_path, text):
    (tmp_path / "space.yaml").write_text(text)
    return str(tmp_path / "space.yaml")


def test_the_default_space_has_the_papers_settings_and_both_variants():
    space = load_space(None)
    assert space.methods == ("adasre-soft", "adasre-hard")
    assert {"learning_rate", "trial_rate", "inner_rate", "outer_rate", "places"} <= space.dimensions.keys()
    assert "threshold" not in space.dimensions


@pytest.mark.parametrize("name", [name for name in METHODS if name != "auto"])
def test_every_method_can_be_swept_starting_from_its_defaults(name):
    assert list(map(method_of, load_space(None, [name]).first_trials)) == [configure(name)]


def test_a_file_replaces_the_space(tmp_path):
    space = load_space(written(tmp_path, "method: snowball\nrounds: 2\ndecay: {log: [1e-3, 1]}\nepochs: [5, 9]"))
    assert (space.methods, space.first_trials) == (("snowball",), ())
    assert space.dimensions == {
        "rounds": Dimension("choice", (2,)),
        "decay": Dimension("log", (0.001, 1)),
        "epochs": Dimension("choice", (5, 9)),
    }


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "should hold lines"),
        ("cut: [0.5", "not valid YAML"),
        ("lerning_rate: 0.1", '"lerning_rate" is no setting'),
        ("threshold: 0.5", '"threshold" is no setting to sweep'),
        ("method: [snowbal]\ncut: 0.5", 'Did you mean "snowball"'),
        ("method: snowball", "has no setting"),
        ("cut: []", "has no choice"),
        ("cut: {normal: [0, 1]}", "unknown kind"),
        ("cut: {uniform: [0.5]}", "two numbers"),
        ("cut: {uniform: [0.9, 0.1]}", "lower end first"),
        ("cut: {log: [0, 1]}", "above 0"),
        ("cut: {uniform: [0, 2]}", "cut = 2.0"),
        ("places: {uniform: [1, 3]}", "whole numbers"),
        ("places: [1, many]", "places = 'many'"),
    ],
)
def test_an_invalid_space_is_refused(tmp_path, text, message):
    with pytest.raises(AdasreError, match=message):
        load_space(written(tmp_path, text))
